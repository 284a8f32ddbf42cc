package converge_test

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// A policyCase spells out one policy, as a user writes it and as the broker's REST API has it.
type policyCase struct {
	row string
	// write is a method and a path. The value is the body, unless the path has a %s for it.
	write string
	// read is the path to read, if it is not that of write. A member is read from that reply,
	// or, with no read, from the namespace's document.
	read, member string
	// usual is never the broker's default, and goes together with every other policy's usual value.
	usual, other value
	// unset is what the broker says once the field is removed.
	unset string
	// since is the first tested broker version that has the policy.
	since string
}

type value struct {
	spec, wire string
	write      string // replaces the case's write
}

func (c policyCase) supported() bool { return testenv.PulsarVersion() >= c.since }

// field is the first field of forProvider that the case sets.
func (c policyCase) field() string {
	field, _, _ := strings.Cut(c.usual.spec, ":")
	return field
}

// setByHand writes a value to the namespace or topic at base, past the provider.
func (c policyCase) setByHand(admin testenv.Admin, base string, v value) {
	method, path, _ := strings.Cut(cmp.Or(v.write, c.write), " ")
	body := v.wire
	if strings.Contains(path, "%s") {
		path, body = fmt.Sprintf(path, url.PathEscape(strings.Trim(body, `"`))), ""
	}
	admin.Call(method, base+"/"+path, body)
}

// holding is the path to read under base, and what it must say for the broker to hold wire.
func (c policyCase) holding(base, wire string) (path, want string) {
	if c.member != "" {
		return strings.TrimSuffix(base+"/"+c.read, "/"), "{" + c.member + ": " + cmp.Or(wire, "null") + "}"
	}
	_, path, _ = strings.Cut(c.write, " ")
	path, _, _ = strings.Cut(path, "?")
	return base + "/" + cmp.Or(c.read, path), wire
}

func count(row, write string) policyCase {
	return policyCase{row: row, write: write, usual: value{spec: row + ": 7", wire: "7"}, other: value{spec: row + ": 0", wire: "0"}}
}

func flag(row, write, unset string) policyCase {
	return policyCase{
		row: row, write: write, unset: unset,
		usual: value{spec: row + ": true", wire: "true"}, other: value{spec: row + ": false", wire: "false"},
	}
}

func dispatchRate(row string, messages int) policyCase {
	return policyCase{
		row: row, write: "POST " + row,
		usual: value{
			spec: fmt.Sprintf("%s: {dispatchThrottlingRateInMsg: %d, dispatchThrottlingRateInByte: 5Gi, ratePeriodInSecond: 2, relativeToPublishRate: true}", row, messages),
			wire: fmt.Sprintf(`{"dispatchThrottlingRateInMsg": %d, "dispatchThrottlingRateInByte": 5368709120, "ratePeriodInSecond": 2, "relativeToPublishRate": true}`, messages),
		},
		other: value{
			spec: row + ": {dispatchThrottlingRateInMsg: 5}",
			wire: `{"dispatchThrottlingRateInMsg": 5, "dispatchThrottlingRateInByte": -1, "ratePeriodInSecond": 1, "relativeToPublishRate": false}`,
		},
	}
}

// sharedCases are the policies of both levels. pick chooses where the two differ.
func sharedCases(pick func(onNamespace, onTopic string) string) []policyCase {
	const clusters = `["standalone", "west"]`
	return []policyCase{
		{
			row: "messageTTL", write: pick("POST messageTTL", "POST messageTTL?messageTTL=%s"),
			usual: value{spec: "messageTTL: 6h", wire: "21600"},
			other: value{spec: "messageTTL: 0", wire: "0"},
		},
		{
			row: "retention", write: "POST retention",
			usual: value{spec: "retentionTime: 30d, retentionSize: 100Gi", wire: `{"retentionTimeInMinutes": 43200, "retentionSizeInMB": 102400}`},
			other: value{spec: "retentionTime: 90m", wire: `{"retentionTimeInMinutes": 90, "retentionSizeInMB": -1}`},
		},
		{
			row: "backlogQuotaLimitSize", write: "POST backlogQuota?backlogQuotaType=destination_storage", read: "backlogQuotaMap", member: "destination_storage",
			usual: value{
				spec: "backlogQuotaLimitSize: 5Gi, backlogQuotaRetentionPolicy: producer_exception",
				wire: `{"limitSize": 5368709120, "limitTime": -1, "policy": "producer_exception"}`,
			},
			other: value{
				spec: "backlogQuotaLimitSize: 1M, backlogQuotaRetentionPolicy: producer_request_hold",
				wire: `{"limitSize": 1000000, "limitTime": -1, "policy": "producer_request_hold"}`,
			},
		},
		{
			row: "backlogQuotaLimitTime", write: "POST backlogQuota?backlogQuotaType=message_age", read: "backlogQuotaMap", member: "message_age",
			usual: value{
				spec: "backlogQuotaLimitTime: 2d, backlogQuotaRetentionPolicy: producer_exception",
				wire: `{"limitSize": -1, "limitTime": 172800, "policy": "producer_exception"}`,
			},
			other: value{
				spec: "backlogQuotaLimitTime: -1, backlogQuotaRetentionPolicy: consumer_backlog_eviction",
				wire: `{"limitSize": -1, "limitTime": -1, "policy": "consumer_backlog_eviction"}`,
			},
		},
		count("maxConsumersPerSubscription", "POST maxConsumersPerSubscription"),
		count("maxSubscriptionsPerTopic", "POST maxSubscriptionsPerTopic"),
		count("maxUnAckedMessagesPerConsumer", pick("POST maxUnackedMessagesPerConsumer", "POST maxUnackedMessagesOnConsumer")),
		count("maxUnAckedMessagesPerSubscription", pick("POST maxUnackedMessagesPerSubscription", "POST maxUnackedMessagesOnSubscription")),
		count("deduplicationSnapshotInterval", "POST deduplicationSnapshotInterval"),
		dispatchRate("dispatchRate", 1000),
		dispatchRate("subscriptionDispatchRate", 500),
		dispatchRate("replicatorDispatchRate", 200),
		{
			row: "publishRate", write: "POST publishRate",
			usual: value{
				spec: "publishRate: {publishThrottlingRateInMsg: 2000, publishThrottlingRateInByte: 2Mi}",
				wire: `{"publishThrottlingRateInMsg": 2000, "publishThrottlingRateInByte": 2097152}`,
			},
			other: value{spec: "publishRate: {publishThrottlingRateInByte: 1k}", wire: `{"publishThrottlingRateInMsg": -1, "publishThrottlingRateInByte": 1000}`},
		},
		{
			row: "subscribeRate", write: "POST subscribeRate",
			usual: value{
				spec: "subscribeRate: {subscribeThrottlingRatePerConsumer: 50, ratePeriodInSecond: 10}",
				wire: `{"subscribeThrottlingRatePerConsumer": 50, "ratePeriodInSecond": 10}`,
			},
			other: value{spec: "subscribeRate: {subscribeThrottlingRatePerConsumer: 5}", wire: `{"subscribeThrottlingRatePerConsumer": 5, "ratePeriodInSecond": 30}`},
		},
		flag("deduplication", pick("POST deduplication", "POST deduplicationEnabled"), ""),
		{
			row: "compactionThreshold", write: pick("PUT compactionThreshold", "POST compactionThreshold"),
			usual: value{spec: "compactionThreshold: 3Gi", wire: "3221225472"},
			other: value{spec: "compactionThreshold: 0", wire: "0"},
		},
		{
			row: "persistencePolicies", write: "POST persistence",
			usual: value{
				spec: `persistencePolicies: {bookkeeperEnsemble: 1, bookkeeperWriteQuorum: 1, bookkeeperAckQuorum: 1, managedLedgerMaxMarkDeleteRate: "1.5"}`,
				wire: `{"bookkeeperEnsemble": 1, "bookkeeperWriteQuorum": 1, "bookkeeperAckQuorum": 1, "managedLedgerMaxMarkDeleteRate": 1.5}`,
			},
			other: value{
				spec: "persistencePolicies: {bookkeeperEnsemble: 5, bookkeeperWriteQuorum: 3, bookkeeperAckQuorum: 2}",
				wire: `{"bookkeeperEnsemble": 5, "bookkeeperWriteQuorum": 3, "bookkeeperAckQuorum": 2}`,
			},
		},
		{
			row: "offloadPolicies", write: "POST offloadPolicies",
			usual: value{
				spec: "offloadPolicies: {managedLedgerOffloadDriver: aws-s3, s3ManagedLedgerOffloadBucket: cold, s3ManagedLedgerOffloadRegion: eu-west-1}",
				wire: `{"managedLedgerOffloadDriver": "aws-s3", "s3ManagedLedgerOffloadBucket": "cold", "s3ManagedLedgerOffloadRegion": "eu-west-1"}`,
			},
			other: value{
				spec: "offloadPolicies: {managedLedgerOffloadDriver: aws-s3, s3ManagedLedgerOffloadBucket: warm}",
				wire: `{"managedLedgerOffloadDriver": "aws-s3", "s3ManagedLedgerOffloadBucket": "warm", "s3ManagedLedgerOffloadRegion": null}`,
			},
		},
		{
			row: "delayedDelivery", write: "POST delayedDelivery",
			usual: value{spec: "delayedDelivery: {active: true, tickTimeMillis: 250}", wire: `{"active": true, "tickTime": 250}`},
			other: value{spec: "delayedDelivery: {active: false}", wire: `{"active": false, "tickTime": 1000}`},
		},
		{
			row: "inactiveTopicPolicies", write: "POST inactiveTopicPolicies",
			usual: value{
				spec: "inactiveTopicPolicies: {inactiveTopicDeleteMode: delete_when_subscriptions_caught_up, maxInactiveDurationInSeconds: 3600, deleteWhileInactive: true}",
				wire: `{"inactiveTopicDeleteMode": "delete_when_subscriptions_caught_up", "maxInactiveDurationSeconds": 3600, "deleteWhileInactive": true}`,
			},
			other: value{
				spec: "inactiveTopicPolicies: {deleteWhileInactive: false}",
				wire: `{"inactiveTopicDeleteMode": "delete_when_no_subscriptions", "maxInactiveDurationSeconds": 60, "deleteWhileInactive": false}`,
			},
		},
		{
			row: "subscriptionExpirationTime", since: pick("", "4.2"),
			write: pick("POST subscriptionExpirationTime", "POST subscriptionExpirationTime?subscriptionExpirationTime=%s"),
			usual: value{spec: "subscriptionExpirationTime: 3d", wire: "4320"},
			other: value{spec: "subscriptionExpirationTime: 0", wire: "0"},
		},
		{
			row: "autoSubscriptionCreation", write: "POST autoSubscriptionCreation",
			usual: value{spec: "autoSubscriptionCreation: {allowAutoSubscriptionCreation: false}", wire: `{"allowAutoSubscriptionCreation": false}`},
			other: value{spec: "autoSubscriptionCreation: {allowAutoSubscriptionCreation: true}", wire: `{"allowAutoSubscriptionCreation": true}`},
		},
		{
			row: "subscriptionTypesEnabled", write: "POST subscriptionTypesEnabled", unset: "[]",
			usual: value{spec: "subscriptionTypesEnabled: [Shared, Key_Shared, Exclusive]", wire: `["Exclusive", "Key_Shared", "Shared"]`},
			other: value{spec: "subscriptionTypesEnabled: [Failover]", wire: `["Failover"]`},
		},
		{
			row: "entryFilters", write: "POST entryFilters",
			usual: value{spec: "entryFilters: [second, first]", wire: `{"entryFilterNames": "second,first"}`},
			other: value{spec: "entryFilters: [first, second]", wire: `{"entryFilterNames": "first,second"}`},
		},
		{
			row: "dispatcherPauseOnAckStatePersistent", write: "POST dispatcherPauseOnAckStatePersistent", unset: "false", since: "4.0",
			usual: value{spec: "dispatcherPauseOnAckStatePersistent: true", wire: "true"},
			other: value{spec: "dispatcherPauseOnAckStatePersistent: false", wire: "false", write: "DELETE dispatcherPauseOnAckStatePersistent"},
		},
		flag("schemaValidationEnforced", "POST schemaValidationEnforced", "false"),
		{
			row: "schemaCompatibilityStrategy", write: "PUT schemaCompatibilityStrategy", unset: pick(`"UNDEFINED"`, ""),
			usual: value{spec: "schemaCompatibilityStrategy: BACKWARD", wire: `"BACKWARD"`},
			other: value{spec: "schemaCompatibilityStrategy: FULL_TRANSITIVE", wire: `"FULL_TRANSITIVE"`},
		},
		{
			// Un-setting a list could delete topics, so it stays.
			row: "replicationClusters", write: "POST replication", unset: clusters,
			usual: value{spec: "replicationClusters: [west, standalone]", wire: clusters},
			other: value{spec: "replicationClusters: [standalone]", wire: `["standalone"]`},
		},
		{
			row: "properties", write: "PUT properties", unset: "{}",
			usual: value{spec: `properties: {team: shop, "cost center/ü": "a&b=c"}`, wire: `{"team": "shop", "cost center/ü": "a&b=c"}`},
			other: value{spec: "properties: {team: search}", wire: `{"team": "search"}`},
		},
	}
}

var namespaceCases = slices.Concat(sharedCases(func(onNamespace, _ string) string { return onNamespace }), []policyCase{
	count("maxProducersPerTopic", "POST maxProducersPerTopic"),
	count("maxConsumersPerTopic", "POST maxConsumersPerTopic"),
	{
		row: "maxTopicsPerNamespace", write: "POST maxTopicsPerNamespace", member: "max_topics_per_namespace",
		usual: value{spec: "maxTopicsPerNamespace: 100", wire: "100"},
		other: value{spec: "maxTopicsPerNamespace: -1", wire: "0"},
	},
	{
		row: "topicAutoCreationConfig", write: "POST autoTopicCreation",
		usual: value{
			spec: "topicAutoCreationConfig: {allow: true, type: partitioned, partitions: 2}",
			wire: `{"allowAutoTopicCreation": true, "topicType": "partitioned", "defaultNumPartitions": 2}`,
		},
		other: value{spec: "topicAutoCreationConfig: {allow: false}", wire: `{"allowAutoTopicCreation": false}`},
	},
	{
		row: "offloadThresholdSize", write: "PUT offloadThreshold", unset: "-1",
		usual: value{spec: "offloadThresholdSize: 10Gi", wire: "10737418240"},
		other: value{spec: "offloadThresholdSize: 0", wire: "0"},
	},
	{
		row: "offloadThresholdTime", write: "PUT offloadThresholdInSeconds", unset: "-1",
		usual: value{spec: "offloadThresholdTime: 2d", wire: "172800"},
		other: value{spec: "offloadThresholdTime: 0", wire: "0"},
	},
	{
		row: "offloadDeletionLag", write: "PUT offloadDeletionLagMs",
		usual: value{spec: "offloadDeletionLag: 2h", wire: "7200000"},
		other: value{spec: "offloadDeletionLag: -1", wire: "-1"},
	},
	{
		// It cannot be un-set, so it goes back to the broker's default.
		row: "isAllowAutoUpdateSchema", write: "POST isAllowAutoUpdateSchema", unset: "true",
		usual: value{spec: "isAllowAutoUpdateSchema: false", wire: "false"},
		other: value{spec: "isAllowAutoUpdateSchema: true", wire: "true"},
	},
	{
		row: "schemaAutoUpdateCompatibilityStrategy", write: "PUT schemaAutoUpdateCompatibilityStrategy",
		usual: value{spec: "schemaAutoUpdateCompatibilityStrategy: Backward", wire: `"Backward"`},
		other: value{spec: "schemaAutoUpdateCompatibilityStrategy: AutoUpdateDisabled", wire: `"AutoUpdateDisabled"`},
	},
	flag("encryptionRequired", "POST encryptionRequired", "false"),
	{
		row: "subscriptionAuthMode", write: "POST subscriptionAuthMode", unset: `"None"`,
		usual: value{spec: "subscriptionAuthMode: Prefix", wire: `"Prefix"`},
		other: value{spec: "subscriptionAuthMode: None", wire: `"None"`},
	},
	{
		row: "bookieAffinityGroup", write: "POST persistence/bookieAffinity",
		usual: value{
			spec: "bookieAffinityGroup: {bookkeeperAffinityGroupPrimary: ssd, bookkeeperAffinityGroupSecondary: hdd}",
			wire: `{"bookkeeperAffinityGroupPrimary": "ssd", "bookkeeperAffinityGroupSecondary": "hdd"}`,
		},
		other: value{
			spec: "bookieAffinityGroup: {bookkeeperAffinityGroupPrimary: hdd}",
			wire: `{"bookkeeperAffinityGroupPrimary": "hdd", "bookkeeperAffinityGroupSecondary": null}`,
		},
	},
	{
		row: "antiAffinityGroup", write: "POST antiAffinity",
		usual: value{spec: "antiAffinityGroup: critical", wire: "critical"},
		other: value{spec: "antiAffinityGroup: batch", wire: "batch"},
	},
	{
		row: "resourceGroup", write: "POST resourcegroup/%s", member: "resource_group_name",
		usual: value{spec: "resourceGroup: first", wire: `"first"`},
		other: value{spec: "resourceGroup: second", wire: `"second"`},
	},
	{
		// The broker cannot clear the list, so it stays.
		row: "allowedClusters", write: "POST allowedClusters", unset: `["standalone", "west"]`,
		usual: value{spec: "allowedClusters: [west, standalone]", wire: `["standalone", "west"]`},
		other: value{spec: "allowedClusters: [standalone]", wire: `["standalone"]`},
	},
	{
		row: "allowedTopicPropertyKeysForMetrics", write: "POST allowedTopicPropertyKeysForMetrics", member: "allowed_topic_property_keys_for_metrics", since: "4.2",
		usual: value{spec: "allowedTopicPropertyKeysForMetrics: [tier, team]", wire: `["team", "tier"]`},
		other: value{spec: "allowedTopicPropertyKeysForMetrics: [owner]", wire: `["owner"]`},
	},
})

var topicCases = slices.Concat(sharedCases(func(_, onTopic string) string { return onTopic }), []policyCase{
	count("maxProducers", "POST maxProducers"),
	count("maxConsumers", "POST maxConsumers"),
	{
		row: "maxMessageSize", write: "POST maxMessageSize",
		usual: value{spec: "maxMessageSize: 1Mi", wire: "1048576"},
		other: value{spec: "maxMessageSize: -1", wire: "0"},
	},
	{
		row: "shadowTopics", write: "PUT shadowTopics",
		usual: value{spec: `shadowTopics: ["persistent://public/default/first"]`, wire: `["persistent://public/default/first"]`},
		other: value{spec: `shadowTopics: ["persistent://public/default/second"]`, wire: `["persistent://public/default/second"]`},
	},
})
