package holds

import (
	"strings"
	"testing"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func waitBlocked(o *testenv.Object, texts ...string) *testenv.Object {
	o.WaitFor("Ready=False", append(texts, "DeletionBlocked")...)
	return o
}

// It is serial, since it restarts the provider.
func TestWhatASuccessorUnsetsAfterABlockedDeletionIsHeld(t *testing.T) {
	s := newSerialScene(t)
	const orders = inShop + ", name: orders"
	first := s.Managed("Topic", "first", orders+", retentionTime: 7d, maxProducers: 3").WaitReady()
	s.publish("orders", stored, 1)
	waitBlocked(first.Delete(), "retention")

	// The default config has no guard.
	second := s.Managed("Topic", "second", orders)
	waitHeld(t, second, "about 55 messages")
	first.WaitEvent("HandedOver", "second", "un-sets")
	first.WaitGone()
	s.admin.WaitFor(s.path("orders", "maxProducers"), "")

	stack.Provider.Kill()
	stack.Provider.Start(t)
	third := s.Managed("Topic", "third", orders+", changeGuard: None")
	third.WaitFor("Ready=False", "Conflict")
	second.Delete().WaitGone()
	waitHeld(t, third, "about 55 messages")
	s.app.ExpectStored(s.shop+"/orders", stored)

	// Once someone has declared the field, its removal is theirs.
	third.Edit("retentionTime: 7d").WaitReady()
	third.Edit("retentionTime: null").WaitReady()
	s.admin.Expect(s.path("orders", "retention"), "")
}

func TestARenameUnsetsAsTheGuardSays(t *testing.T) {
	s := newScene(t)
	const orders = inShop + ", name: orders"
	first := s.Managed("Topic", "first", orders+", retentionTime: 7d").WaitReady()
	s.publish("orders", stored, 1)
	second := s.Managed("Topic", "second", orders)
	second.WaitFor("Ready=False", "Conflict")
	first.Delete().WaitGone()

	expectWarning(t, second.WaitReady(), "RiskyChange", "no longer kept")
}

func TestNothingChangesDuringTheDeletionDelay(t *testing.T) {
	s := newScene(t)
	config := s.config(stack.Pulsar.URL, "deletionDelay: 1h")
	var all []*testenv.Object
	for _, r := range [][3]string{
		{"Cluster", s.Name + "-away", `serviceUrl: "http://127.0.0.1:1"`},
		{"Tenant", s.Name + "-other", ""},
		{"Namespace", "empty", "tenant: $NS"},
		{"Topic", "orders", inShop + ", maxProducers: 3"},
		{"Grant", "checkout", "topicRef: {name: orders}, role: checkout, actions: [produce]"},
		{"Grant", "billing", "topicRef: {name: orders}, role: billing, actions: [consume]"},
		{"Subscription", "billing", "topicRef: {name: orders}"},
	} {
		all = append(all, s.Managed(r[0], r[1], r[2], guarded).WaitReady())
	}
	writes := len(s.admin.Writes(s.Name))
	for _, o := range all {
		until := o.Delete().Get().GetDeletionTimestamp().Add(time.Hour).UTC().Format(time.RFC3339)
		waitBlocked(o, "deletionDelay", until)
	}
	waitBlocked(all[3].Edit("maxProducers: 4"), "deletionDelay").Reconcile(1)
	s.expectNoWrite(s.Name, writes)

	config.Patch("spec: {deletionDelay: 0}")
	for _, o := range all {
		o.WaitGone()
	}
	s.admin.Expect("persistent/"+s.shop, "[]")
	if s.admin.Exists("tenants/"+s.Name+"-other") || s.admin.Exists("namespaces/"+s.Name+"/empty") {
		t.Error("the tenant or the namespace is still there")
	}
}

func TestTheDeletionGoesOnWhenTheDelayHasPassed(t *testing.T) {
	s := newScene(t)
	s.config(stack.Pulsar.URL, "deletionDelay: 1h")
	topic := s.topic("orders", "deletionDelay: 3s")
	s.backlogged("orders")
	waitBlocked(topic.Delete(), "backlog on subscription billing")
	s.app.Drain(s.shop+"/orders", "billing", stored)
	topic.WaitGone()
	s.admin.Expect("persistent/"+s.shop, "[]")
}

func TestAnUndoneDeletionIsAdoptedEvenWithAdoptionPolicyFail(t *testing.T) {
	s := newScene(t)
	const spec = inShop + ", name: orders, adoptionPolicy: Fail, deletionDelay: 1h, retentionTime: 1d"
	topic := s.Managed("Topic", "orders", spec).WaitReady()
	s.publish("orders", stored, 1)
	writes := len(s.admin.Writes(s.Name))

	waitBlocked(topic.Delete(), "deletionDelay").Patch("spec: {" + neverDelete + "}").WaitGone()
	stranger := stack.Kubernetes.NewNamespace(t).Managed("Topic", "orders", strings.ReplaceAll(spec, "$NS", s.Name))
	stranger.WaitFor("Ready=False", "AlreadyExists")
	stranger.Delete().WaitGone()
	topic = s.Managed("Topic", "orders", spec).WaitReady()

	// Under another name, it need not wait for the first to go.
	waitBlocked(topic.Delete(), "deletionDelay")
	s.Managed("Topic", "again", spec).WaitReady()
	topic.WaitGone()
	s.expectNoWrite(s.Name, writes)
	s.app.ExpectStored(s.shop+"/orders", stored)
}

func TestATopicWaitsForTheDelayOfItsGrant(t *testing.T) {
	s := newScene(t)
	topic := s.topic("orders", "maxProducers: 3")
	grant := s.Managed("Grant", "checkout", "topicRef: {name: orders}, role: checkout, actions: [produce], deletionDelay: 1h", guarded).WaitReady()

	waitBlocked(topic.Delete(), "deletionDelay")
	s.admin.Expect(s.path("orders", "permissions"), "{checkout: [produce]}")

	topic.Edit("deletionDelay: 0").WaitGone()
	grant.Delete().WaitGone()
	s.admin.Expect("persistent/"+s.shop, "[]")
}
