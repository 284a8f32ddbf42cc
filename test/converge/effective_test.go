package converge_test

import (
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/test/policies"
)

// expectEffective checks that each case's usual value is reported as in force, from source.
func expectEffective(t *testing.T, topic *testenv.Object, cases policies.Cases, source string) {
	t.Helper()
	for _, c := range cases {
		spec, _, _ := strings.Cut(strings.TrimPrefix(c.Usual.Spec, c.Field()+": "), ", backlogQuotaRetentionPolicy")
		spec, _, _ = strings.Cut(spec, ", retentionSize")
		want := "{value: " + spec + ", source: " + source + "}"
		if got := topic.Field("status.atProvider.effective." + c.Field()); !testenv.Matches(got, want) {
			t.Errorf("effective %s is %#q, want %s", c.Field(), got, want)
		}
	}
}

func TestEveryTopicPolicyIsReportedAsEffective(t *testing.T) {
	t.Parallel()
	f, base := topicLevel.prepare(t)
	topicLevel.makeByHand(f, base)
	topic := f.topic("reportEffectivePolicies: true").WaitReady()
	expectEffective(t, topic, policies.Topic.Supported().Without("properties"), "topic")
}

func TestEveryInheritedPolicyIsReportedAsEffective(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	f.Put(f.orders, "")
	// These are not inherited, or would stop the broker's own use of the namespace.
	inherited := policies.Topic.Supported().Without("properties", "shadowTopics", "maxMessageSize", "replicationClusters", "offloadPolicies", "inactiveTopicPolicies")
	fields := strings.NewReplacer("maxProducers:", "maxProducersPerTopic:", "maxConsumers:", "maxConsumersPerTopic:").Replace(inherited.Spec())
	f.namespace(fields).WaitReady()

	expectEffective(t, f.topic("reportEffectivePolicies: true").WaitReady(), inherited, "namespace")
}

func TestEffectivePolicyFollowsTheNearestLevel(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	const effective = "status.atProvider.effective"
	topic := f.topic("reportEffectivePolicies: true, maxUnAckedMessagesPerConsumer: 10")
	f.Post(f.shop+"/maxUnackedMessagesPerConsumer", "20")
	topic.WaitField(effective, "{maxUnAckedMessagesPerConsumer: {value: 10, source: topic}}")

	topic.Edit("maxUnAckedMessagesPerConsumer: 0")
	topic.WaitField(effective, "{maxUnAckedMessagesPerConsumer: {value: 0, source: topic}}")

	topic.Edit("maxUnAckedMessagesPerConsumer: null")
	topic.WaitField(effective, "{maxUnAckedMessagesPerConsumer: {value: 20, source: namespace}}")

	f.Delete(f.shop + "/maxUnackedMessagesPerConsumer")
	topic.WaitField(effective, "{maxUnAckedMessagesPerConsumer: {value: 50000, source: broker}}")

	topic.Edit("reportEffectivePolicies: false")
	topic.WaitField(effective, "")
}

func TestReportingTheDefaultQuotaLeavesTheNamespaceWithoutOne(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	topic := f.topic("reportEffectivePolicies: true").WaitReady()
	topic.WaitField("status.atProvider.effective.backlogQuotaLimitSize.source", "broker")
	f.Expect("namespaces/"+f.Name+"/shop/backlogQuotaMap", "{destination_storage: null, message_age: null}")
}
