package converge_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// A level is where policies are set: a namespace or a topic.
type level struct {
	kind  string
	rows  []string
	cases []policyCase
	// prepare makes the parent, and returns the admin path of the thing itself.
	prepare func(*testing.T) (f fixture, base string)
	apply   func(f fixture, fields string, spec ...string) *testenv.Object
}

var (
	namespaceLevel = level{
		kind: "Namespace", rows: policy.Namespace.Names(), cases: namespaceCases, apply: fixture.namespace,
		prepare: func(t *testing.T) (fixture, string) {
			f := withTenant(t)
			return f, f.shop
		},
	}
	topicLevel = level{
		kind: "Topic", rows: policy.Topic.Names(), cases: topicCases, apply: fixture.topic,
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

// supported lists the cases that this version of the broker has.
func (l level) supported() []policyCase {
	return slices.DeleteFunc(slices.Clone(l.cases), func(c policyCase) bool { return !c.supported() })
}

// everything declares the usual value of each case.
func everything(cases []policyCase) string {
	const quotaPolicy = ", backlogQuotaRetentionPolicy: producer_exception" // Both quotas have it.
	var fields []string
	for _, c := range cases {
		fields = append(fields, strings.TrimSuffix(c.usual.spec, quotaPolicy))
	}
	return strings.Join(fields, ", ") + quotaPolicy
}

// makeByHand creates the namespace or topic at base with the usual value of every policy.
func (l level) makeByHand(f fixture, base string) {
	f.Put(base, "")
	// Pulsar 3 loses some writes, so go round until none is needed.
	testenv.Eventually(f.t, func() (err error) {
		for _, c := range l.supported() {
			if path, want := c.holding(base, c.usual.wire); !testenv.Matches(f.Do(http.MethodGet, path, "").Body, want) {
				c.setByHand(f.Admin, base, c.usual)
				err = fmt.Errorf("%s does not hold %s", path, want)
			}
		}
		return err
	})
}

func TestEveryPolicyRoundTrips(t *testing.T) {
	onBothLevels(t, func(t *testing.T, l level) {
		var covered []string
		for _, c := range l.cases {
			covered = append(covered, c.row)
			t.Run(c.row, func(t *testing.T) { roundTrip(t, l, c) })
		}
		if diff := cmp.Diff(slices.Sorted(slices.Values(l.rows)), slices.Sorted(slices.Values(covered))); diff != "" {
			t.Errorf("every row needs a case (-rows +cases):\n%s", diff)
		}
		t.Run("all at once", func(t *testing.T) { roundTripTogether(t, l) })
	})
}

// roundTrip sets a policy, changes it, has it drift and be repaired, and un-sets it.
// The broker must agree the moment that the resource is Ready.
func roundTrip(t *testing.T, l level, c policyCase) {
	t.Parallel()
	f, base := l.prepare(t)
	if !c.supported() {
		l.apply(f, c.usual.spec).WaitFor("Ready=False", c.field())
		l.apply(f, "").WaitReady()
		return
	}

	l.apply(f, c.other.spec).WaitReady()
	f.Expect(c.holding(base, c.other.wire))

	o := l.apply(f, c.usual.spec).WaitReady()
	f.Expect(c.holding(base, c.usual.wire))
	o.WaitField("status.atProvider", "{"+c.usual.spec+"}")

	c.setByHand(f.Admin, base, c.other)
	o.WaitEvent(driftEvent, c.field())
	f.WaitFor(c.holding(base, c.usual.wire))

	if c.row == "offloadPolicies" && l.kind == "Namespace" && !testenv.PulsarAtLeast(4) {
		// Pulsar 3 adds a threshold of its own, which no one can tell from one that was set by hand.
		c.unset = "{managedLedgerOffloadDriver: null, s3ManagedLedgerOffloadBucket: null, managedLedgerOffloadThresholdInBytes: -1}"
	}
	l.apply(f, "").WaitReady()
	f.Expect(c.holding(base, c.unset))
	o.WaitField("status.atProvider."+c.field(), "")
}

func roundTripTogether(t *testing.T, l level) {
	t.Parallel()
	f, base := l.prepare(t)
	o := l.apply(f, everything(l.supported())).WaitReady()
	for _, c := range l.supported() {
		f.Expect(c.holding(base, c.usual.wire))
	}
	f.expectAtRest(o)

	l.apply(f, "").WaitReady()
	for _, c := range l.supported() {
		f.Expect(c.holding(base, c.unset))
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

		for _, c := range l.supported() {
			if c.row != "messageTTL" {
				f.Expect(c.holding(base, c.usual.wire))
			}
		}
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
		for _, c := range l.supported() {
			if got := o.Field("status.atProvider"); !testenv.Matches(got, "{"+c.usual.spec+"}") {
				t.Errorf("status shows %s: %s, want %s", c.field(), o.Field("status.atProvider."+c.field()), c.usual.spec)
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
		l.apply(f, everything(l.supported())).WaitReady().Reconcile(1)
		f.expectUntouched()
	})
}
