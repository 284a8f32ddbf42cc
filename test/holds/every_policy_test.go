package holds

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// A riskyPolicy is an edit of the topic orders that loses messages.
type riskyPolicy struct {
	// before and edit are parts of forProvider.
	before, edit string
	// fill stores messages in a topic. Those of orders then reach the age, and are lost by the edit.
	fill func(s *scene, topic string)
	age  time.Duration
	// spare makes the topic spared safe from the same edit, although it is in use.
	spare func(s *scene)
	// left counts the messages that the policy acts on.
	left func(s *scene, topic string) int
	says []string
	// slack is how far the broker may be from the message, since it drops whole ledgers.
	slack int
	// onNamespace edits the Namespace and not the Topic.
	onNamespace bool
	// slow marks what takes a minute. Its messages are stored before the parallel tests begin, and age meanwhile.
	slow bool
}

func subscribed(size int) func(*scene, string) {
	return func(s *scene, topic string) {
		s.admin.Put(s.path(topic, "subscription/billing"), "")
		s.publish(topic, stored, size)
	}
}

func retained(size int) func(*scene, string) {
	return func(s *scene, topic string) { s.publish(topic, stored, size) }
}

// drained leaves spared with stored messages, and no backlog.
func drained(s *scene) {
	subscribed(1)(s, "spared")
	s.app.Drain(s.shop+"/spared", "billing", stored)
}

const evicting = "backlogQuotaRetentionPolicy: consumer_backlog_eviction"

func TestAnExpiryOfSubscriptionsWaitsUntilAccepted(t *testing.T) {
	riskyPolicy{
		edit: "subscriptionExpirationTime: 1m", slow: true, onNamespace: !hasTopicExpiry(),
		fill: subscribed(1), left: (*scene).backlog, says: []string{"subscription billing"},
		spare: func(s *scene) { subscribed(1)(s, "spared"); s.app.Consumer(s.shop+"/spared", "billing") },
	}.check(t)
}

func TestAShorterRetentionWaitsUntilAccepted(t *testing.T) {
	riskyPolicy{
		before: "retentionTime: 1d", edit: "retentionTime: 1m", slow: true,
		fill: retained(1), age: time.Minute + oneSecond, left: (*scene).entries, says: []string{"1d", "1m"}, slack: 5,
		spare: func(s *scene) { retained(1)(s, "spared") },
	}.check(t)
}

func TestASmallerRetentionWaitsUntilAccepted(t *testing.T) {
	riskyPolicy{
		before: "retentionSize: 1Gi", edit: "retentionSize: 1Mi",
		fill: retained(64 << 10), left: (*scene).entries, says: []string{"1Gi", "1Mi"}, slack: 10,
		spare: func(s *scene) { retained(1<<10)(s, "spared") },
	}.check(t)
}

func TestANamespacesRemovedRetentionWaitsUntilAccepted(t *testing.T) {
	riskyPolicy{
		before: "retentionTime: 1d", edit: "retentionTime: null", onNamespace: true,
		fill: retained(1), left: (*scene).entries, says: []string{"1d"}, slack: 5,
		spare: func(s *scene) { s.admin.Put(s.path("spared", "subscription/billing"), "") },
	}.check(t)
}

func TestAShorterTTLWaitsUntilAccepted(t *testing.T) {
	riskyPolicy{
		before: "messageTTL: 7d", edit: "messageTTL: 1s",
		fill: subscribed(1), age: oneSecond, left: (*scene).backlog, says: []string{"7d", "1s", "subscription billing"},
		spare: drained,
	}.check(t)
}

func TestEvictionBySizeWaitsUntilAccepted(t *testing.T) {
	riskyPolicy{
		edit: "backlogQuotaLimitSize: 10Ki, " + evicting,
		fill: subscribed(1 << 10), left: (*scene).backlog, says: []string{"10Ki", "subscription billing"}, slack: 3,
		spare: func(s *scene) { subscribed(1)(s, "spared") },
	}.check(t)
}

func TestEvictionByAgeWaitsUntilAccepted(t *testing.T) {
	riskyPolicy{
		edit: "backlogQuotaLimitTime: 1s, " + evicting,
		fill: subscribed(1), age: oneSecond, left: (*scene).backlog, says: []string{"1s", "subscription billing"}, slack: 5,
		spare: drained,
	}.check(t)
}

func TestDeletingIdleTopicsWaitsUntilAccepted(t *testing.T) {
	riskyPolicy{
		edit: "inactiveTopicPolicies: {deleteWhileInactive: true, inactiveTopicDeleteMode: delete_when_no_subscriptions, maxInactiveDurationInSeconds: 1}",
		fill: func(s *scene, topic string) { s.publish(topic, 5, 1) }, left: (*scene).entries,
		spare: func(s *scene) { subscribed(1)(s, "spared") },
	}.check(t)
}

// check shows that the edit waits and loses nothing, that the broker drops what the message said once it is
// accepted, and that the same edit goes straight through where it touches no stored message.
func (p riskyPolicy) check(t *testing.T) {
	if !p.slow {
		t.Parallel()
	}
	s := newSerialScene(t)
	orders := p.declare(s, "orders")
	p.fill(s, "orders")
	all, aged := p.left(s, "orders"), time.Now().Add(p.age)
	if p.slow {
		t.Parallel()
	}
	waitOlderThan(t, time.Until(aged))

	held := waitHeld(t, orders.Edit(p.edit+", maxConsumersPerSubscription: 77"), append(p.says, "persistent://"+s.shop+"/orders")...)
	orders.Reconcile(1).WaitField("status.atProvider.maxConsumersPerSubscription", "77")
	s.app.ExpectStored(s.shop+"/orders", all)
	if left := p.left(s, "orders"); left != all {
		t.Errorf("%d of %d messages are left during the hold", left, all)
	}
	expectWarning(t, held.accept(), "RiskyChange")

	elsewhere := newSerialScene(t)
	spared := p.declare(elsewhere, "spared")
	p.spare(elsewhere)
	expectWarning(t, spared.Edit(p.edit).WaitReady(), "RiskyChange")
	expectNoEvent(t, spared, "ChangeHeld")

	// A subscription expires at the first check, of one a minute, after a minute without use.
	testenv.Within(t, 2*testenv.Patience, func() error {
		left := p.left(s, "orders")
		if dropped := all - left; left < 0 || dropped > held.amount() || dropped < held.amount()-p.slack {
			return fmt.Errorf("the broker dropped %d of %d messages after: %s", dropped, all, held.message)
		}
		return nil
	})
}

// declare makes a topic, and returns the resource that has its policy.
func (p riskyPolicy) declare(s *scene, topic string) *testenv.Object {
	if !p.onNamespace {
		return s.topic(topic, p.before)
	}
	s.admin.Put(s.path(topic), "")
	return s.namespace(p.before)
}

func hasTopicExpiry() bool {
	return testenv.PulsarAtLeast(5) || testenv.PulsarAtLeast(4) && testenv.PulsarVersion() >= "4.2"
}

// addCluster lets the tenant use a cluster of the same name. Nothing listens there, so a replicator keeps all that is published.
func (s *scene) addCluster() (name string) {
	s.admin.Put("clusters/"+s.Name, fmt.Sprintf(`{"serviceUrl": "http://127.0.0.1:%d", "brokerServiceUrl": "pulsar://127.0.0.1:%[1]d"}`, testenv.FreePort(s.t)))
	s.admin.Post("tenants/"+s.Name, fmt.Sprintf(`{"allowedClusters": ["standalone", %q]}`, s.Name))
	return s.Name
}

func TestDroppingAClusterWaitsForACopyOfWhatIsGoneFromHere(t *testing.T) {
	s := newScene(t)
	away := s.addCluster()
	// The other cluster does not see a topic's local list.
	s.topic("orders", "replicationClusters: [standalone]")
	s.admin.Put(s.path("orders", "subscription/billing"), "")
	s.publish("orders", stored, 1)
	s.app.Drain(s.shop+"/orders", "billing", stored)
	s.admin.Put(s.path("orders", "unload"), "")
	s.admin.WaitFor(s.path("orders", "internalStats"), "{numberOfEntries: 0}")

	shop := s.namespace("replicationClusters: [standalone, $NS]")
	waitHeld(t, shop.Edit("replicationClusters: [standalone], allowClusterRemoval: true"), "the copy on "+away)
	if clusters := s.admin.Get("namespaces/" + s.shop + "/replication"); !strings.Contains(clusters, away) {
		t.Errorf("the namespace has the clusters %s", clusters)
	}
}

func TestDroppingAClusterWaitsForWhatHasNotReachedIt(t *testing.T) {
	s := newScene(t)
	away := s.addCluster()
	const both, drop = "replicationClusters: [standalone, $NS]", "replicationClusters: [standalone], allowClusterRemoval: true"
	orders, spared := s.topic("orders", both), s.topic("spared", both)
	s.admin.WaitFor(s.path("orders", "internalStats"), "cursors: {pulsar.repl."+away+": {messagesConsumedCounter: 0}}")
	s.publish("orders", stored, 1)

	held := waitHeld(t, orders.Edit(drop), "about 55 messages", "replication to "+away)
	// A Subscription with the replicator's name would move its cursor to the end.
	s.Managed("Subscription", "thief", "topic: $NS/shop/orders, name: pulsar.repl."+away).WaitFor("Ready=False", "InvalidSpec", "Pulsar's own")
	s.app.ExpectStored(s.shop+"/orders", stored)

	spared.Edit(drop).WaitReady()
	expectNoEvent(t, spared, "ChangeHeld")

	held.accept().WaitReady()
	s.admin.WaitFor(s.path("orders", "internalStats"), "{numberOfEntries: 5, cursors: {pulsar.repl."+away+": null}}")
}
