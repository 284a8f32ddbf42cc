package convert

import (
	"encoding/json"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

func (s *source) namespace() {
	s.prune(namespaceFields)
	spec := read[struct {
		Managed
		Replicated
		api.NamespaceParameters
	}](s)
	p := spec.NamespaceParameters
	s.requireName(p.Name)
	p.ReplicationClusterRefs = spec.clusterRefs()
	s.sharedPolicies(&p.SharedPolicies)
	s.limit("maxProducersPerTopic", &p.MaxProducersPerTopic)
	s.limit("maxConsumersPerTopic", &p.MaxConsumersPerTopic)
	s.offloadThresholds(&p.NamespacePolicies)

	if isUnlimited(p.SubscriptionExpirationTime) {
		s.warn("subscriptionExpirationTime", "left out, since for -1 the operator removed the policy, so that the broker's default applies")
		p.SubscriptionExpirationTime = nil
	}
	s.duration("subscriptionExpirationTime", &p.SubscriptionExpirationTime, policy.Minutes)

	if p.ValidateProducerName != nil {
		s.warn("validateProducerName", "left out, since Pulsar has no such policy")
		p.ValidateProducerName = nil
	}
	if c := p.TopicAutoCreationConfig; c != nil && c.Type == "" {
		s.warn("topicAutoCreationConfig", "the operator could not store it without a type, and the provider will; %s", stopped)
	}
	if p.AntiAffinityGroup != nil {
		quoted, _ := json.Marshal(*p.AntiAffinityGroup) // Strings always encode.
		s.warn("antiAffinityGroup", "the operator stored %s with its quotes; kept, so that the group stays whole", quoted)
		p.AntiAffinityGroup = new(string(quoted))
	}
	s.emitManaged(&api.Namespace{Spec: api.NamespaceSpec{ForProvider: p}}, spec.Managed)
}

func (s *source) offloadThresholds(p *api.NamespacePolicies) {
	if p.OffloadPolicies != nil {
		const why = "the operator wrote offloadPolicies over it"
		drop(s, "offloadThresholdSize", &p.OffloadThresholdSize, why)
		drop(s, "offloadThresholdTime", &p.OffloadThresholdTime, why)
	}
	if isUnlimited(p.OffloadThresholdTime) {
		s.warn("offloadThresholdTime", "the operator stored -1 as 0, which offloads at once; kept")
		p.OffloadThresholdTime = policy.FormatDuration(0, policy.Seconds)
	}
	s.duration("offloadThresholdTime", &p.OffloadThresholdTime, policy.Seconds)
	s.bytes("offloadThresholdSize", &p.OffloadThresholdSize)
}
