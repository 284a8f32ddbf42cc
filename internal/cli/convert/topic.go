package convert

import (
	"cmp"
	"strings"

	"k8s.io/utils/ptr"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

func (s *source) topic() {
	s.prune(topicFields)
	spec := read[struct {
		Managed
		Replicated
		api.TopicParameters
	}](s)
	p := spec.TopicParameters
	s.topicName(&p)
	// The operator's API server fills in 0, also for a partitioned topic that it adopted.
	if ptr.Deref(p.Partitions, 0) == 0 {
		p.Partitions = nil
	}
	p.ReplicationClusterRefs = spec.clusterRefs()
	s.sharedPolicies(&p.SharedPolicies)
	s.limit("maxProducers", &p.MaxProducers)
	s.limit("maxConsumers", &p.MaxConsumers)
	s.delayedDelivery(&p.DelayedDelivery)

	// On a topic the operator sent 0 for an omitted limit of a rate, which means what -1 does.
	for _, r := range []*api.DispatchRate{p.DispatchRate, p.SubscriptionDispatchRate, p.ReplicatorDispatchRate} {
		if r != nil {
			zeroIfOmitted(&r.DispatchThrottlingRateInMsg, &r.DispatchThrottlingRateInByte)
		}
	}
	if r := p.PublishRate; r != nil {
		zeroIfOmitted(&r.PublishThrottlingRateInMsg, &r.PublishThrottlingRateInByte)
	}
	s.emitManaged(&api.Topic{Spec: api.TopicSpec{ForProvider: p}}, spec.Managed)
}

// topicName turns the field persistent into the scheme of the name.
func (s *source) topicName(p *api.TopicParameters) {
	s.requireName(p.Name)
	switch persistent := ptr.Deref(p.Persistent, true); {
	case !pulsar.HasScheme(p.Name) && persistent:
		p.Name = pulsar.Persistent + "://" + p.Name
	case !pulsar.HasScheme(p.Name):
		p.Name = pulsar.NonPersistent + "://" + p.Name
	// true is the operator's default, which its API server fills in beside any name.
	case !persistent && strings.HasPrefix(p.Name, pulsar.Persistent):
		s.warn("persistent", "left out, since the operator went by the scheme of the name")
	}
	p.Persistent = nil
	if _, err := pulsar.ParseTopic(p.Name); err != nil {
		s.fail("name", "%v", err)
	}
}

func (s *source) delayedDelivery(at **api.DelayedDelivery) {
	d := *at
	if d != nil {
		drop(s, "delayedDelivery.maxDeliveryDelayInMillis", &d.MaxDeliveryDelayInMillis, neverHad)
	}
	switch {
	case d == nil:
	case d.Active == nil:
		refuse(s, "delayedDelivery", at, "the operator could not store it without active")
	case d.TickTimeMillis == nil:
		s.warn("delayedDelivery.tickTimeMillis", "the operator stored 0 where it is omitted; kept")
		d.TickTimeMillis = new(int64(0))
	case *d.TickTimeMillis != 0:
		s.warn("delayedDelivery.tickTimeMillis", "the operator stored %d as %d; kept", *d.TickTimeMillis, *d.TickTimeMillis/1000)
		*d.TickTimeMillis /= 1000
	}
}

func zeroIfOmitted(messages **api.Limit, bytes **api.Size) {
	*messages, *bytes = cmp.Or(*messages, new(api.Limit(0))), cmp.Or(*bytes, policy.FormatSize(0, policy.Bytes))
}
