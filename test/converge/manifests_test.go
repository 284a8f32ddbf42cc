package converge_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// The bodies in this file use the field names and forms of the StreamNative operator's manifests.

// stored maps a path under a namespace or topic to what the broker must say there.
type stored map[string]string

func (f fixture) expectStored(base string, want stored) {
	f.t.Helper()
	for path, value := range want {
		f.Expect(strings.TrimSuffix(base+"/"+path, "/"), value)
	}
}

func TestFullNamespaceManifestArrivesExactly(t *testing.T) {
	t.Parallel()
	f := withTenant(t)
	o := f.Managed("Namespace", "any", `name: $NS/shop, bundles: 16, messageTTL: 1h,
		backlogQuotaLimitSize: 1Gi, backlogQuotaLimitTime: 24h, backlogQuotaRetentionPolicy: producer_request_hold,
		retentionTime: 2w, retentionSize: 2Gi,
		maxProducersPerTopic: 2, maxConsumersPerTopic: 3, maxConsumersPerSubscription: 4,
		schemaCompatibilityStrategy: BACKWARD, schemaValidationEnforced: true,
		isAllowAutoUpdateSchema: false, schemaAutoUpdateCompatibilityStrategy: Backward,
		dispatchRate: {dispatchThrottlingRateInMsg: 1000, dispatchThrottlingRateInByte: 1048576, ratePeriodInSecond: 1},
		subscriptionDispatchRate: {dispatchThrottlingRateInMsg: 500, dispatchThrottlingRateInByte: 524288},
		replicatorDispatchRate: {dispatchThrottlingRateInMsg: 200, dispatchThrottlingRateInByte: 262144},
		publishRate: {publishThrottlingRateInMsg: 100, publishThrottlingRateInByte: 104857},
		subscribeRate: {subscribeThrottlingRatePerConsumer: 10, ratePeriodInSecond: 30},
		persistencePolicies: {bookkeeperEnsemble: 3, bookkeeperWriteQuorum: 2, bookkeeperAckQuorum: 2, managedLedgerMaxMarkDeleteRate: "1.0"},
		compactionThreshold: 104857600, subscriptionExpirationTime: 24h,
		inactiveTopicPolicies: {inactiveTopicDeleteMode: delete_when_no_subscriptions, maxInactiveDurationInSeconds: 3600, deleteWhileInactive: true},
		encryptionRequired: false, validateProducerName: false, subscriptionAuthMode: None, antiAffinityGroup: default,
		properties: {environment: test, team: platform},
		topicAutoCreationConfig: {allow: true, type: partitioned, partitions: 4}`).WaitReady()

	f.expectStored(f.shop, stored{"antiAffinity": "default", "": `{
  bundles: {numBundles: 16}, message_ttl_in_seconds: 3600,
  backlog_quota_map: {
    destination_storage: {limitSize: 1073741824, policy: producer_request_hold},
    message_age: {limitTime: 86400, policy: producer_request_hold}},
  retention_policies: {retentionTimeInMinutes: 20160, retentionSizeInMB: 2048},
  max_producers_per_topic: 2, max_consumers_per_topic: 3, max_consumers_per_subscription: 4,
  schema_compatibility_strategy: BACKWARD, schema_validation_enforced: true,
  is_allow_auto_update_schema: false, schema_auto_update_compatibility_strategy: Backward,
  topicDispatchRate: {standalone: {dispatchThrottlingRateInMsg: 1000, dispatchThrottlingRateInByte: 1048576, ratePeriodInSecond: 1}},
  subscriptionDispatchRate: {standalone: {dispatchThrottlingRateInMsg: 500, dispatchThrottlingRateInByte: 524288, ratePeriodInSecond: 1}},
  replicatorDispatchRate: {standalone: {dispatchThrottlingRateInMsg: 200, dispatchThrottlingRateInByte: 262144, ratePeriodInSecond: 1}},
  publishMaxMessageRate: {standalone: {publishThrottlingRateInMsg: 100, publishThrottlingRateInByte: 104857}},
  clusterSubscribeRate: {standalone: {subscribeThrottlingRatePerConsumer: 10, ratePeriodInSecond: 30}},
  persistence: {bookkeeperEnsemble: 3, bookkeeperWriteQuorum: 2, bookkeeperAckQuorum: 2, managedLedgerMaxMarkDeleteRate: 1.0},
  compaction_threshold: 104857600, subscription_expiration_time_minutes: 1440,
  inactive_topic_policies: {inactiveTopicDeleteMode: delete_when_no_subscriptions, maxInactiveDurationSeconds: 3600, deleteWhileInactive: true},
  encryption_required: false, subscription_auth_mode: None,
  properties: {environment: test, team: platform},
  autoTopicCreationOverride: {allowAutoTopicCreation: true, topicType: partitioned, defaultNumPartitions: 4}}`})
	f.expectAtRest(o)
}

func TestAdvancedTopicManifestArrivesExactly(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	const schema = `{"type":"record","name":"Event","fields":[{"name":"id","type":"string"},{"name":"timestamp","type":"long"}]}`
	o := f.Managed("Topic", "any", `name: "persistent://$NS/shop/orders", persistent: true, partitions: 4,
		maxProducers: 10, maxConsumers: 20, messageTTL: 7d, retentionTime: 30d, retentionSize: 100Gi, compactionThreshold: 1073741824,
		backlogQuotaLimitSize: 1Gi, backlogQuotaLimitTime: 24h, backlogQuotaRetentionPolicy: producer_request_hold,
		persistencePolicies: {bookkeeperEnsemble: 5, bookkeeperWriteQuorum: 3, bookkeeperAckQuorum: 2, managedLedgerMaxMarkDeleteRate: "2.0"},
		delayedDelivery: {active: true, tickTimeMillis: 1000},
		dispatchRate: {dispatchThrottlingRateInMsg: 10000, dispatchThrottlingRateInByte: 10485760, ratePeriodInSecond: 1},
		publishRate: {publishThrottlingRateInMsg: 5000, publishThrottlingRateInByte: 5242880},
		inactiveTopicPolicies: {inactiveTopicDeleteMode: delete_when_no_subscriptions, maxInactiveDurationInSeconds: 86400, deleteWhileInactive: false},
		deduplication: true, deduplicationSnapshotInterval: 1000,
		subscribeRate: {subscribeThrottlingRatePerConsumer: 5, ratePeriodInSecond: 30},
		maxMessageSize: 1048576, maxConsumersPerSubscription: 5, maxSubscriptionsPerTopic: 100,
		schemaValidationEnforced: true, schemaCompatibilityStrategy: BACKWARD,
		subscriptionDispatchRate: {dispatchThrottlingRateInMsg: 8000, dispatchThrottlingRateInByte: 8388608, ratePeriodInSecond: 1},
		replicatorDispatchRate: {dispatchThrottlingRateInMsg: 3000, dispatchThrottlingRateInByte: 3145728, ratePeriodInSecond: 1},
		autoSubscriptionCreation: {allowAutoSubscriptionCreation: false},
		properties: {environment: production, cost-center: engineering},
		schemaInfo: {type: JSON, schema: '`+schema+`', properties: {version: "1.0", owner: data}}`).WaitReady()

	f.expectStored(f.orders, stored{
		"partitions":                    "{partitions: 4}",
		"maxProducers":                  "10",
		"maxConsumers":                  "20",
		"messageTTL":                    "604800",
		"retention":                     "{retentionTimeInMinutes: 43200, retentionSizeInMB: 102400}",
		"compactionThreshold":           "1073741824",
		"backlogQuotaMap":               "{destination_storage: {limitSize: 1073741824}, message_age: {limitTime: 86400}}",
		"persistence":                   "{bookkeeperEnsemble: 5, bookkeeperWriteQuorum: 3, bookkeeperAckQuorum: 2, managedLedgerMaxMarkDeleteRate: 2.0}",
		"delayedDelivery":               "{active: true, tickTime: 1000}",
		"dispatchRate":                  "{dispatchThrottlingRateInMsg: 10000, dispatchThrottlingRateInByte: 10485760, ratePeriodInSecond: 1}",
		"publishRate":                   "{publishThrottlingRateInMsg: 5000, publishThrottlingRateInByte: 5242880}",
		"inactiveTopicPolicies":         "{inactiveTopicDeleteMode: delete_when_no_subscriptions, maxInactiveDurationSeconds: 86400, deleteWhileInactive: false}",
		"deduplicationEnabled":          "true",
		"deduplicationSnapshotInterval": "1000",
		"subscribeRate":                 "{subscribeThrottlingRatePerConsumer: 5, ratePeriodInSecond: 30}",
		"maxMessageSize":                "1048576",
		"maxConsumersPerSubscription":   "5",
		"maxSubscriptionsPerTopic":      "100",
		"schemaValidationEnforced":      "true",
		"schemaCompatibilityStrategy":   "BACKWARD",
		"subscriptionDispatchRate":      "{dispatchThrottlingRateInMsg: 8000, dispatchThrottlingRateInByte: 8388608, ratePeriodInSecond: 1}",
		"replicatorDispatchRate":        "{dispatchThrottlingRateInMsg: 3000, dispatchThrottlingRateInByte: 3145728, ratePeriodInSecond: 1}",
		"autoSubscriptionCreation":      "{allowAutoSubscriptionCreation: false}",
		"properties":                    "{environment: production, cost-center: engineering}",
	})
	f.Expect(f.schemaPath("orders"), `{type: JSON, data: '`+schema+`', properties: {version: "1.0", owner: data}}`)
	f.expectAtRest(o)
}

// An edit is the whole of a resource's fields, and what the broker must then say at a path.
type edit struct{ fields, path, want string }

// follow takes one resource through the edits.
func (l level) follow(t *testing.T, edits []edit) {
	t.Helper()
	f, base := l.prepare(t)
	for _, e := range edits {
		t.Log(e.fields)
		l.apply(f, e.fields).WaitReady()
		f.Expect(base+"/"+e.path, e.want)
	}
}

func TestEveryChoiceOfAnEnumArrives(t *testing.T) {
	onBothLevels(t, func(t *testing.T, l level) {
		var edits []edit
		choices := func(field string, names string) {
			for name := range strings.FieldsSeq(names) {
				edits = append(edits, edit{field + ": " + name, field, name})
			}
		}
		choices("schemaCompatibilityStrategy", "ALWAYS_INCOMPATIBLE ALWAYS_COMPATIBLE BACKWARD FORWARD FULL BACKWARD_TRANSITIVE FORWARD_TRANSITIVE FULL_TRANSITIVE")
		if l.kind == "Topic" {
			edits = append(edits, edit{"schemaCompatibilityStrategy: UNDEFINED", "schemaCompatibilityStrategy", ""})
		} else {
			choices("schemaCompatibilityStrategy", "UNDEFINED")
			choices("schemaAutoUpdateCompatibilityStrategy", "AutoUpdateDisabled Backward Forward Full AlwaysCompatible BackwardTransitive ForwardTransitive FullTransitive")
			edits = append(edits, edit{
				"topicAutoCreationConfig: {allow: true, type: non-partitioned}",
				"autoTopicCreation", "{allowAutoTopicCreation: true, topicType: non-partitioned}",
			})
		}
		l.follow(t, edits)
	})
}

func TestEveryExampleBecomesReadyAndIsListed(t *testing.T) {
	t.Parallel()
	f := empty(t)
	resources := slices.DeleteFunc(f.ApplyAll(testenv.Examples(t, stack.Pulsar)), func(o *testenv.Object) bool { return !o.IsManaged() })
	for _, o := range resources {
		o.WaitReady()
	}
	f.Expect("tenants/acme", "{adminRoles: [shop-team]}")
	f.Expect("namespaces/acme/shop/messageTTL", "604800")
	f.Expect("persistent/acme/shop/orders/retention", "{retentionTimeInMinutes: 43200, retentionSizeInMB: 102400}")
	f.Expect("schemas/acme/shop/payments/schema", "{type: AVRO}")

	for query, want := range map[string]string{
		"ptenant/acme":  "NAME READY SYNCED PULSAR-NAME REASON AGE acme True True acme Available",
		"pns/shop":      "NAME READY SYNCED PULSAR-NAME REASON AGE shop True True acme/shop Available",
		"ptopic/orders": "NAME READY SYNCED PULSAR-NAME PARTITIONS REASON AGE orders True True persistent://acme/shop/orders 4 Available",
		"crossplane":    "topic.pulsar.m.crossplane.io/orders True",
		"managed":       "namespace.pulsar.m.crossplane.io/shop True",
		"pulsar":        "tenant.pulsar.m.crossplane.io/acme True",
	} {
		got := stack.Kubernetes.Kubectl(t, "get", query, "--namespace", f.Name)
		if !strings.Contains(strings.Join(strings.Fields(got), " "), want) {
			t.Errorf("kubectl get %s lacks %q:\n%s", query, want, got)
		}
	}

	for _, o := range resources {
		o.Delete()
	}
	for _, o := range resources {
		o.WaitGone()
	}
	f.expectExists("tenants/acme", false)
	f.expectExists("namespaces/public/default", true)
}
