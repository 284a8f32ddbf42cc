package teams

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// waitDecided waits until each resource is Ready or OverLimit, and the given number are Ready.
func waitDecided(t *testing.T, resources []*testenv.Object, want int) (ready, waiting []*testenv.Object) {
	t.Helper()
	testenv.Eventually(t, func() error {
		ready, waiting = nil, nil
		for _, o := range resources {
			switch c := o.Condition("Ready"); {
			case c.ObservedGeneration != o.Get().GetGeneration():
				return fmt.Errorf("%s has not been reconciled", o)
			case c.Status == "True":
				ready = append(ready, o)
			case c.Reason == "OverLimit":
				waiting = append(waiting, o)
			default:
				return fmt.Errorf("%s is %s: %s", o, c.Reason, c.Message)
			}
		}
		if len(ready) != want {
			return fmt.Errorf("%v are Ready, want %d", ready, want)
		}
		return nil
	})
	return ready, waiting
}

// expectPartitions counts the partitions that the broker has for the team. A topic that is not partitioned is one.
func (m *team) expectPartitions(want int) {
	m.company.t.Helper()
	var listed []string
	m.company.admin.Decode("persistent/"+m.space, &listed)
	if listed = slices.DeleteFunc(listed, func(name string) bool { return strings.Contains(name, "/__") }); len(listed) != want {
		m.company.t.Errorf("the broker has %q, want %d", listed, want)
	}
}

func (m *team) burst(prefix string, n int, forProvider string) (topics []*testenv.Object) {
	for i := range n {
		topics = append(topics, m.topic(fmt.Sprint(prefix, i), forProvider))
	}
	return topics
}

func TestTotalsHoldUnderABurstAndAreFreedByADeletion(t *testing.T) {
	c := newCompany(t, "kinds: []")
	m, other := c.newTeam(), c.newTeam()
	topics := m.burst("t", 8, "partitions: 1")
	// All of them are woken at once.
	c.allow("limits: {total: {topics: 3, partitions: 5}}")
	ready, waiting := waitDecided(t, topics, 3)
	m.expectPartitions(3)
	waitOverLimit(waiting[0], "total of 3", "allow[0].limits.total.topics")
	other.topic("orders", "").WaitReady()

	for _, o := range ready {
		o.Edit("partitions: 3")
	}
	grown, _ := waitDecided(t, ready, 1)
	m.expectPartitions(5)
	if reserved := grown[0].Field("status.reservedPartitions"); reserved != "" {
		t.Errorf("%s partitions are still reserved", reserved)
	}

	for _, o := range ready {
		if o != grown[0] {
			o.Edit("partitions: 1").WaitReady()
		}
	}
	grown[0].Delete().WaitGone()
	waitDecided(t, waiting, 1)
	m.expectPartitions(3)
}

func TestAnAdoptedOrRenamedTopicCountsInTheTotals(t *testing.T) {
	c := newCompany(t, "limits: {total: {topics: 1}}")
	m := c.newTeam()
	c.admin.Put(m.limitPath("orders"), "")
	orders := m.topic("orders", "").WaitReady()
	next := m.topic("next", "")
	waitOverLimit(next, "total.topics")

	// The successor is paused, so it has not seen the topic when its predecessor leaves.
	renamed := m.topic("renamed", "name: orders")
	renamed.WaitFor("Ready=False", "Conflict")
	renamed.Patch(`metadata: {annotations: {crossplane.io/paused: "true"}}`).WaitFor("Synced=False", "ReconcilePaused")
	orders.Delete().WaitGone()
	waitOverLimit(next.Reconcile(1), "total.topics")
	renamed.Patch(`metadata: {annotations: {crossplane.io/paused: null}}`).WaitReady()
	m.expectPartitions(1)
}

func TestTotalsHoldWhenTheProviderIsKilledInABurst(t *testing.T) {
	c := newSerialCompany(t, "kinds: []")
	m, proxy := c.newTeam(), testenv.StartProxy(t, stack.Pulsar)
	// The broker creates the topics, and the provider never hears of it.
	var created atomic.Int32
	proxy.Inject(func(r *http.Request) testenv.Fault {
		if r.Method != http.MethodPut {
			return nil
		}
		return testenv.Then(func() { created.Add(1); <-r.Context().Done() })
	})
	c.allow("kinds: []").Patch("spec: {webServiceURL: '" + proxy.URL + "', allow: [{limits: {total: {topics: 2}}}]}")
	first := m.burst("first", 4, "")
	testenv.Eventually(t, func() error {
		if n := created.Load(); n < 2 {
			return fmt.Errorf("%d topics were created", n)
		}
		return nil
	})
	stack.Provider.Kill()
	proxy.Heal()

	// These get to count before the first have looked at the broker again.
	for _, o := range first {
		o.Patch(`metadata: {annotations: {crossplane.io/paused: "true"}}`)
	}
	second := m.burst("second", 2, "")
	stack.Provider.Start(t)
	waitDecided(t, second, 0)
	for _, o := range first {
		o.Patch(`metadata: {annotations: {crossplane.io/paused: null}}`)
	}
	waitDecided(t, append(first, second...), 2)
	m.expectPartitions(2)
}
