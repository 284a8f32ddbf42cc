package lifecycle

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// onTopic is the part of a namespace's document that has these grants on the topic orders.
func (s *scene) onTopic(grants string) string {
	return fmt.Sprintf("auth_policies: {destination_auth: {'persistent://%s': {%s}}}", s.orders, grants)
}

func TestAGrantOwnsOneRoleAndChangesItInPlace(t *testing.T) {
	s := newScene(t)
	permissions := s.shopPath + "/permissions"
	s.admin.Post(permissions+"/other", `["produce"]`)
	grant := s.Managed("Grant", "app", inShop+", role: app, actions: [produce, consume]").WaitReady()
	s.admin.Expect(permissions, "app: [produce, consume]")
	s.expectQuiet(grant)

	grant.Edit("actions: [consume]").WaitReady()
	s.admin.Expect(permissions, "app: [consume]")
	grant.WaitField("status.atProvider", "{name: $NS/shop/app, actions: [consume]}")
	for _, write := range s.admin.Writes(s.shop) {
		if write.Method == http.MethodDelete {
			t.Errorf("the role was without rights for a moment: %v", write)
		}
	}

	s.admin.Post(permissions+"/app", `["consume","functions"]`)
	s.admin.WaitFor(permissions, "app: [consume]")
	grant.WaitEvent("actions", "functions")
	s.admin.Delete(permissions + "/app")
	s.admin.WaitFor(permissions, "app: [consume]")

	grant.Delete().WaitGone()
	s.admin.Expect(permissions, "{app: null, other: [produce]}")
}

func TestATopicGrantSeesOnlyItsOwnTarget(t *testing.T) {
	s := newScene(t)
	s.admin.Post(s.shopPath+"/permissions/app", `["produce"]`)
	grant := s.Managed("Grant", "app", "topicRef: {name: orders}, role: app, actions: [produce], adoptionPolicy: Fail")
	s.Managed("Topic", "orders", inShop+", partitions: 2")
	grant.WaitReady()
	s.admin.Expect(s.shopPath, s.onTopic("app: [produce]"))

	grant.Delete().WaitGone()
	s.admin.Expect(s.shopPath, "auth_policies: {namespace_auth: {app: [produce]}, destination_auth: {'persistent://"+s.orders+"': null}}")
}

func TestAGrantWaitsForItsTargetAndGoesAfterIt(t *testing.T) {
	s := newScene(t)
	grant := s.Managed("Grant", "app", "topic: $NS/shop/orders, role: app, actions: [consume]")
	grant.WaitFor("Ready=False", "ParentMissing")
	s.expectTopic("orders", false)
	s.admin.Put(s.ordersPath, "")
	grant.WaitReady()

	s.admin.Delete(s.ordersPath)
	s.admin.Delete(s.shopPath)
	grant.Delete().WaitGone()
}

func TestRolesAndTopicsKeepTheirOddCharacters(t *testing.T) {
	s := newScene(t)
	s.Managed("Topic", "odd", inShop+", name: 'a+b c'").WaitReady()
	for i, role := range []string{"spiffe://example.com/app", "a+b c;d?e#f%2F@é"} {
		onNamespace := s.Managed("Grant", fmt.Sprint("namespace", i), inShop+", actions: [produce], role: '"+role+"'").WaitReady()
		onTopic := s.Managed("Grant", fmt.Sprint("topic", i), "topicRef: {name: odd}, actions: [consume], role: '"+role+"'").WaitReady()
		s.admin.Expect(s.shopPath, fmt.Sprintf("auth_policies: {namespace_auth: {%q: [produce]}, destination_auth: {'persistent://%s/a+b c': {%[1]q: [consume]}}}", role, s.shop))
		onNamespace.Delete().WaitGone()
		onTopic.Delete().WaitGone()
		s.admin.Expect(s.shopPath, "auth_policies: {namespace_auth: {}, destination_auth: {}}")
	}
}

func TestGrantsAndPoliciesWrittenTogetherAreEachWrittenOnce(t *testing.T) {
	s := newScene(t)
	all := []*testenv.Object{s.Managed("Namespace", "shop", "tenant: $NS, retentionTime: 1d, maxSubscriptionsPerTopic: 5, maxTopicsPerNamespace: 9")}
	for i := range 10 {
		all = append(all, s.Managed("Grant", fmt.Sprint("role", i), fmt.Sprintf("%s, role: role%d, actions: [consume]", inShop, i)))
	}
	for _, o := range all {
		o.WaitReady()
	}
	for i := range 10 {
		s.admin.Expect(s.shopPath+"/permissions", fmt.Sprintf("role%d: [consume]", i))
	}
	if writes := s.admin.Writes(s.shop); len(writes) != 13 {
		t.Errorf("3 policies and 10 grants took %d writes: %v", len(writes), writes)
	}
}

func TestASecondGrantForOneRoleConflictsAndAnObserverDoesNot(t *testing.T) {
	s := newScene(t)
	s.Managed("Grant", "first", inShop+", role: app, actions: [consume]").WaitReady()
	second := s.Managed("Grant", "second", inShop+", role: app, actions: [produce]")
	second.WaitFor("Ready=False", "Conflict")
	observer := s.Managed("Grant", "observer", inShop+", role: app, actions: [consume]", observeOnly).WaitReady()
	second.Delete().WaitGone()
	observer.Delete().WaitGone()
	s.admin.Expect(s.shopPath+"/permissions", "app: [consume]")
}

func TestConsumersKeepTheirGrantWhileTheirTopicWaits(t *testing.T) {
	s := newScene(t)
	namespace := s.Managed("Namespace", "shop", "tenant: $NS").WaitReady()
	topic := s.Managed("Topic", "orders", inShop).WaitReady()
	reader := s.Managed("Grant", "reader", onOrders+", role: reader, actions: [consume]").WaitReady()
	writer := s.Managed("Grant", "writer", onOrders+", role: writer, actions: [produce]").WaitReady()
	fired := s.Managed("Grant", "fired", onOrders+", role: fired, actions: [consume]").WaitReady()
	team := s.Managed("Grant", "team", inShop+", role: team, actions: [produce, consume]").WaitReady()
	s.admin.Put(s.ordersPath+"/subscription/billing", "")
	s.admin.Publish(s.orders, 5)

	waitBlocked(topic.Delete())
	waitBlocked(namespace.Delete())
	waitBlocked(reader.Delete(), "Topic orders is being deleted")
	waitBlocked(team.Delete(), "Namespace shop is being deleted")
	waitBlocked(fired.Delete(), "a list without consume")
	fired.Edit("actions: [produce]").WaitGone()
	writer.Delete().WaitGone()
	s.admin.Expect(s.shopPath, s.onTopic("reader: [consume], writer: null, fired: null"))
	s.admin.Expect(s.shopPath+"/permissions", "team: [produce, consume]")

	s.app().Drain(s.orders, "billing", 5)
	for _, o := range []*testenv.Object{topic, namespace, reader, team} {
		o.WaitGone()
	}
}

func TestAGrantWaitsToSeeWhetherItsTopicFollows(t *testing.T) {
	s := newScene(t)
	owned := "metadata: {ownerReferences: [{apiVersion: v1, kind: Secret, name: claim, controller: true, uid: " + s.Secret("claim", nil).Field("metadata.uid") + "}]}"
	s.Managed("Topic", "orders", inShop).Patch(owned).WaitReady()
	alone := s.Managed("Grant", "alone", onOrders+", role: alone, actions: [consume]").WaitReady()
	sibling := s.Managed("Grant", "sibling", onOrders+", role: sibling, actions: [consume]").Patch(owned).WaitReady()

	// The wait counts from a timestamp in whole seconds.
	start := time.Now().Truncate(time.Second)
	expectGoneAfter := func(grant *testenv.Object, wait time.Duration) {
		grant.WaitGone()
		if took := time.Since(start); took < wait {
			t.Errorf("%s went after %s, want at least %s", grant, took, wait)
		}
	}
	sibling.Delete()
	expectGoneAfter(alone.Delete(), 5*time.Second)
	expectGoneAfter(sibling, 30*time.Second)
	s.admin.Expect(s.ordersPath+"/permissions", "{}")
}

func TestAGrantOnANonPersistentTopicGoesAfterTheBrokerForgetsTheTopic(t *testing.T) {
	s := newScene(t)
	path := "non-" + s.ordersPath
	s.admin.Put(path, "")
	grant := s.Managed("Grant", "app", "topic: 'non-persistent://$NS/shop/orders', role: app, actions: [produce]").WaitReady()
	s.admin.Expect(path+"/permissions", "app: [produce]")
	s.admin.Put(s.shopPath+"/unload", "")
	if s.admin.Exists(path + "/partitions") {
		t.Fatal("the topic outlived an unload")
	}
	grant.Delete().WaitGone()
}
