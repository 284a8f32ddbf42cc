package converge_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv/app"
)

func TestPartitionsGrowButNeverShrink(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	topic := f.topic("partitions: 2").WaitReady()
	topic.Edit("partitions: 4").WaitReady()
	f.Expect(f.orders+"/partitions", "{partitions: 4}")

	topic.Edit("partitions: 3, messageTTL: 1h").WaitFor("Ready=False", "PartitionMismatch", "4")
	f.WaitFor(f.orders+"/messageTTL", "3600")
	f.Expect(f.orders+"/partitions", "{partitions: 4}")

	topic.Edit("partitions: null").WaitReady().WaitField("status.atProvider.partitions", "4")
	topic.Delete().WaitGone()
	f.expectExists(f.orders+"/partitions", false)
}

func TestTopicOfTheOtherKindIsNeverRecreated(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	f.Put(f.orders, "")
	f.Put(f.orders+"/subscription/billing", "")
	f.Publish(f.Name+"/shop/orders", 3)
	f.Put(f.topicPath("wide")+"/partitions", "2")

	f.topic("partitions: 2, messageTTL: 1h").WaitFor("Ready=False", "PartitionMismatch")
	f.Managed("Topic", "wide", "namespace: $NS/shop, partitions: 0").WaitFor("Ready=False", "PartitionMismatch")
	f.WaitFor(f.orders+"/messageTTL", "3600")
	f.Expect(f.orders+"/stats", "{subscriptions: {billing: {msgBacklog: 3}}}")
	f.Expect(f.topicPath("wide")+"/partitions", "{partitions: 2}")
}

func TestNonPersistentTopicsConverge(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ fields, partitions string }{
		"by field":               {"name: $NS/shop/orders, persistent: false", "0"},
		"by scheme, partitioned": {`name: "non-persistent://$NS/shop/orders", partitions: 2`, "2"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := withNamespace(t)
			topic := f.Managed("Topic", "orders", c.fields+", maxProducers: 3")
			disconnect := func() {}
			if !testenv.PulsarAtLeast(4) || testenv.PulsarVersion() < "4.2" && c.partitions == "0" {
				topic.WaitFor("Ready=False", "maxProducers", "while it has clients")
				disconnect = app.Connect(t, stack.Pulsar).Producer("non-persistent://" + f.Name + "/shop/orders").Close
			}
			topic.WaitReady()
			f.expectStored("non-"+f.orders, stored{"partitions": "{partitions: " + c.partitions + "}", "maxProducers": "3"})
			f.expectExists(f.orders+"/partitions", false)
			f.expectAtRest(topic)

			f.Managed("Topic", "bare", "namespace: $NS/shop, persistent: false").WaitReady()
			disconnect()
			topic.Delete().WaitGone()
			f.expectExists("non-"+f.orders+"/partitions", false)
		})
	}
}

const collectSoon = `{"inactiveTopicDeleteMode": "delete_when_no_subscriptions", "maxInactiveDurationSeconds": 1, "deleteWhileInactive": true}`

func TestDeclaredTopicOutlivesTheCollectionOfIdleOnes(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	topic := f.topic("").WaitReady()
	topic.WaitField("status.atProvider.idleProtection", "true")
	f.Expect(f.orders+"/inactiveTopicPolicies", "{deleteWhileInactive: false}")
	f.Put(f.orders+"/properties", `{"life": "first"}`)

	f.Put(f.topicPath("undeclared"), "")
	f.Post(f.shop+"/inactiveTopicPolicies", collectSoon)
	f.waitExists(f.topicPath("undeclared")+"/partitions", false)
	f.Expect(f.orders+"/properties", "{life: first}")
}

func TestDeclaredInactivePolicyOverridesIdleProtection(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	f.topic("").WaitReady()
	topic := f.topic(`inactiveTopicPolicies: {
		deleteWhileInactive: true, inactiveTopicDeleteMode: delete_when_no_subscriptions, maxInactiveDurationInSeconds: 3600}`).WaitReady()
	f.Expect(f.orders+"/inactiveTopicPolicies", "{deleteWhileInactive: true}")
	topic.WaitField("status.atProvider.idleProtection", "")

	f.topic("").WaitReady()
	f.Expect(f.orders+"/inactiveTopicPolicies", "{deleteWhileInactive: false}")
}

func TestTopicWhosePartitionsWereCollectedStillExists(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	topic := f.topic(`partitions: 3, inactiveTopicPolicies: {
		deleteWhileInactive: true, inactiveTopicDeleteMode: delete_when_no_subscriptions, maxInactiveDurationInSeconds: 1}`).WaitReady()
	f.Get(f.orders + "/partitioned-stats") // Only loaded partitions are collected.
	testenv.Eventually(t, func() error {
		if list := f.Get("persistent/" + f.Name + "/shop"); strings.Contains(list, "orders") {
			return fmt.Errorf("the broker still has %s", list)
		}
		return nil
	})

	f.expectAtRest(topic)
	if !testenv.PulsarAtLeast(4) {
		topic.WaitFor("Ready=False", "only while it has a partition")
		f.Expect(f.orders+"/partitions", "{partitions: 3}")
		return
	}
	topic.Edit("messageTTL: 1h").WaitReady()
	f.expectStored(f.orders, stored{"partitions": "{partitions: 3}", "messageTTL": "3600"})
}

func TestBrokerWithoutTopicPoliciesServesBareTopics(t *testing.T) {
	t.Parallel()
	pulsar := testenv.StartPulsar(t, testenv.PulsarOptions{Conf: testenv.Conf{"topicLevelPoliciesEnabled": "false"}})
	f := empty(t)
	f.Admin = pulsar.Admin(t)
	f.CreateNamespace(f.Name + "/shop")

	f.Apply("{apiVersion: " + testenv.APIVersion + ", kind: ProviderConfig, metadata: {name: own}, spec: {webServiceURL: '" + pulsar.URL + "'}}")
	const config = "providerConfigRef: {kind: ProviderConfig, name: own}"

	born := f.Managed("Topic", "born-with-a-policy", "namespace: $NS/shop, messageTTL: 1h", config)
	born.WaitFor("Ready=False", "TopicPoliciesDisabled")
	born.Edit("messageTTL: null").WaitReady()

	topic := f.topic("properties: {team: shop}", config).WaitReady()
	f.Expect(f.orders+"/properties", "{team: shop}")
	topic.Edit("messageTTL: 1h").WaitFor("Ready=False", "TopicPoliciesDisabled", "topicLevelPoliciesEnabled")
	topic.Edit("messageTTL: null").WaitReady()
	topic.Delete().WaitGone()
	f.expectExists(f.orders+"/partitions", false)
}
