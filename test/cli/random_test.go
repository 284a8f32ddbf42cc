package cli

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/test/policies"
)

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

// wires makes random values, by row. Any other policy takes one of the two values of its case.
// Retention is always above the quotas, at either level.
var wires = map[string]func(dice) string{
	"retention": func(d dice) string {
		return fmt.Sprintf(`{"retentionTimeInMinutes":%d,"retentionSizeInMB":%d}`, d.orUnlimited(d.between(1e4, 1e7)), d.orUnlimited(d.between(1<<14, 1<<30)))
	},
	"backlogQuotaLimitSize": func(d dice) string {
		return fmt.Sprintf(`{"limitSize":%d,"limitTime":-1,"policy":"producer_exception"}`, d.orUnlimited(d.between(1<<24, 1<<33)))
	},
	"backlogQuotaLimitTime": func(d dice) string {
		return fmt.Sprintf(`{"limitSize":-1,"limitTime":%d,"policy":"producer_exception"}`, d.orUnlimited(d.between(3600, 5e5)))
	},
	"inactiveTopicPolicies": func(d dice) string {
		return fmt.Sprintf(`{"inactiveTopicDeleteMode":%q,"maxInactiveDurationSeconds":%d,"deleteWhileInactive":%s}`,
			d.oneOf("delete_when_no_subscriptions", "delete_when_subscriptions_caught_up"), d.between(1e5, 1e7), d.oneOf("true", "false"))
	},
	"publishRate": func(d dice) string {
		return fmt.Sprintf(`{"publishThrottlingRateInMsg":%d,"publishThrottlingRateInByte":%d}`, d.orUnlimited(d.between(1000, 1e6)), d.orUnlimited(d.between(1<<20, 1<<40)))
	},
	"subscribeRate": func(d dice) string {
		return fmt.Sprintf(`{"subscribeThrottlingRatePerConsumer":%d,"ratePeriodInSecond":%d}`, d.orUnlimited(d.between(100, 1000)), 1+d.IntN(60))
	},
	"persistencePolicies": func(d dice) string {
		return `{"bookkeeperEnsemble":1,"bookkeeperWriteQuorum":1,"bookkeeperAckQuorum":1,"managedLedgerMaxMarkDeleteRate":` + d.oneOf("0", "0.1", "12.5", "1e-5") + "}"
	},
	"offloadPolicies": func(d dice) string {
		return fmt.Sprintf(`{"managedLedgerOffloadDriver":"aws-s3","s3ManagedLedgerOffloadBucket":"b%d","managedLedgerOffloadMaxThreads":%d}`, d.IntN(100), 1+d.IntN(4))
	},
	"delayedDelivery": func(d dice) string {
		return fmt.Sprintf(`{"active":%s,"tickTime":%d}`, d.oneOf("true", "false"), d.between(1, 1e5))
	},
	"messageTTL":                        limit,
	"subscriptionExpirationTime":        limit,
	"maxProducers":                      limit,
	"maxProducersPerTopic":              limit,
	"maxConsumers":                      limit,
	"maxConsumersPerTopic":              limit,
	"maxConsumersPerSubscription":       limit,
	"maxSubscriptionsPerTopic":          limit,
	"maxUnAckedMessagesPerConsumer":     limit,
	"maxUnAckedMessagesPerSubscription": limit,
	"maxTopicsPerNamespace":             limit,
	"deduplicationSnapshotInterval":     limit,
	"dispatchRate":                      dispatchRate,
	"subscriptionDispatchRate":          dispatchRate,
	"replicatorDispatchRate":            dispatchRate,
	"compactionThreshold":               number(1<<20, 1<<50),
	"maxMessageSize":                    number(1024, 5<<20),
	"offloadThresholdSize":              number(0, 1<<45),
	"offloadThresholdTime":              number(0, 1<<33),
	"offloadDeletionLag":                number(0, 1<<33),
	"antiAffinityGroup":                 fixed("on", `"quoted"`, "1.0"),
	"properties":                        fixed(`{"on":"yes","a/b c":"007"}`, `{"owner":"Zoë: \"shop\"\n# two lines","empty":""}`),
	"replicationClusters":               fixed(`["standalone"]`),
	"allowedClusters":                   fixed(`["standalone"]`),
}

// roll picks some of the cases, and a value for each.
func (d dice) roll(cases policies.Cases, chance float64) policies.Cases {
	picked := map[string]string{}
	for _, c := range cases.Supported() {
		switch {
		case d.Float64() >= chance:
		case wires[c.Row] != nil:
			picked[c.Row] = wires[c.Row](d)
		case c.Other.Wire == c.Unset:
			picked[c.Row] = c.Usual.Wire
		default:
			picked[c.Row] = d.oneOf(c.Usual.Wire, c.Other.Wire)
		}
	}
	return cases.With(picked)
}

// demanding policies need bookies or an offloader that the broker lacks, as soon as a topic is loaded under them.
var demanding = []string{"bookieAffinityGroup", "offloadPolicies", "shadowTopics"}

var (
	topicNames = []string{"orders", "Orders", "orders.v2", "a b", "a+b", "100%", "заказы", "no", "x;y?#", strings.Repeat("long", 40)}
	schemas    = []string{
		`{"type":"STRING","schema":"","properties":{}}`,
		`{"type":"BYTES","schema":"","properties":{}}`,
		`{"type":"AVRO","schema":"{\"type\":\"record\",\"name\":\"Order\",\n \"fields\":[{\"name\":\"id\",\"type\":\"long\"}]}","properties":{"k":"v"}}`,
	}
)

func escape(segment string) string { return strings.ReplaceAll(url.QueryEscape(segment), "+", "%20") }

// populate fills a tenant at random. The namespace "all" and three topics have every policy; the namespace "idle" deletes
// idle topics. It returns the policies that it has set, by admin path, and the paths that read the rest.
func populate(t testenv.T, admin testenv.Admin, tenant string, d dice) (set map[string]policies.Cases, reads []string) {
	set = map[string]policies.Cases{}
	apply := func(base string, cases policies.Cases, chance float64) {
		if strings.Contains(base, "%25") || strings.Contains(base, "%2B") {
			// The broker decodes the name twice in this one call, and would change another topic.
			cases = cases.Without("autoSubscriptionCreation")
		}
		set[base] = d.roll(cases, chance)
		set[base].SetByHand(t, admin, base)
	}
	admin.CreateTenant(tenant, "ops", "CN=Admin, O=Acme")
	admin.CreateNamespace(tenant + "/all")
	apply("namespaces/"+tenant+"/all", policies.Namespace, 1)
	admin.CreateNamespace(tenant + "/mirrored")
	source, shadow := tenant+"/mirrored/source", tenant+"/mirrored/shadow"
	admin.Put("persistent/"+source, "")
	admin.Put("persistent/"+shadow, `{"PULSAR.SHADOW_SOURCE":"persistent://`+source+`"}`)
	admin.Post("persistent/"+shadow+"/retention", `{"retentionTimeInMinutes":-1,"retentionSizeInMB":-1}`)
	admin.Put("persistent/"+source+"/shadowTopics", `["persistent://`+shadow+`"]`)

	for i, namespace := range []string{"idle", "Shop_2", "a.b=c"} {
		full := tenant + "/" + namespace
		admin.CreateNamespace(full)
		apply("namespaces/"+full, policies.Namespace.Without(demanding...), 0.4)
		if i == 0 {
			set["namespaces/"+full] = set["namespaces/"+full].Without("inactiveTopicPolicies")
			admin.Post("namespaces/"+full+"/inactiveTopicPolicies", `{"inactiveTopicDeleteMode":"delete_when_no_subscriptions","maxInactiveDurationSeconds":86400,"deleteWhileInactive":true}`)
			admin.Put("persistent/"+full+"/plain", "")
			if testenv.PulsarAtLeast(4) {
				admin.Put("non-persistent/"+full+"/plain/partitions", "2")
			}
		}
		admin.Post("namespaces/"+full+"/permissions/"+escape(d.oneOf("app", "App@example.com")), `["produce","functions"]`)
		reads = append(reads, "namespaces/"+full+"/permissions")

		for j, pick := range d.Perm(len(topicNames))[:3] {
			name, hasAll := topicNames[pick], i+j == 0
			if hasAll {
				name = "all"
			}
			base := "persistent/" + full + "/" + escape(name)
			// Without its offloader, a non-partitioned topic could not be asked for its properties.
			if partitions := d.IntN(3); partitions > 0 || hasAll {
				admin.Put(base+"/partitions", fmt.Sprint(max(partitions, 1)))
			} else {
				admin.Put(base, "")
			}
			if d.IntN(2) == 0 {
				// The broker decodes the topic's name twice here.
				admin.Post("schemas/"+full+"/"+escape(escape(name))+"/schema", d.oneOf(schemas...))
			}
			if d.IntN(2) == 0 {
				admin.Post(base+"/permissions/reader", `["consume"]`)
			}
			reads = append(reads, base+"/partitions", base+"/permissions")
			if hasAll {
				apply(base, policies.Topic.Without("shadowTopics"), 1)
			} else {
				apply(base, policies.Topic.Without(demanding...), 0.2)
			}
		}
	}
	return set, reads
}
