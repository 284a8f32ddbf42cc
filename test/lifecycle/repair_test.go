package lifecycle

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// retainedOrders creates the topic orders, which keeps acknowledged messages.
func (s *scene) retainedOrders() {
	s.t.Helper()
	s.admin.Post(s.shopPath+"/retention", `{"retentionTimeInMinutes":-1,"retentionSizeInMB":-1}`)
	s.admin.Put(s.ordersPath, "")
}

// expectBacklog waits for the backlog of the subscription billing on orders.
func (s *scene) expectBacklog(n int) {
	s.t.Helper()
	s.admin.WaitFor(s.ordersPath+"/subscriptions", "[billing]")
	s.admin.Expect(s.ordersPath+"/stats", fmt.Sprintf("subscriptions: {billing: {msgBacklog: %d}}", n))
}

// onWrites gives a fault to the calls that ask for a change.
func onWrites(fault testenv.Fault) func(*http.Request) testenv.Fault {
	return func(r *http.Request) testenv.Fault {
		if r.Method == http.MethodGet {
			return nil
		}
		return fault
	}
}

func TestASubscriptionDeletedByHandComesBackAtTheEarliestMessage(t *testing.T) {
	s := newScene(t)
	s.retainedOrders()
	proxy := s.proxy()
	subscription := s.Managed("Subscription", "billing", onOrders, viaProxy).WaitReady()
	s.admin.Publish(s.orders, 25)

	// The repair fails at first, and the spec is edited meanwhile.
	proxy.Inject(onWrites(testenv.Page(http.StatusServiceUnavailable)))
	s.admin.Delete(s.ordersPath + "/subscription/billing")
	subscription.WaitFor("Ready=False", "BrokerError")
	subscription.Edit("properties: {team: a}").WaitFor("Ready=False", "BrokerError")
	proxy.Heal()
	subscription.WaitReady()
	s.expectBacklog(25)
}

func TestASubscriptionRestoredWithoutStatusComesBackAtTheEarliestMessage(t *testing.T) {
	s := newScene(t)
	s.retainedOrders()
	subscription := s.Managed("Subscription", "billing", onOrders, neverDelete).WaitReady()
	annotations := subscription.Field("metadata.annotations")
	subscription.Delete().WaitGone()
	s.admin.Publish(s.orders, 25)
	s.admin.Delete(s.ordersPath + "/subscription/billing")

	backup := strings.Replace(testenv.Manifest("Subscription", "billing", onOrders), "metadata: {", "metadata: {annotations: "+annotations+", ", 1)
	s.Apply(backup).WaitReady()
	s.expectBacklog(25)
}

// This test is not parallel, since all share the provider.
func TestARestartTellsARepairFromAFirstCreation(t *testing.T) {
	old, fresh := newSerialScene(t), newSerialScene(t)
	old.retainedOrders()
	repaired := old.Managed("Subscription", "billing", onOrders).WaitReady()
	old.admin.Publish(old.orders, 25)

	fresh.retainedOrders()
	fresh.admin.Publish(fresh.orders, 25)
	proxy, killed := fresh.proxy(), make(chan struct{})
	proxy.Inject(onWrites(func(w http.ResponseWriter, r *http.Request, broker http.Handler) {
		proxy.Heal()
		stack.Provider.Kill()
		close(killed)
		testenv.HangUp(w, r, broker)
	}))
	created := fresh.Managed("Subscription", "billing", onOrders, viaProxy)
	<-killed
	old.admin.Delete(old.ordersPath + "/subscription/billing")
	stack.Provider.Start(t)

	repaired.Reconcile(1).WaitReady()
	old.expectBacklog(25)
	created.WaitReady()
	fresh.expectBacklog(0)
}

func TestAFirstCreationThatFailedStillHonoursPosition(t *testing.T) {
	s := newScene(t)
	s.retainedOrders()
	s.admin.Publish(s.orders, 25)
	proxy := s.proxy()
	proxy.Inject(onWrites(testenv.Page(http.StatusServiceUnavailable)))
	subscription := s.Managed("Subscription", "billing", onOrders+", position: Latest", viaProxy)
	subscription.Reconcile(2).WaitFor("Ready=False", "BrokerError")
	proxy.Heal()
	subscription.WaitReady()
	s.expectBacklog(0)
}

func TestAReplicatedSubscriptionStaysSoOverAnUnload(t *testing.T) {
	s := newScene(t)
	s.admin.Put(s.ordersPath+"/partitions", "2")
	proxy := s.proxy()
	subscription := s.Managed("Subscription", "billing", onOrders+", replicated: true", viaProxy).WaitReady()
	expectToLast := func() {
		t.Helper()
		// A repair of the flag would hide its loss.
		proxy.Inject(onWrites(testenv.Page(http.StatusServiceUnavailable)))
		s.admin.Put(s.ordersPath+"/unload", "")
		for i := range 2 {
			s.admin.Expect(fmt.Sprintf("%s-partition-%d/stats", s.ordersPath, i), "subscriptions: {billing: {replicated: true}}")
		}
		proxy.Heal()
	}
	expectToLast()

	for _, from := range []string{s.ordersPath + "-partition-1", s.ordersPath} {
		subscription.Reconcile(1).WaitReady()
		s.admin.Delete(from + "/subscription/billing")
		subscription.Reconcile(1).WaitReady()
		expectToLast()
	}
}

func TestARepairedPartitionGetsTheUndeclaredSettingsOfTheOthers(t *testing.T) {
	s := newScene(t)
	s.admin.Put(s.ordersPath+"/partitions", "2")
	s.admin.Put(s.ordersPath+"/subscription/billing", `{"ledgerId":-1,"entryId":-1,"properties":{"byHand":"x"}}`)
	s.admin.Post(s.ordersPath+"/subscription/billing/replicatedSubscriptionStatus", "true")
	subscription := s.Managed("Subscription", "billing", onOrders+", properties: {team: a}").WaitReady()

	s.admin.Delete(s.ordersPath + "-partition-1/subscription/billing")
	subscription.Reconcile(1).WaitReady()
	s.admin.Expect(s.ordersPath+"-partition-1/stats", "subscriptions: {billing: {replicated: true, subscriptionProperties: {byHand: x, team: a}}}")
}

func TestAnAdoptedReplicatedSubscriptionStaysSoOverAnUnload(t *testing.T) {
	s := newScene(t)
	s.admin.Put(s.ordersPath, "")
	// The broker shows this flag, and has not stored it.
	s.admin.Put(s.ordersPath+"/subscription/a%2520b?replicated=true", "")
	proxy := s.proxy()
	s.expectQuiet(s.Managed("Subscription", "billing", onOrders+", name: a b, replicated: true", viaProxy).WaitReady())

	proxy.Inject(onWrites(testenv.Page(http.StatusServiceUnavailable)))
	s.admin.Put(s.ordersPath+"/unload", "")
	s.admin.Expect(s.ordersPath+"/stats", "subscriptions: {a b: {replicated: true}}")
}
