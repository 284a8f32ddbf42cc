// Package chaos runs the provider against a load balancer, faults and crashes.
package chaos

import (
	"fmt"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// startBehind starts Kubernetes and the provider, whose default config leads to a proxy.
func startBehind(t *testing.T, proxy *testenv.Proxy, poll string) (*testenv.Namespace, *testenv.Provider) {
	stack := testenv.StartStack(t, &testenv.Pulsar{URL: proxy.URL}, "--poll="+poll)
	return stack.Kubernetes.NewNamespace(t), stack.Provider
}

// The namespace policies that every supported broker has with no further set-up, as declared and as stored.
// Some of its setters write the whole document back from a cache, which lags behind another broker's writes.
const (
	declared = `messageTTL: 1h, retentionTime: 2d, retentionSize: 4Gi,
		backlogQuotaLimitSize: 1Gi, backlogQuotaLimitTime: 1d, backlogQuotaRetentionPolicy: producer_exception,
		maxProducersPerTopic: 11, maxConsumersPerTopic: 12, maxConsumersPerSubscription: 13, maxSubscriptionsPerTopic: 14,
		maxTopicsPerNamespace: 15, maxUnAckedMessagesPerConsumer: 16, maxUnAckedMessagesPerSubscription: 17,
		dispatchRate: {dispatchThrottlingRateInMsg: 21}, subscriptionDispatchRate: {dispatchThrottlingRateInMsg: 22},
		replicatorDispatchRate: {dispatchThrottlingRateInMsg: 23}, publishRate: {publishThrottlingRateInMsg: 24},
		subscribeRate: {subscribeThrottlingRatePerConsumer: 25},
		deduplication: true, deduplicationSnapshotInterval: 31, compactionThreshold: 1Ki,
		persistencePolicies: {bookkeeperEnsemble: 1, bookkeeperWriteQuorum: 1, bookkeeperAckQuorum: 1},
		offloadThresholdSize: 2Ki, offloadThresholdTime: 2h, offloadDeletionLag: 3s,
		delayedDelivery: {active: true, tickTimeMillis: 32},
		inactiveTopicPolicies: {deleteWhileInactive: true, inactiveTopicDeleteMode: delete_when_no_subscriptions, maxInactiveDurationInSeconds: 3300},
		subscriptionExpirationTime: 3h, autoSubscriptionCreation: {allowAutoSubscriptionCreation: false},
		subscriptionTypesEnabled: [Shared, Exclusive], topicAutoCreationConfig: {allow: false},
		schemaValidationEnforced: true, schemaCompatibilityStrategy: BACKWARD, schemaAutoUpdateCompatibilityStrategy: Forward,
		isAllowAutoUpdateSchema: false, encryptionRequired: true, subscriptionAuthMode: Prefix,
		replicationClusters: [standalone], properties: {team: a},
		antiAffinityGroup: spread, bookieAffinityGroup: {bookkeeperAffinityGroupPrimary: fast}`
	stored = `{message_ttl_in_seconds: 3600, retention_policies: {retentionTimeInMinutes: 2880, retentionSizeInMB: 4096},
 backlog_quota_map: {destination_storage: {limitSize: 1073741824}, message_age: {limitTime: 86400}},
 max_producers_per_topic: 11, max_consumers_per_topic: 12, max_consumers_per_subscription: 13, max_subscriptions_per_topic: 14,
 max_topics_per_namespace: 15, max_unacked_messages_per_consumer: 16, max_unacked_messages_per_subscription: 17,
 topicDispatchRate: {standalone: {dispatchThrottlingRateInMsg: 21}}, subscriptionDispatchRate: {standalone: {dispatchThrottlingRateInMsg: 22}},
 replicatorDispatchRate: {standalone: {dispatchThrottlingRateInMsg: 23}}, publishMaxMessageRate: {standalone: {publishThrottlingRateInMsg: 24}},
 clusterSubscribeRate: {standalone: {subscribeThrottlingRatePerConsumer: 25}},
 deduplicationEnabled: true, deduplicationSnapshotIntervalSeconds: 31, compaction_threshold: 1024,
 persistence: {bookkeeperEnsemble: 1},
 offload_policies: {managedLedgerOffloadThresholdInBytes: 2048, managedLedgerOffloadThresholdInSeconds: 7200},
 delayed_delivery_policies: {tickTime: 32}, inactive_topic_policies: {maxInactiveDurationSeconds: 3300},
 subscription_expiration_time_minutes: 180, autoSubscriptionCreationOverride: {allowAutoSubscriptionCreation: false},
 subscription_types_enabled: [Shared, Exclusive], autoTopicCreationOverride: {allowAutoTopicCreation: false},
 schema_validation_enforced: true, schema_compatibility_strategy: BACKWARD, schema_auto_update_compatibility_strategy: Forward,
 is_allow_auto_update_schema: false, encryption_required: true, subscription_auth_mode: Prefix,
 replication_clusters: [standalone], properties: {team: a, byHand: x},
 auth_policies: {namespace_auth: {app: [consume], byHand: [produce]}}}`
)

func TestNoUpdateIsLostBehindALoadBalancer(t *testing.T) {
	brokers := testenv.StartCluster(t, testenv.PulsarOptions{})
	admin := brokers[0].Admin(t)
	// No poll comes in time to repair an update that was lost.
	ns, _ := startBehind(t, testenv.StartProxy(t, brokers[:]...), "1h")

	const namespaces = 20
	name := func(i int) string { return fmt.Sprintf("%s/n%d", ns.Name, i) }
	admin.CreateTenant(ns.Name)
	for i := range namespaces {
		admin.Put("namespaces/"+name(i), `{"properties":{"byHand":"x"},"auth_policies":{"namespace_auth":{"byHand":["produce"]}}}`)
	}
	var all []*testenv.Object
	for i := range namespaces {
		all = append(all,
			ns.Managed("Namespace", fmt.Sprint("n", i), "name: "+name(i)+", "+declared),
			ns.Managed("Grant", fmt.Sprint("n", i), "namespace: "+name(i)+", role: app, actions: [consume]"))
	}
	// Calls about a topic are redirected to the broker that owns it.
	admin.CreateNamespace(ns.Name + "/shop")
	const topics = 6
	for i := range topics {
		all = append(all,
			ns.Managed("Topic", fmt.Sprint("t", i), fmt.Sprintf("namespace: $NS/shop, partitions: %d, messageTTL: 1h, maxProducers: 3", i%3)),
			ns.Managed("Subscription", fmt.Sprint("t", i), fmt.Sprintf("name: billing, topicRef: {name: t%d}", i)))
	}
	for _, o := range all {
		o.WaitReady()
	}

	for _, broker := range brokers {
		admin := broker.Admin(t)
		for i := range namespaces {
			path := "namespaces/" + name(i)
			admin.WaitFor(path, stored)
			admin.WaitFor(path+"/offloadDeletionLagMs", "3000")
			admin.WaitFor(path+"/antiAffinity", "spread")
			admin.WaitFor(path+"/persistence/bookieAffinity", "bookkeeperAffinityGroupPrimary: fast")
		}
		if len(admin.Writes(ns.Name)) == 0 {
			t.Errorf("%s took no write", broker.URL)
		}
	}
	for i := range topics {
		path := fmt.Sprintf("persistent/%s/shop/t%d", ns.Name, i)
		admin.Expect(path+"/messageTTL", "3600")
		admin.Expect(path+"/maxProducers", "3")
		admin.Expect(path+"/subscriptions", "[billing]")
	}

	for _, o := range all {
		o.Delete()
	}
	for _, o := range all {
		o.WaitGone()
	}
	admin.WaitFor("namespaces/"+ns.Name, "["+ns.Name+"/shop]")
	admin.WaitFor("persistent/"+ns.Name+"/shop/partitioned", "[]")
}
