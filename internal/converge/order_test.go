package converge

import (
	"fmt"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clocktest "k8s.io/utils/clock/testing"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

const delay = 5 * time.Second

func party(name string) Party {
	parsed, err := pulsar.ParseTopic(name)
	if err != nil {
		parsed, _ = pulsar.ParseNamespace(name)
	}
	return Party{Key: name, Place: Place{"east", parsed}, Resource: &v1alpha1.Topic{ObjectMeta: metav1.ObjectMeta{UID: "1", Generation: 1}}}
}

func agreed(p Party) Party {
	p.Resource.ManagedStatus().ObservedGeneration = p.Resource.GetGeneration()
	return p
}

func changeOf(row string) Change {
	return Change{Policy: &policy.Change{Row: policy.Namespace.Row(row), Wanted: "1"}}
}

func newOrder() (*Order, *clocktest.FakeClock) {
	c := clocktest.NewFakeClock(time.Unix(1e9, 0))
	return &Order{Delay: delay, Clock: c}, c
}

func TestARiskyChangeWaitsUntilRelatedEditsHaveStopped(t *testing.T) {
	o, clock := newOrder()
	namespace := party("acme/shop")
	expect := func(want time.Duration) {
		t.Helper()
		if got := o.Turn(namespace, StageNamespace, changeOf("messageTTL"), nil).Delay; got != want {
			t.Fatalf("the delay is %s, want %s", got, want)
		}
	}
	expect(delay)
	clock.Step(3 * time.Second)
	o.Edited(party("acme/bank/orders"))
	expect(2 * time.Second)

	topic := party("acme/shop/orders")
	o.Edited(topic)
	o.Report(topic, clock.Now(), nil, false)
	expect(delay)
	clock.Step(delay)
	o.Edited(topic) // A retry is no edit.
	expect(0)

	namespace.Resource.SetGeneration(2)
	expect(delay)
	for i := range maxDelays {
		clock.Step(delay)
		o.Edited(party(fmt.Sprint("acme/shop/t", i)))
	}
	expect(0)
}

func TestARiskyChangeWaitsForEarlierStagesOnly(t *testing.T) {
	for _, c := range []struct {
		remaining Remaining
		stage     Stage
		waits     bool
	}{
		{nil, StageNamespace, false},
		{AllRemaining, StageOverride, true},
		{Remaining{"retention": StageLoosen}, StageOverride, true},
		{Remaining{"messageTTL": StageOverride}, StageNamespace, true},
		{Remaining{"messageTTL": StageNamespace}, StageInherit, true},
		{Remaining{"retention": StageOverride}, StageNamespace, false},
		{Remaining{"retention": StageInherit, partlyLoosens: StageInherit}, StageOverride, true},
		// Were these to wait, a namespace and its topic could wait for each other.
		{Remaining{"messageTTL": StageNamespace}, StageOverride, false},
		{Remaining{"messageTTL": StageInherit}, StageNamespace, false},
	} {
		o, clock := newOrder()
		other := party("acme/shop/orders")
		o.Report(other, clock.Now(), c.remaining, false)
		if waits := o.Turn(party("acme/shop"), c.stage, changeOf("messageTTL"), []Party{other}).WaitsFor != nil; waits != c.waits {
			t.Errorf("at stage %d, with %v remaining, it waits: %t", c.stage, c.remaining, waits)
		}
	}
}

func TestTheSameProgressIsNewsOnlyOnce(t *testing.T) {
	o, clock := newOrder()
	topic, held := party("acme/shop/orders"), Remaining{"messageTTL": StageOverride}
	if !o.Report(topic, clock.Now(), held, false) || o.Report(topic, clock.Now(), held, false) || !o.Report(topic, clock.Now(), nil, false) {
		t.Error("want news, none, and news")
	}
}

func TestAnEditThatWasNeverReconciledGoesFirst(t *testing.T) {
	o, clock := newOrder()
	edited := party("acme/shop/orders")
	o.Report(edited, clock.Now(), nil, false)
	edited.Resource.SetGeneration(2)
	related := []Party{agreed(party("acme/shop/a")), edited}
	if got := o.Turn(party("acme/shop"), StageNamespace, changeOf("messageTTL"), related); got.WaitsFor != edited.Resource || got.Nudge != nil {
		t.Errorf("got %+v", got)
	}
}

func TestTopicsAreToldBeforeTheirNamespaceDeletesIdleOnes(t *testing.T) {
	o, clock := newOrder()
	namespace, topic := party("acme/shop"), agreed(party("acme/shop/orders"))
	turn := func() Turn { return o.Turn(namespace, StageNamespace, changeOf(policy.InactiveRow), []Party{topic}) }
	earlier := clock.Now()
	clock.Step(time.Second)
	if got := turn(); got.WaitsFor == nil || len(got.Nudge) != 1 || o.Upcoming(namespace.Place)[policy.InactiveRow] != "1" {
		t.Fatalf("got %+v", got)
	}
	if o.Report(topic, earlier, nil, true); turn().WaitsFor == nil {
		t.Error("a reconcile that began before the announcement counts")
	}
	if o.Report(topic, clock.Now(), Remaining{policy.InactiveRow: StageLoosen}, false); turn().WaitsFor == nil {
		t.Error("a topic whose protection failed counts")
	}
	if o.Report(topic, clock.Now(), nil, true); turn().WaitsFor != nil {
		t.Error("a protected topic does not count")
	}

	o.Report(agreed(namespace), clock.Now(), nil, true)
	o.Report(topic, clock.Now(), nil, true)
	if len(o.upcoming)+len(o.progress) > 0 {
		t.Errorf("at rest it remembers %v and %v", o.upcoming, o.progress)
	}
}

func TestAChangeThatDoesNotLastIsGivenUpForAnHour(t *testing.T) {
	var attempts Attempts
	now, writes := time.Unix(1e9, 0), 0
	try := func(generation int64) error {
		attempts.begin(generation, now)
		return attempts.try(Change{Field: "maxProducers"}, func() error { writes++; return nil })
	}
	for range 10 {
		_ = try(1)
	}
	if err := try(1); writes != maxAttempts || reason.Of(err) != v1alpha1.ReasonNotStored {
		t.Errorf("%d writes, then %v", writes, err)
	}
	if now = now.Add(forgetAfter + time.Second); try(1) != nil {
		t.Error("it is not tried again later")
	}
}
