package lifecycle

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const (
	shadowOfOrders = `properties: {PULSAR.SHADOW_SOURCE: "persistent://$NS/shop/orders"}`
	listsMirror    = `shadowTopics: ["persistent://$NS/shop/mirror"]`
)

func (s *scene) mirrorPath() string { return "persistent/" + s.shop + "/mirror" }

// shadowByHand makes mirror a shadow of the non-partitioned topic orders.
func (s *scene) shadowByHand() {
	s.admin.Put(s.mirrorPath(), `{"PULSAR.SHADOW_SOURCE": "persistent://`+s.orders+`"}`)
	s.admin.Post(s.mirrorPath()+"/retention", forever)
}

// waitFed waits until the broker replicates orders to its shadow.
func (s *scene) waitFed() {
	s.t.Helper()
	s.admin.WaitFor(s.ordersPath+"/internalStats", `cursors: {"pulsar.repl-`+url.QueryEscape("persistent://"+s.shop+"/mirror")+`": {state: Open}}`)
}

// expectReadable reads a topic from storage, past the broker's cache.
func (s *scene) expectReadable(name string, messages int) {
	s.t.Helper()
	s.admin.Put("persistent/"+s.shop+"/"+name+"/unload", "")
	s.app().ExpectStored(s.shop+"/"+name, messages)
}

// expectNoDelete checks that the provider has sent no delete for the topic orders.
func (s *scene) expectNoDelete() {
	s.t.Helper()
	for _, write := range s.admin.Writes(s.orders) {
		if path := "/admin/v2/" + s.ordersPath; write.Method == http.MethodDelete && (write.Path == path || write.Path == path+"/partitions") {
			s.t.Errorf("the provider sent %v", write)
		}
	}
}

func TestDeletingAShadowTakesNothingFromItsSource(t *testing.T) {
	for _, guard := range []string{"Messages", "Clients", "None"} {
		t.Run(guard, func(t *testing.T) {
			s := newScene(t)
			s.admin.Put(s.ordersPath, "")
			s.admin.Put(s.ordersPath+"/subscription/billing", "")
			s.admin.Publish(s.orders, 5)
			s.shadowByHand()
			shadow := s.Managed("Topic", "mirror", inShop+", deletionGuard: "+guard).WaitReady()

			waitBlocked(shadow.Delete(), "shadow of persistent://"+s.orders, "backlog")
			s.expectReadable("orders", 5)

			s.app().Drain(s.orders, "billing", 5)
			shadow.WaitGone()
			s.expectTopic("mirror", false)
			// The source must not be left writing to a ledger that went with the shadow.
			s.admin.Publish(s.orders, 3)
			s.expectReadable("orders", 3)
		})
	}
}

func TestDeletingAPartitionedShadowTakesNothingFromItsSource(t *testing.T) {
	s := newScene(t)
	s.admin.Put(s.ordersPath+"/partitions", "2")
	s.admin.Put(s.ordersPath+"/subscription/billing", "")
	s.admin.Publish(s.orders, 6)
	shadow := s.Managed("Topic", "mirror", inShop+", partitions: 2, deletionGuard: None, "+shadowOfOrders).WaitReady()
	// A shadow that is not listed sees only closed ledgers whole.
	s.admin.Put(s.ordersPath+"/unload", "")
	s.expectReadable("mirror", 6)

	waitBlocked(shadow.Delete(), "shadow of persistent://"+s.orders)
	s.expectReadable("orders", 6)

	s.app().Drain(s.orders, "billing", 6)
	shadow.WaitGone()
	s.admin.Publish(s.orders, 4)
	s.expectReadable("orders", 4)
}

func TestADeclaredShadowServesItsSourceAndNeverTrimsIt(t *testing.T) {
	s := newScene(t)
	shadow := s.Managed("Topic", "mirror", inShop+", "+shadowOfOrders)
	shadow.WaitFor("Ready=False", "ParentMissing", s.orders)
	s.admin.Put(s.ordersPath, "")
	s.admin.Put(s.ordersPath+"/subscription/billing", "")
	s.admin.Publish(s.orders, 2)
	shadow.WaitReady()
	s.admin.Put(s.ordersPath+"/unload", "")
	s.expectReadable("mirror", 2)

	s.admin.Publish(s.orders, 3)
	s.admin.Put(s.mirrorPath()+"/unload", "")
	s.admin.Post(s.mirrorPath()+"/trim", "")
	s.expectReadable("orders", 5)

	shadow.Edit("retentionTime: 1m").WaitFor("Ready=False", "InvalidSpec", "source")
	s.admin.Expect(s.mirrorPath()+"/retention", forever)

	const idle = "inactiveTopicPolicies: {deleteWhileInactive: true, inactiveTopicDeleteMode: delete_when_no_subscriptions, maxInactiveDurationInSeconds: 1}"
	shadow.Edit("retentionTime: null, "+idle).WaitFor("Ready=False", "InvalidSpec", "deleteWhileInactive must be false")
	s.admin.Expect(s.mirrorPath()+"/inactiveTopicPolicies", "{deleteWhileInactive: false}")
}

func TestShadowTopicsListsOnlyShadowsOfThatTopic(t *testing.T) {
	s := newScene(t)
	source := s.Managed("Topic", "orders", inShop).WaitReady()
	s.admin.Put(s.mirrorPath(), "")
	source.Edit(listsMirror).WaitFor("Ready=False", "Refused", "is not a shadow of")
	s.admin.Expect(s.ordersPath+"/shadowTopics", "")

	s.admin.Delete(s.mirrorPath())
	s.shadowByHand()
	source.WaitReady()
	listed := `["persistent://` + s.shop + `/mirror"]`
	s.admin.Expect(s.ordersPath+"/shadowTopics", listed)
	s.Managed("Topic", "refunds", inShop+", "+listsMirror).WaitFor("Ready=False", "Refused", "is not a shadow of")

	s.admin.Delete(s.ordersPath + "/shadowTopics")
	source.WaitEvent("DriftRepaired", "shadowTopics")
	s.admin.Expect(s.ordersPath+"/shadowTopics", listed)
	source.Edit("shadowTopics: null").WaitReady()
	s.admin.Expect(s.ordersPath+"/shadowTopics", "")
}

func TestATopicNeverStartsOrStopsBeingAShadow(t *testing.T) {
	s := newScene(t)
	s.admin.Put(s.ordersPath, "")
	plain := s.Managed("Topic", "refunds", inShop).WaitReady()
	plain.Edit(shadowOfOrders).WaitFor("Ready=False", "Refused", "PULSAR.SHADOW_SOURCE")
	s.admin.Expect("persistent/"+s.shop+"/refunds/properties", "{PULSAR.SHADOW_SOURCE: null}")
	plain.Edit("properties: null").WaitReady()

	shadow := s.Managed("Topic", "mirror", inShop+", "+shadowOfOrders).WaitReady()
	stays := `{PULSAR.SHADOW_SOURCE: "persistent://` + s.orders + `"}`
	shadow.Edit(`properties: {PULSAR.SHADOW_SOURCE: "persistent://$NS/shop/refunds"}`).WaitFor("Ready=False", "Refused", "PULSAR.SHADOW_SOURCE")
	s.admin.Expect(s.mirrorPath()+"/properties", stays)
	shadow.Edit("properties: null").WaitReady()
	s.admin.Expect(s.mirrorPath()+"/properties", stays)
	s.admin.Expect(s.mirrorPath()+"/retention", forever)

	const idle = "inactiveTopicPolicies: {deleteWhileInactive: true, inactiveTopicDeleteMode: delete_when_no_subscriptions, maxInactiveDurationInSeconds: 1}"
	shadow.Edit("retentionTime: null, "+idle).WaitFor("Ready=False", "InvalidSpec", "deleteWhileInactive must be false")
	s.admin.Expect(s.mirrorPath()+"/inactiveTopicPolicies", "{deleteWhileInactive: false}")
}

func TestNoDeleteIsSentForATopicThatListsShadows(t *testing.T) {
	s := newScene(t)
	source := s.Managed("Topic", "orders", inShop+", partitions: 2").WaitReady()
	s.Managed("Topic", "mirror", inShop+", partitions: 2, "+shadowOfOrders).WaitReady()
	s.admin.Post(s.ordersPath+"/permissions/app", `["produce"]`)
	source.Edit(listsMirror).WaitReady()

	waitBlocked(source.Delete(), "shadowTopics")
	s.admin.Expect(s.ordersPath+"/permissions", "{app: [produce]}")
	s.expectNoDelete()
}

func TestATopicGoesOnceItsShadowTopicsAreRemoved(t *testing.T) {
	s := newScene(t)
	source := s.Managed("Topic", "orders", inShop).WaitReady()
	s.shadowByHand()
	source.Edit(listsMirror).WaitReady()
	s.waitFed()

	source.Edit("shadowTopics: null").WaitReady().Delete().WaitGone()
	s.expectTopic("orders", false)

	s.Managed("Topic", "mirror", inShop).WaitReady().Delete().WaitGone()
	s.expectTopic("mirror", false)
}

func TestBacklogOnAShadowHoldsItsSourceUnderEveryGuard(t *testing.T) {
	s := newScene(t)
	source := s.Managed("Topic", "orders", inShop+", deletionGuard: None").WaitReady()
	s.shadowByHand()
	s.admin.Put(s.mirrorPath()+"/subscription/audit", "")
	source.Edit(listsMirror).WaitReady()
	s.waitFed()
	s.admin.Publish(s.orders, 4)
	s.admin.WaitFor(s.mirrorPath()+"/stats", "subscriptions: {audit: {msgBacklog: 4}}")

	waitBlocked(source.Delete(), "shadow topic persistent://"+s.shop+"/mirror", "backlog")
	source.Edit("shadowTopics: null")
	s.admin.WaitFor(s.ordersPath+"/shadowTopics", "")
	waitBlocked(source.Reconcile(1), "backlog")

	s.app().Drain(s.shop+"/mirror", "audit", 4)
	source.WaitGone()
}

func TestASourceAndItsShadowCanBeDeletedTogether(t *testing.T) {
	s := newScene(t)
	source := s.Managed("Topic", "orders", inShop+", "+listsMirror)
	shadow := s.Managed("Topic", "mirror", inShop+", "+shadowOfOrders).WaitReady()
	source.WaitReady()
	s.waitFed()

	waitBlocked(shadow.Delete(), "shadowTopics")
	source.Delete().WaitGone()
	shadow.WaitGone()
	s.expectTopic("orders", false)
	s.expectTopic("mirror", false)
}

func TestMeasuringLoadsNoShadowThatWouldTrimItsSource(t *testing.T) {
	s := newScene(t)
	s.admin.Put(s.ordersPath, "")
	s.admin.Put(s.ordersPath+"/subscription/billing", "")
	s.admin.Publish(s.orders, 2)
	s.admin.Put(s.mirrorPath(), `{"PULSAR.SHADOW_SOURCE": "persistent://`+s.orders+`"}`)
	s.admin.Put(s.mirrorPath()+"/unload", "")

	const idle = "inactiveTopicPolicies: {deleteWhileInactive: true, inactiveTopicDeleteMode: delete_when_no_subscriptions, maxInactiveDurationInSeconds: 1}"
	s.Managed("Namespace", "shop", "tenant: $NS, changeGuard: Messages, "+idle).WaitFor("Ready=False", "ChangeHeld", "it is a shadow of")
	if reads := s.admin.Requests(testenv.ProviderAgent, s.mirrorPath()+"/internalStats"); len(reads) > 0 {
		t.Errorf("the provider loaded the shadow: %v", reads)
	}
	s.expectReadable("orders", 2)
}
