//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/apache/pulsar-client-go/pulsar"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// waitSays waits until a condition that the Composition sets has a reason, and all the texts in its message.
func waitSays(t *testing.T, o *testenv.Object, condition, reason string, texts ...string) {
	t.Helper()
	testenv.Eventually(t, func() error {
		c := o.Condition(condition)
		says := c.Reason == reason
		for _, text := range texts {
			says = says && strings.Contains(c.Message, text)
		}
		if !says {
			return fmt.Errorf("%s does not say %s %q: %s", o, reason, texts, o.Field("status.conditions"))
		}
		return nil
	})
}

func (p *platform) removedConsumersAreFinished(t *testing.T) {
	team := p.newTeamWithSpace(t)
	consumers := func(names ...string) string {
		var list []string
		for _, name := range names {
			list = append(list, fmt.Sprintf("{subscription: %s, role: app, deadLetter: %t}", name, name == "later"))
		}
		return "consumers: [" + strings.Join(list, ", ") + "]"
	}
	subscriptions := team.topic("orders") + "/subscriptions"
	claim := team.stream("EventStreamClaim", "orders", "deletionDelay: 1h, producers: [checkout], "+consumers("stays", "now", "later", "guard", "last")).WaitReady()
	team.app("orders-pulsar", "checkout").send("unread")
	deadLetters := team.app("orders-pulsar", "app")
	deadLetters.topic = team.secretValue("orders-pulsar", "deadLetterTopic.later")
	deadLetters.send("dead")

	// A subscription that is listed in the same edit goes at once, whatever the delay and the guard.
	claim.Patch("spec: {dropSubscriptions: [now], " + consumers("stays", "guard", "last") + "}")
	team.admin.WaitFor(subscriptions, "[stays, later, guard, last]")
	waitSays(t, claim, "RemovalsComplete", "CollectingBacklog", "deletionDelay lasts", "add later to dropSubscriptions")
	claim.WaitField("status.collectingBacklog", "[later]")

	// A part that has been removed still follows the stream's delay, and its guard then keeps the backlog.
	claim.Patch("spec: {deletionDelay: 0}")
	waitSays(t, claim, "RemovalsComplete", "CollectingBacklog", "the subscription has backlog")
	claim.Patch("spec: {dropSubscriptions: [later]}")
	team.admin.WaitFor(subscriptions, "[stays, guard, last]")
	waitSays(t, claim, "RemovalsComplete", "KeepingDeadLetters", "add later-DLQ to dropSubscriptions")
	claim.Patch("spec: {dropSubscriptions: [later-DLQ]}")
	team.admin.WaitFor("persistent/"+team.space, `["persistent://`+team.space+`/orders"]`)

	// The stream's own guard counts too, whether it is lowered afterwards or in the same edit.
	claim.Patch("spec: {dropSubscriptions: null, " + consumers("stays", "last") + "}")
	waitSays(t, claim, "RemovalsComplete", "CollectingBacklog", "subscription guard", "the subscription has backlog")
	claim.Patch("spec: {deletionGuard: Clients, " + consumers("stays") + "}")
	team.admin.WaitFor(subscriptions, "[stays]")
	waitSays(t, claim, "RemovalsComplete", "NothingLeft")
	claim.WaitReady().WaitField("status", "{collectingBacklog: null}")
	team.app("orders-pulsar", "app").receive("stays", "unread")
}

func (p *platform) othersSubscriptionsAreFinished(t *testing.T) {
	owner, guest := p.newTeamWithSpace(t), p.newTeam(t)
	owner.Secret("s3", map[string]string{"accessKeyId": "id", "secretAccessKey": testenv.Secret(testenv.UniqueName())})
	stream := owner.example("eventstreamclaim").WaitReady()
	archive := owner.example("topicarchive").WaitReady()
	subscriptions := owner.topic("payments") + "/subscriptions"
	spec := "topic: " + stream.Field("status.topic") + ", role: guest"
	deleted := guest.stream("StreamConsumer", "deleted", spec)
	waitSays(t, deleted, "PartsReady", "NotShared", "sharedWith")

	// The guest gets its grant only because sharing closes the consumer's and the archive's subscriptions.
	stream.Patch("spec: {sharedWith: [" + guest.Name + "]}")
	deleted.WaitReady()
	stays := guest.stream("StreamConsumer", "stays", spec).WaitReady()
	again := guest.stream("StreamConsumer", "again", spec).WaitReady()
	_, err := guest.app("stays-pulsar", "guest").trySubscribe("archive-payments")
	wantError(t, "a guest taking the archive's messages", err, refused)
	// The sink is not shut out.
	const payment = `{"id": "1", "cents": 5}`
	owner.app("payments-pulsar", "billing").send(payment)
	sink := "/admin/v3/sinks/" + owner.space + "/archive-payments"
	owner.admin.WaitFor(sink+"/status", "{instances: [{status: {numWrittenToSink: 1}}]}")

	owner.admin.Post(sink+"/stop", "")
	owner.admin.WaitFor(sink+"/status", "{numRunning: 0}")
	owner.app("payments-pulsar", "billing").send(payment)
	archive.Delete()
	deleted.Delete()
	again.Delete().WaitGone()
	stream.WaitField("status.collectingBacklog", fmt.Sprintf("[archive-payments, %[1]s.deleted, %[1]s.again]", guest.Name))
	// A guest can finish by itself too.
	guest.stream("StreamConsumer", "again", spec+", deletionGuard: Clients").WaitReady().Delete()
	stream.WaitField("status.collectingBacklog", "[archive-payments, "+guest.Name+".deleted]")
	// The StreamConsumer that stays has taken over the grant that both needed.
	guest.app("stays-pulsar", "guest").receive(guest.Name+".stays", payment)

	stream.Patch(fmt.Sprintf("spec: {dropSubscriptions: [archive-payments, %[1]s.deleted, %[1]s.stays]}", guest.Name))
	owner.admin.WaitFor(subscriptions, "[ledger, "+guest.Name+".stays]")
	waitSays(t, stream, "RemovalsComplete", "NothingLeft")

	// A guest's subscription is dropped only once the share is withdrawn too.
	stream.Patch("spec: {sharedWith: null}")
	owner.admin.WaitFor(subscriptions, "[ledger]")
	waitSays(t, stays, "PartsReady", "NotShared", "has dropped this subscription")
	owner.admin.WaitFor(owner.topic("payments")+"/permissions", "{guest: null}")
	owner.admin.WaitFor("namespaces/"+owner.space+"/permissions/subscription", "{ledger: null}")
	owner.app("payments-pulsar", "ledger").receive("ledger", payment)
}

func (p *platform) poisonReachesTheDeadLetterTopic(t *testing.T) {
	team := p.newTeamWithSpace(t)
	team.example("eventstream").Patch("spec: {consumers: [{subscription: billing, role: billing, deadLetter: true, private: true}]}").WaitReady()
	team.admin.Expect(team.topic("orders")+"/partitions", "{partitions: 2}")
	team.admin.WaitFor("namespaces/"+team.space+"/permissions/subscription", "{billing: [billing]}")
	team.app("orders-pulsar", "checkout").send("poison")

	billing := team.app("orders-pulsar", "billing")
	deadLetters := team.secretValue("orders-pulsar", "deadLetterTopic.billing")
	consumer, err := billing.client.Subscribe(pulsar.ConsumerOptions{
		Topic: billing.topic, SubscriptionName: "billing", Type: pulsar.Shared, NackRedeliveryDelay: 100 * time.Millisecond,
		DLQ: &pulsar.DLQPolicy{MaxDeliveries: 1, DeadLetterTopic: deadLetters},
	})
	testenv.Check(t, err)
	defer consumer.Close()
	consumer.Nack(next(t, consumer))

	billing.topic = deadLetters
	oncall := team.app("orders-pulsar", "shop-oncall")
	oncall.topic = deadLetters
	_, err = oncall.trySubscribe("billing")
	wantError(t, "another role taking the dead letters", err, refused)
	billing.receive("billing", "poison")
}

func (p *platform) teamSpaceGuardTakesWhatIsLeft(t *testing.T) {
	team := p.newTeam(t)
	space := team.stream("TeamSpace", "default", "tenant: acme, deletionGuard: Clients").WaitReady()
	stream := team.stream("EventStream", "orders", "producers: [checkout], consumers: [{subscription: billing, role: billing}]").WaitReady()
	team.admin.Put(team.topic("by-hand"), "")
	team.app("orders-pulsar", "checkout").send("unread")

	p.kube.Kubectl(t, "delete", "teamspace", "default", "--namespace", team.Name, "--wait=false", "--cascade=foreground")
	team.deleteLateParts("TeamSpace", "default")
	space.WaitEvent("DeletionBlocked", "Topic resources keep", "orders")
	team.admin.Expect(team.topic("by-hand")+"/partitions", "{partitions: 0}")

	// The stream's own guard would wait for its backlog.
	stream.Delete()
	team.waitNothingLeft()
}
