package teams

import (
	"encoding/base64"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func TestATopicDropsOnlyListedSubscriptionsThatNothingDeclares(t *testing.T) {
	c := newCompany(t, "")
	shop := c.newTeam()
	full := shop.space + "/orders"
	path := "persistent/" + full + "/subscriptions"
	topic := shop.topic("orders", "partitions: 2").WaitReady()
	subscribe := func(name, more string) *testenv.Object {
		return shop.declare("Subscription", name, "topic: "+full+", "+more).WaitReady()
	}
	guarded, delayed, unlisted := subscribe("guarded", ""), subscribe("delayed", "deletionDelay: 1h"), subscribe("unlisted", "")
	subscribe("live", "")
	admin := c.as(testenv.Superuser)
	byHand := admin.Consumer(full, "by-hand")
	admin.Publish(full, 4)
	guarded.Delete().WaitFor("Ready=False", "backlog")
	unlisted.Delete().WaitFor("Ready=False", "backlog")
	delayed.Delete().WaitFor("Ready=False", "deletionDelay")

	topic.Edit("dropSubscriptions: [guarded, delayed, live, by-hand]")
	guarded.WaitGone()
	delayed.WaitGone()
	topic.WaitFor("Ready=False", "by-hand has a consumer")
	byHand.Close()
	c.admin.WaitFor(path, "[live, unlisted]")
	topic.WaitReady()
	admin.Drain(full, "live", 4)
	admin.Drain(full, "unlisted", 4)
}

func TestANamespacesGuardDeletesTheTopicsThatNobodyKeeps(t *testing.T) {
	c := newCompany(t, "")
	shop := c.newTeam()
	space := shop.declare("Namespace", "space", "name: "+shop.space).WaitReady()
	topic := shop.topic("orders", "retentionTime: 7d, deletionDelay: 1h").WaitReady()
	list := "persistent/" + shop.space
	both := `["persistent://` + shop.space + `/orders", "persistent://` + shop.space + `/by-hand"]`
	admin := c.as(testenv.Superuser)
	c.admin.Put(list+"/by-hand", "")
	admin.Consumer(shop.space+"/by-hand", "reader")
	admin.Publish(shop.space+"/orders", 1)

	space.Delete().WaitFor("Ready=False", "still has topics", "by-hand")
	space.Edit("deletionGuard: Clients").WaitFor("Ready=False", "Topic resources keep", "orders")
	topic.Delete().WaitFor("Ready=False", "deletionDelay")
	space.Reconcile(1).WaitFor("Ready=False", "Topic resources keep", "orders")
	c.admin.Expect(list, both)

	// The Topic's own guard would keep its retained message for a week.
	topic.Edit("deletionDelay: 0").WaitGone()
	space.WaitFor("Ready=False", "by-hand", "a consumer is connected")
	c.admin.Post("namespaces/"+shop.space+"/autoTopicCreation", `{"allowAutoTopicCreation": false}`)
	space.Edit("deletionGuard: None").WaitGone()
	if c.admin.Exists("namespaces/" + shop.space) {
		t.Errorf("the broker still has %s", shop.space)
	}
}

func TestAnAnnotationAddsTopicsToTheConnectionSecret(t *testing.T) {
	shop := newCompany(t, "").newTeam()
	topic := shop.topic("orders", "", "writeConnectionSecretToRef: {name: orders}").WaitReady()
	annotate := func(value string) *testenv.Object {
		return topic.Patch(`metadata: {annotations: {pulsar.m.crossplane.io/secret-topics: '` + value + `'}}`)
	}
	full := func(name string) string {
		return base64.StdEncoding.EncodeToString([]byte("persistent://" + shop.space + "/" + name))
	}

	annotate(`{"dead": "orders-DLQ", "topic": "other"}`)
	shop.Object("v1", "Secret", "orders").WaitField("data", "{dead: "+full("orders-DLQ")+", topic: "+full("orders")+"}")
	annotate(`{"dead": "../other"}`).WaitFor("Ready=False", "secret-topics", "cannot contain /")
	annotate(`dead`).WaitFor("Ready=False", "secret-topics", "must be JSON")
}
