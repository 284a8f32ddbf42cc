package cli

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// A setting is one way to set a policy by hand. It shares nothing with the tables under test.
type setting struct {
	// The call at each level, as "METHOD path", where ? at the end takes the value.
	namespace, topic string
	value            func(dice) string
	// bare marks what needs bookies or an offloader that the broker lacks, as soon as the namespace has a topic.
	bare bool
}

type dice struct{ *rand.Rand }

func (d dice) oneOf(values ...string) string { return values[d.IntN(len(values))] }

// between favours round numbers, which take other units than odd ones.
func (d dice) between(low, high int64) int64 {
	n := low + d.Int64N(high-low)
	if round := n - n%[]int64{1, 60, 1000, 1024, 3600, 1 << 20}[d.IntN(6)]; round >= low {
		return round
	}
	return n
}

func (d dice) orUnlimited(n int64) int64 { return []int64{n, n, n, -1}[d.IntN(4)] }

func fixed(values ...string) func(dice) string {
	return func(d dice) string { return d.oneOf(values...) }
}

func number(low, high int64) func(dice) string {
	return func(d dice) string { return fmt.Sprint(d.between(low, high)) }
}

func limit(d dice) string { return d.oneOf("0", fmt.Sprint(d.between(100, 1<<31-1))) }

func dispatchRate(d dice) string {
	return fmt.Sprintf(`{"dispatchThrottlingRateInMsg":%d,"dispatchThrottlingRateInByte":%d,"ratePeriodInSecond":%d,"relativeToPublishRate":%s}`,
		d.orUnlimited(d.between(1000, 1e6)), d.orUnlimited(d.between(1<<20, 1<<40)), 1+d.IntN(5), d.oneOf("true", "false"))
}

func both(call string, value func(dice) string) setting {
	return setting{namespace: call, topic: call, value: value}
}

// Retention is always above the quotas, at either level.
var settings = []setting{
	both("POST retention", func(d dice) string {
		return fmt.Sprintf(`{"retentionTimeInMinutes":%d,"retentionSizeInMB":%d}`, d.orUnlimited(d.between(1e4, 1e7)), d.orUnlimited(d.between(1<<14, 1<<30)))
	}),
	both("POST backlogQuota?backlogQuotaType=destination_storage", func(d dice) string {
		return fmt.Sprintf(`{"limitSize":%d,"limitTime":-1,"policy":"producer_exception"}`, d.orUnlimited(d.between(1<<24, 1<<33)))
	}),
	both("POST backlogQuota?backlogQuotaType=message_age", func(d dice) string {
		return fmt.Sprintf(`{"limitSize":-1,"limitTime":%d,"policy":"producer_exception"}`, d.orUnlimited(d.between(3600, 5e5)))
	}),
	{namespace: "POST messageTTL", topic: "POST messageTTL?messageTTL=", value: limit},
	{namespace: "POST subscriptionExpirationTime", topic: "POST subscriptionExpirationTime?subscriptionExpirationTime=", value: limit},
	{namespace: "PUT compactionThreshold", topic: "POST compactionThreshold", value: number(1<<20, 1<<50)},
	both("POST inactiveTopicPolicies", func(d dice) string {
		return fmt.Sprintf(`{"inactiveTopicDeleteMode":%q,"maxInactiveDurationSeconds":%d,"deleteWhileInactive":%s}`,
			d.oneOf("delete_when_no_subscriptions", "delete_when_subscriptions_caught_up"), d.between(1e5, 1e7), d.oneOf("true", "false"))
	}),
	{namespace: "POST maxProducersPerTopic", topic: "POST maxProducers", value: limit},
	{namespace: "POST maxConsumersPerTopic", topic: "POST maxConsumers", value: limit},
	both("POST maxConsumersPerSubscription", limit),
	both("POST maxSubscriptionsPerTopic", limit),
	{namespace: "POST maxUnackedMessagesPerConsumer", topic: "POST maxUnackedMessagesOnConsumer", value: limit},
	{namespace: "POST maxUnackedMessagesPerSubscription", topic: "POST maxUnackedMessagesOnSubscription", value: limit},
	{namespace: "POST maxTopicsPerNamespace", value: limit},
	{topic: "POST maxMessageSize", value: number(1024, 5<<20)},
	both("POST dispatchRate", dispatchRate),
	both("POST subscriptionDispatchRate", dispatchRate),
	both("POST replicatorDispatchRate", dispatchRate),
	both("POST publishRate", func(d dice) string {
		return fmt.Sprintf(`{"publishThrottlingRateInMsg":%d,"publishThrottlingRateInByte":%d}`, d.orUnlimited(d.between(1000, 1e6)), d.orUnlimited(d.between(1<<20, 1<<40)))
	}),
	both("POST subscribeRate", func(d dice) string {
		return fmt.Sprintf(`{"subscribeThrottlingRatePerConsumer":%d,"ratePeriodInSecond":%d}`, d.orUnlimited(d.between(100, 1000)), 1+d.IntN(60))
	}),
	{namespace: "POST resourcegroup/", value: fixed(resourceGroup)},
	{namespace: "POST deduplication", topic: "POST deduplicationEnabled", value: fixed("true", "false")},
	both("POST deduplicationSnapshotInterval", limit),
	both("POST persistence", func(d dice) string {
		return `{"bookkeeperEnsemble":1,"bookkeeperWriteQuorum":1,"bookkeeperAckQuorum":1,"managedLedgerMaxMarkDeleteRate":` + d.oneOf("0", "0.1", "12.5", "1e-5") + "}"
	}),
	{namespace: "POST persistence/bookieAffinity", bare: true, value: fixed(`{"bookkeeperAffinityGroupPrimary":"ssd","bookkeeperAffinityGroupSecondary":"no"}`)},
	{namespace: "POST antiAffinity", value: fixed("on", `"quoted"`, "1.0")},
	{namespace: "POST offloadPolicies", topic: "POST offloadPolicies", bare: true, value: func(d dice) string {
		return fmt.Sprintf(`{"managedLedgerOffloadDriver":"aws-s3","s3ManagedLedgerOffloadBucket":"b%d","managedLedgerOffloadMaxThreads":%d}`, d.IntN(100), 1+d.IntN(4))
	}},
	{namespace: "PUT offloadThreshold", value: number(0, 1<<45)},
	{namespace: "PUT offloadThresholdInSeconds", value: number(0, 1<<33)},
	{namespace: "PUT offloadDeletionLagMs", value: number(0, 1<<33)},
	{namespace: "POST autoTopicCreation", value: fixed(`{"allowAutoTopicCreation":false}`,
		`{"allowAutoTopicCreation":true,"topicType":"non-partitioned"}`, `{"allowAutoTopicCreation":true,"topicType":"partitioned","defaultNumPartitions":2}`)},
	both("POST autoSubscriptionCreation", fixed(`{"allowAutoSubscriptionCreation":true}`, `{"allowAutoSubscriptionCreation":false}`)),
	both("POST subscriptionTypesEnabled", fixed(`["Shared"]`, `["Key_Shared","Exclusive","Failover"]`)),
	{namespace: "POST subscriptionAuthMode", value: fixed(`"Prefix"`)},
	{namespace: "POST encryptionRequired", value: fixed("true")},
	both("POST delayedDelivery", func(d dice) string {
		return fmt.Sprintf(`{"active":%s,"tickTime":%d}`, d.oneOf("true", "false"), d.between(1, 1e5))
	}),
	both("POST dispatcherPauseOnAckStatePersistent", fixed("")),
	both("POST schemaValidationEnforced", fixed("true")),
	both("PUT schemaCompatibilityStrategy", fixed(`"BACKWARD"`, `"FULL_TRANSITIVE"`, `"ALWAYS_COMPATIBLE"`)),
	{namespace: "PUT schemaAutoUpdateCompatibilityStrategy", value: fixed(`"Backward"`, `"AlwaysCompatible"`)},
	{namespace: "POST isAllowAutoUpdateSchema", value: fixed("false")},
	both("PUT properties", fixed(`{"on":"yes","a/b c":"007"}`, `{"owner":"Zoë: \"shop\"\n# two lines","empty":""}`)),
	{namespace: "POST allowedTopicPropertyKeysForMetrics", value: fixed(`["team","app"]`)},
	{namespace: "POST allowedClusters", value: fixed(`["standalone"]`)},
	{topic: "POST replication", value: fixed(`["standalone"]`)},
}

const resourceGroup = "exported"

// set makes a call on the namespace or topic at base, and returns the path that reads the value. It returns ""
// if this version of Pulsar has no such policy.
func set(t testenv.T, admin testenv.Admin, base, call, value string) string {
	method, path, _ := strings.Cut(call, " ")
	read, _, _ := strings.Cut(strings.TrimSuffix(path, "/"), "?")
	if strings.HasSuffix(path, "=") || strings.HasSuffix(path, "/") {
		path, value = path+value, ""
	}
	reply := admin.Do(method, base+"/"+path, strings.ReplaceAll(value, "standalone", stack.Pulsar.Cluster))
	switch {
	case reply.Status/100 == 2:
	case !testenv.PulsarAtLeast(4) && (reply.Status == 404 || reply.Status == 405):
		return ""
	default:
		t.Fatalf("%s %s/%s with %s: %d %.300s", method, base, path, value, reply.Status, reply.Body)
	}
	switch read {
	case "backlogQuota":
		return base + "/backlogQuotaMap"
	case "resourcegroup", "encryptionRequired", "allowedClusters":
		return ""
	}
	return base + "/" + read
}

var (
	topicNames = []string{"orders", "Orders", "orders.v2", "a b", "a+b", "100%", "заказы", "no", "x;y?#", strings.Repeat("long", 40)}
	schemas    = []string{
		`{"type":"STRING","schema":"","properties":{}}`,
		`{"type":"BYTES","schema":"","properties":{}}`,
		`{"type":"AVRO","schema":"{\"type\":\"record\",\"name\":\"Order\",\n \"fields\":[{\"name\":\"id\",\"type\":\"long\"}]}","properties":{"k":"v"}}`,
	}
)

func escape(segment string) string { return strings.ReplaceAll(url.QueryEscape(segment), "+", "%20") }

// populate fills a tenant at random. The namespace "all" and one topic have every policy; the namespace "idle" deletes
// idle topics. It returns the paths that read what it has set.
func populate(t testenv.T, admin testenv.Admin, tenant string, d dice) (reads []string) {
	apply := func(base string, onTopic, bare bool, chance float64) {
		for _, s := range settings {
			call := map[bool]string{false: s.namespace, true: s.topic}[onTopic]
			// The broker decodes the name twice in this one call, and would change another topic.
			misdirected := call == "POST autoSubscriptionCreation" && (strings.Contains(base, "%25") || strings.Contains(base, "%2B"))
			if call != "" && !misdirected && (bare || !s.bare) && d.Float64() < chance {
				reads = append(reads, set(t, admin, base, call, s.value(d)))
			}
		}
	}
	admin.Do("PUT", "resourcegroups/"+resourceGroup, "{}")
	admin.CreateTenant(tenant, "ops", "CN=Admin, O=Acme")
	admin.CreateNamespace(tenant + "/all")
	apply("namespaces/"+tenant+"/all", false, true, 1)

	for i, namespace := range []string{"idle", "Shop_2", "a.b=c"} {
		full := tenant + "/" + namespace
		admin.CreateNamespace(full)
		apply("namespaces/"+full, false, false, 0.4)
		if i == 0 {
			admin.Post("namespaces/"+full+"/inactiveTopicPolicies", `{"inactiveTopicDeleteMode":"delete_when_no_subscriptions","maxInactiveDurationSeconds":86400,"deleteWhileInactive":true}`)
			admin.Put("persistent/"+full+"/plain", "")
			admin.Put("non-persistent/"+full+"/plain/partitions", "2")
		}
		admin.Post("namespaces/"+full+"/permissions/"+escape(d.oneOf("app", "App@example.com")), `["produce","functions"]`)
		reads = append(reads, "namespaces/"+full+"/permissions")

		for j, pick := range d.Perm(len(topicNames))[:3] {
			topic := full + "/" + escape(topicNames[pick])
			base := "persistent/" + topic
			// Without its offloader, a non-partitioned topic could not be asked for its properties.
			hasAll := i+j == 0
			if partitions := d.IntN(3); partitions > 0 || hasAll {
				admin.Put(base+"/partitions", fmt.Sprint(max(partitions, 1)))
			} else {
				admin.Put(base, "")
			}
			if d.IntN(2) == 0 {
				// The broker decodes the topic's name twice here.
				admin.Post("schemas/"+full+"/"+escape(escape(topicNames[pick]))+"/schema", d.oneOf(schemas...))
			}
			if d.IntN(2) == 0 {
				admin.Post(base+"/permissions/reader", `["consume"]`)
			}
			reads = append(reads, base+"/partitions", base+"/permissions")
			if hasAll {
				apply(base, true, true, 1)
			} else {
				apply(base, true, false, 0.2)
			}
		}
	}
	return reads
}
