package convert

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// The fields of the operator's specs. Its API server dropped any other, even one that the provider has.
const (
	sharedFields = `name connectionRef lifecyclePolicy geoReplicationRefs replicationClusters properties
		messageTTL retentionTime retentionSize compactionThreshold inactiveTopicPolicies
		backlogQuotaLimitSize backlogQuotaLimitTime backlogQuotaRetentionPolicy backlogQuotaType
		dispatchRate subscriptionDispatchRate replicatorDispatchRate publishRate subscribeRate maxConsumersPerSubscription
		deduplication persistencePolicies offloadPolicies schemaCompatibilityStrategy schemaValidationEnforced `
	namespaceFields = sharedFields + `bundles maxProducersPerTopic maxConsumersPerTopic subscriptionExpirationTime
		offloadThresholdSize offloadThresholdTime antiAffinityGroup bookieAffinityGroup topicAutoCreationConfig
		encryptionRequired subscriptionAuthMode validateProducerName isAllowAutoUpdateSchema schemaAutoUpdateCompatibilityStrategy`
	topicFields = sharedFields + `persistent partitions schemaInfo maxProducers maxConsumers maxSubscriptionsPerTopic maxMessageSize
		maxUnAckedMessagesPerConsumer maxUnAckedMessagesPerSubscription deduplicationSnapshotInterval
		delayedDelivery autoSubscriptionCreation`
)

const neverHad = "the operator has no such field, and never stored it"

// prune removes every field of the spec that is not listed in fields.
func (s *source) prune(fields string) {
	spec, _, err := decodeSpec[map[string]json.RawMessage](s.Document)
	if err != nil {
		return // read reports it.
	}
	known := strings.Fields(fields)
	for _, field := range slices.Sorted(maps.Keys(spec)) {
		if !slices.Contains(known, field) {
			s.warn(field, "left out, since %s", neverHad)
			delete(spec, field)
		}
	}
	s.JSON, _ = json.Marshal(map[string]map[string]json.RawMessage{"spec": spec}) // It has just been decoded.
}
