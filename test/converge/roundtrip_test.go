package converge_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/test/policies"
)

// A level is where policies are set: a namespace or a topic.
type level struct {
	kind  string
	rows  []string
	cases policies.Cases
	// prepare makes the parent, and returns the admin path of the thing itself.
	prepare func(*testing.T) (f fixture, base string)
	apply   func(f fixture, fields string, spec ...string) *testenv.Object
}

var (
	namespaceLevel = level{
		kind: "Namespace", rows: policy.Namespace.Names(), cases: policies.Namespace, apply: fixture.namespace,
		prepare: func(t *testing.T) (fixture, string) {
			f := withTenant(t)
			return f, f.shop
		},
	}
	topicLevel = level{
		kind: "Topic", rows: policy.Topic.Names(), cases: policies.Topic, apply: fixture.topic,
		prepare: func(t *testing.T) (fixture, string) {
			f := withNamespace(t)
			// Otherwise the provider protects the topic with a policy of its own.
			f.Post(f.shop+"/inactiveTopicPolicies", `{"deleteWhileInactive": false}`)
			return f, f.orders
		},
	}
)

func onBothLevels(t *testing.T, test func(*testing.T, level)) {
	t.Parallel()
	for _, l := range []level{namespaceLevel, topicLevel} {
		t.Run(l.kind, func(t *testing.T) {
			t.Parallel()
			test(t, l)
		})
	}
}

// makeByHand creates the namespace or topic at base with the usual value of every policy.
func (l level) makeByHand(f fixture, base string) {
	f.Put(base, "")
	l.cases.Supported().SetByHand(f.t, f.Admin, base)
}

// shadowTopics is written only with shadows of that very topic, so test/lifecycle has its round trip.
const shadowTopics = "shadowTopics"

func TestEveryPolicyRoundTrips(t *testing.T) {
	onBothLevels(t, func(t *testing.T, l level) {
		var covered []string
		for _, c := range l.cases {
			covered = append(covered, c.Row)
			if c.Row != shadowTopics {
				t.Run(c.Row, func(t *testing.T) { roundTrip(t, l, c) })
			}
		}
		if diff := cmp.Diff(slices.Sorted(slices.Values(l.rows)), slices.Sorted(slices.Values(covered))); diff != "" {
			t.Errorf("every row needs a case (-rows +cases):\n%s", diff)
		}
		t.Run("all at once", func(t *testing.T) { roundTripTogether(t, l) })
	})
}

// roundTrip sets a policy, changes it, has it drift and be repaired, and un-sets it.
// The broker must agree the moment that the resource is Ready.
func roundTrip(t *testing.T, l level, c policies.Case) {
	t.Parallel()
	f, base := l.prepare(t)
	if !c.Supported() {
		l.apply(f, c.Usual.Spec).WaitFor("Ready=False", c.Field())
		l.apply(f, "").WaitReady()
		return
	}

	l.apply(f, c.Other.Spec).WaitReady()
	f.Expect(c.Holding(base, c.Other.Wire))

	o := l.apply(f, c.Usual.Spec).WaitReady()
	f.Expect(c.Holding(base, c.Usual.Wire))
	o.WaitField("status.atProvider", "{"+c.Usual.Spec+"}")

	c.SetByHand(f.Admin, base, c.Other)
	o.WaitEvent(driftEvent, c.Field())
	f.WaitFor(c.Holding(base, c.Usual.Wire))

	if c.Row == "offloadPolicies" && l.kind == "Namespace" && !testenv.PulsarAtLeast(4) {
		// Pulsar 3 adds a threshold of its own, which no one can tell from one that was set by hand.
		c.Unset = "{managedLedgerOffloadDriver: null, s3ManagedLedgerOffloadBucket: null, managedLedgerOffloadThresholdInBytes: -1}"
	}
	l.apply(f, "").WaitReady()
	f.Expect(c.Holding(base, c.Unset))
	o.WaitField("status.atProvider."+c.Field(), "")
}

func roundTripTogether(t *testing.T, l level) {
	t.Parallel()
	f, base := l.prepare(t)
	l.cases = l.cases.Without(shadowTopics)
	o := l.apply(f, l.cases.Supported().Spec()).WaitReady()
	l.cases.Supported().Expect(f.Admin, base)
	f.expectAtRest(o)

	l.apply(f, "").WaitReady()
	for _, c := range l.cases.Supported() {
		f.Expect(c.Holding(base, c.Unset))
	}
}

func TestUndeclaredPoliciesAreNeverTouched(t *testing.T) {
	onBothLevels(t, func(t *testing.T, l level) {
		f, base := l.prepare(t)
		l.makeByHand(f, base)

		l.apply(f, "messageTTL: 1h").WaitReady().WaitEvent(adoptionEvent)
		f.Expect(base+"/messageTTL", "3600")
		l.apply(f, "").WaitReady()
		f.Expect(base+"/messageTTL", "")

		l.cases.Supported().Without("messageTTL").Expect(f.Admin, base)
		if writes := f.Writes(f.Name); len(writes) != 2 {
			t.Errorf("setting and removing the TTL took %v", writes)
		}
	})
}

func TestObserverShowsEveryPolicyAndWritesNothing(t *testing.T) {
	onBothLevels(t, func(t *testing.T, l level) {
		f, base := l.prepare(t)
		l.makeByHand(f, base)

		o := l.apply(f, "", "managementPolicies: [Observe]").WaitReady()
		for _, c := range l.cases.Supported() {
			if got := o.Field("status.atProvider"); !testenv.Matches(got, "{"+c.Usual.Spec+"}") {
				t.Errorf("status shows %s: %s, want %s", c.Field(), o.Field("status.atProvider."+c.Field()), c.Usual.Spec)
			}
		}
		o.Delete().WaitGone()
		f.expectUntouched()
	})
}

func TestAdoptingWhatAlreadyAgreesWritesNothing(t *testing.T) {
	onBothLevels(t, func(t *testing.T, l level) {
		f, base := l.prepare(t)
		l.makeByHand(f, base)
		l.apply(f, l.cases.Supported().Spec()).WaitReady().Reconcile(1)
		f.expectUntouched()
	})
}
