package chaos

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// A field is a part of a spec, and the place on the broker that shows it. Both are formats for one number.
type field struct {
	declared     string
	path, stored string
	// unset is what the broker shows without it.
	unset string
}

func scalar(name, path string) field { return field{name + ": %d", path, "%d", ""} }

var (
	ttl       = field{"messageTTL: %ds", "/messageTTL", "%d", ""}
	retention = field{"retentionTime: %dm", "/retention", "retentionTimeInMinutes: %d", ""}
	rate      = field{"dispatchRate: {dispatchThrottlingRateInMsg: %d}", "/dispatchRate", "dispatchThrottlingRateInMsg: %d", ""}
	quota     = field{"backlogQuotaLimitSize: %d000, backlogQuotaRetentionPolicy: producer_exception", "/backlogQuotaMap", "destination_storage: {limitSize: %d000}", "{}"}

	namespaceFields = []field{ttl, retention, rate, quota, scalar("maxProducersPerTopic", "/maxProducersPerTopic"),
		scalar("maxSubscriptionsPerTopic", "/maxSubscriptionsPerTopic"), {"properties: {team: v%d}", "/properties", "team: v%d", "team: null"}}
	topicFields = []field{ttl, retention, rate, quota, scalar("maxProducers", "/maxProducers"),
		scalar("maxSubscriptionsPerTopic", "/maxSubscriptionsPerTopic")}
)

// A slot is one resource that comes and goes, with what the broker must hold for it.
type slot struct {
	kind, name string
	// identity is the part of forProvider that never changes, and path the admin path that the fields' paths follow.
	identity, path string
	fields         []field
	// exists asks the broker.
	exists func() bool
	// permanent slots are edited but never deleted.
	permanent bool

	object   *testenv.Object
	deleting bool
	// values has a number for each field, or 0 where it is not declared.
	values []int
	// unconsumed counts the messages published to a topic.
	unconsumed int
}

// apply creates or edits the resource, with new values for some fields.
func (s *slot) apply(ns *testenv.Namespace, random *rand.Rand) {
	if s.object == nil {
		s.values = make([]int, len(s.fields))
	}
	spec := []string{s.identity}
	for i, f := range s.fields {
		switch random.IntN(4) {
		case 0:
			s.values[i] = 0
		case 1:
			// Large enough that no limit is reached and no message expires.
			s.values[i] = 100_000 + random.IntN(1000)
		}
		if s.values[i] != 0 {
			spec = append(spec, fmt.Sprintf(f.declared, s.values[i]))
		}
	}
	s.object = ns.Managed(s.kind, s.name, strings.Join(spec, ", "))
}

// verify passes check each place on the broker, and what the last spec puts there.
func (s *slot) verify(check func(path, want string)) {
	for i, f := range s.fields {
		want := f.unset
		if s.values[i] != 0 {
			want = fmt.Sprintf(f.stored, s.values[i])
		}
		check(s.path+f.path, want)
	}
}
