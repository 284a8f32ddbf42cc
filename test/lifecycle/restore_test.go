package lifecycle

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const (
	pause  = `metadata: {annotations: {crossplane.io/paused: "true"}}`
	resume = `metadata: {annotations: {crossplane.io/paused: null}}`
)

// furnishedTopic declares orders with 3 partitions, and gives it a subscription and a grant by hand.
func (s *scene) furnishedTopic() *testenv.Object {
	topic := s.Managed("Topic", "orders", inShop+", partitions: 3", viaProxy).WaitReady()
	s.admin.Put(s.ordersPath+"/subscription/billing", `{"ledgerId":-1,"entryId":-1,"properties":{"team":"a"}}`)
	s.admin.Post(s.ordersPath+"/permissions/app", `["produce"]`)
	return topic
}

func (s *scene) waitFurnished() {
	s.t.Helper()
	for i := range 3 {
		s.admin.WaitFor(fmt.Sprint(s.ordersPath, "-partition-", i, "/stats"), "subscriptions: {billing: {subscriptionProperties: {team: a}}}")
	}
	s.admin.WaitFor(s.ordersPath+"/permissions", "{app: [produce]}")
}

// refuseDelete has a producer connect just before the first delete, so that the broker drops the grants and two
// partitions, and then refuses. then handles that call. The channel is closed when it is over.
func (s *scene) refuseDelete(proxy *testenv.Proxy, then testenv.Fault, afterwards func(*http.Request) testenv.Fault) <-chan struct{} {
	late, done := s.app(), make(chan struct{})
	var sent atomic.Bool
	proxy.Inject(func(r *http.Request) testenv.Fault {
		if r.Method == http.MethodDelete && sent.CompareAndSwap(false, true) {
			return func(w http.ResponseWriter, r *http.Request, broker http.Handler) {
				defer close(done)
				late.Producer(s.orders + "-partition-1")
				then(w, r, broker)
			}
		}
		if sent.Load() && afterwards != nil {
			return afterwards(r)
		}
		return nil
	})
	return done
}

func TestARefusedDeleteIsUndone(t *testing.T) {
	timedOut := func(w http.ResponseWriter, r *http.Request, broker http.Handler) {
		broker.ServeHTTP(httptest.NewRecorder(), r)
		testenv.Page(http.StatusGatewayTimeout)(w, r, broker)
	}
	for name, fault := range map[string]testenv.Fault{"refused": testenv.Delay(0), "no reply": testenv.DropReply, "timed out": timedOut} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			proxy := s.proxy()
			topic := s.furnishedTopic()
			var writes atomic.Int64
			refused := s.refuseDelete(proxy, fault, func(r *http.Request) testenv.Fault {
				if r.Method != http.MethodGet && writes.Add(1) == 1 {
					return testenv.Page(http.StatusServiceUnavailable)
				}
				return nil
			})
			topic.Delete()
			<-refused
			s.waitFurnished()
			waitBlocked(topic, "a producer is connected")
		})
	}
}

func TestARefusedDeleteIsUndoneAfterACrash(t *testing.T) {
	s := newSerialScene(t)
	proxy := s.proxy()
	topic := s.furnishedTopic()
	revoked := s.Managed("Grant", "old", onOrders+", role: old, actions: [produce]", viaProxy).WaitReady()
	killed := s.refuseDelete(proxy, testenv.Then(stack.Provider.Kill), nil)
	topic.Delete()
	<-killed
	s.admin.Expect(s.ordersPath+"/permissions", "{app: null}")
	revoked.Delete()

	stack.Provider.Start(t)
	s.waitFurnished()
	revoked.WaitGone()
	waitBlocked(topic, "a producer is connected")
	s.admin.Expect(s.ordersPath+"/permissions", "{old: null}")
}

func TestASubscriptionThatOnePartitionKeepsIsPutBackOnAll(t *testing.T) {
	s := newScene(t)
	proxy, late := s.proxy(), s.app()
	s.admin.Put(s.ordersPath+"/partitions", "3")
	s.admin.Put(s.ordersPath+"/subscription/billing", `{"ledgerId":-1,"entryId":-1,"properties":{"team":"a"}}`)
	s.admin.Post(s.shopPath+"/retention", forever)
	s.admin.Publish(s.orders, 6)
	s.admin.Post(s.ordersPath+"/subscription/billing/skip_all", "")
	subscription := s.Managed("Subscription", "billing", onOrders, viaProxy, "managementPolicies: [Observe, Delete]").WaitReady()
	var sent atomic.Bool
	proxy.Inject(func(r *http.Request) testenv.Fault {
		if r.Method == http.MethodDelete && strings.Contains(r.URL.Path, "-partition-1/") && !sent.Swap(true) {
			late.Consumer(s.orders+"-partition-1", "billing")
		}
		return nil
	})
	waitBlocked(subscription.Delete(), "a consumer is connected")
	for i := range 3 {
		s.admin.WaitFor(fmt.Sprint(s.ordersPath, "-partition-", i, "/stats"), "subscriptions: {billing: {msgBacklog: 0, subscriptionProperties: {team: a}}}")
	}
}

func TestAPartitionDeletedByHandComesBackWithItsSubscriptions(t *testing.T) {
	s := newScene(t)
	proxy := s.proxy()
	topic := s.furnishedTopic()
	var failed atomic.Bool
	proxy.Inject(func(r *http.Request) testenv.Fault {
		if strings.Contains(r.URL.Path, "/subscription/") && !failed.Swap(true) {
			return testenv.Page(http.StatusServiceUnavailable)
		}
		return nil
	})
	s.admin.Delete(s.ordersPath + "-partition-1")
	s.waitFurnished()
	topic.WaitReady()
	s.expectQuiet(topic)
}

func TestAPartitionThatMayBeCollectedIsLeftMissing(t *testing.T) {
	s := newScene(t)
	const collect = ", partitions: 2, inactiveTopicPolicies: {deleteWhileInactive: true, inactiveTopicDeleteMode: delete_when_no_subscriptions, maxInactiveDurationInSeconds: 3600}"
	topic := s.Managed("Topic", "orders", inShop+collect).WaitReady()
	witness := s.Managed("Topic", "refunds", inShop+", partitions: 2").WaitReady()
	s.admin.Delete(s.ordersPath + "-partition-1")
	s.admin.Delete("persistent/" + s.shop + "/refunds-partition-1")
	witness.WaitEvent("DriftRepaired", "partitions")
	s.expectQuiet(topic)
	if topics := s.admin.Get("persistent/" + s.shop); strings.Contains(topics, "orders-partition-1") {
		t.Errorf("the broker has %s", topics)
	}
}

func TestAnAdoptedTopicComesBackWithItsPartitions(t *testing.T) {
	s := newScene(t)
	proxy := s.proxy()
	s.admin.Put(s.ordersPath+"/partitions", "4")
	topic := s.Managed("Topic", "orders", inShop, viaProxy).WaitReady()
	proxy.Inject(func(r *http.Request) testenv.Fault {
		if r.Method == http.MethodPut {
			return testenv.Page(http.StatusServiceUnavailable)
		}
		return nil
	})
	s.admin.Delete(s.ordersPath + "/partitions")
	topic.WaitFor("Ready=False", "BrokerError")
	topic.Reconcile(2)

	proxy.Heal()
	topic.WaitReady()
	s.admin.Expect(s.ordersPath+"/partitions", "partitions: 4")
	if event := topic.WaitEvent("Recreated", "empty"); event.Type != "Warning" {
		t.Errorf("the event is %s", event.Type)
	}
}

func TestAnAdoptedShadowComesBackAsAShadow(t *testing.T) {
	s := newScene(t)
	s.admin.Put(s.ordersPath, "")
	s.shadowByHand()
	shadow := s.Managed("Topic", "mirror", inShop).WaitReady()
	s.admin.Delete(s.mirrorPath())
	s.admin.WaitFor(s.mirrorPath()+"/retention", forever)
	shadow.WaitReady()
	s.admin.Expect(s.mirrorPath()+"/properties", `{PULSAR.SHADOW_SOURCE: "persistent://`+s.orders+`"}`)
}

func TestAnAdoptedNamespaceAndTenantComeBackAsTheyWere(t *testing.T) {
	s := newScene(t)
	tenantPath, path := "tenants/"+s.Name+"-b", "namespaces/"+s.Name+"-b/wide"
	s.admin.CreateTenant(s.Name+"-b", "ops")
	s.admin.Put(path, `{"bundles": {"numBundles": 7}}`)
	tenant := s.Managed("Tenant", "b", "name: $NS-b").WaitReady()
	namespace := s.Managed("Namespace", "wide", "tenant: $NS-b").WaitReady()

	namespace.Patch(pause).WaitFor("Synced=False", "ReconcilePaused")
	s.admin.Delete(path)
	s.admin.Delete(tenantPath)
	tenant.WaitEvent("DriftRepaired")
	namespace.Patch(resume).WaitEvent("DriftRepaired")
	s.admin.Expect(tenantPath, "adminRoles: [ops]")
	s.admin.Expect(path, "bundles: {numBundles: 7}")
}
