package connectors_test

import (
	"net/http"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// These consume on the subscription "held" and acknowledge nothing. By hand they get the worker's default, which is to clean up.
var holding = map[string]struct{ declared, byHand string }{
	"Sink": {
		"sourceSubscriptionName: held, processingGuarantees: MANUAL, configs: {stall: true}",
		`{"archive": "builtin://test", "inputs": ["$NS/shop/in"], "sourceSubscriptionName": "held", "processingGuarantees": "MANUAL", "configs": {"stall": true}}`,
	},
	"Function": {
		"subName: held, processingGuarantees: MANUAL, output: $NS/shop/out",
		`{"jar": "builtin://test", "inputs": ["$NS/shop/in"], "subName": "held", "processingGuarantees": "MANUAL", "output": "$NS/shop/out"}`,
	},
}

// hold returns a resource whose subscription has a backlog.
func (s scene) hold(kind, more string) *testenv.Object {
	s.t.Helper()
	o := s.apply(kind, holding[kind].declared+", "+more).WaitReady()
	s.admin.WaitFor("persistent/"+s.Name+"/shop/in/subscriptions", "[held]")
	s.admin.Publish(s.Name+"/shop/in", 3)
	return o
}

// expectSubscriptions checks the input, once the worker has finished with what was deleted.
func (s scene) expectSubscriptions(want string) {
	s.t.Helper()
	// The worker acts after it has answered, and in order.
	s.byHand(http.MethodPost, "Source", `{"archive": "builtin://test", "topicName": "$NS/shop/marker"}`)
	s.admin.WaitFor(s.path("Source")+"/status", "{numRunning: 1}")
	s.admin.Expect("persistent/"+s.Name+"/shop/in/stats", "{subscriptions: "+want+"}")
}

const backlogKept = "{held: {msgBacklog: 3}}"

func TestDeletionKeepsTheBacklogUnlessCleanupIsDeclared(t *testing.T) {
	for kind := range holding {
		t.Run(kind+" created", func(t *testing.T) {
			s := newScene(t)
			s.hold(kind, "").Delete().WaitGone()
			s.expectSubscriptions(backlogKept)
		})
		t.Run(kind+" adopted", func(t *testing.T) {
			s := newScene(t)
			s.byHand(http.MethodPost, kind, holding[kind].byHand)
			o := s.hold(kind, "")
			s.expect(kind, "{cleanupSubscription: true}")
			if o.Delete(); workerMerges {
				o.WaitFor("Ready=False", "DeletionBlocked", "cleanupSubscription: true")
			} else {
				o.WaitGone()
			}
			s.expectSubscriptions(backlogKept)
		})
		t.Run(kind+" declared", func(t *testing.T) {
			s := newScene(t)
			s.hold(kind, "cleanupSubscription: true").Delete().WaitGone()
			s.expectSubscriptions("{}")
		})
	}
}

func TestStoppedInstancesThatWouldCleanUpHoldBackDeletion(t *testing.T) {
	s := newScene(t)
	sink := s.hold("Sink", "cleanupSubscription: true")
	s.admin.Post(s.path("Sink")+"/stop", "")
	sink.WaitFor("Ready=False", "NotRunning")
	sink.WaitFor("Synced=True")
	sink.Edit("cleanupSubscription: null")
	if workerMerges {
		sink.Delete().WaitFor("Ready=False", "DeletionBlocked", "Start them")
		s.expectSubscriptions(backlogKept)
		return
	}
	s.admin.WaitFor(s.path("Sink"), "{cleanupSubscription: false}")

	sink.Delete().WaitFor("Ready=False", "DeletionBlocked", "Start them")
	s.admin.Post(s.path("Sink")+"/start", "")
	sink.WaitGone()
	s.expectSubscriptions(backlogKept)
}

func TestDeletionWaitsWhileCleanupCannotBeTurnedOff(t *testing.T) {
	s := newScene(t)
	s.byHand(http.MethodPost, "Function", `{"jar": "builtin://test", "inputs": ["$NS/shop/in"], "subName": "held"}`)
	// Without jar, the worker refuses any update of a built-in function.
	function := s.Apply(s.manifest("Function", "")).WaitReady()
	s.admin.WaitFor("persistent/"+s.Name+"/shop/in/subscriptions", "[held]")
	function.Delete().WaitFor("Ready=False", "DeletionBlocked", "cleanupSubscription: true")
	s.admin.Expect(s.path("Function")+"/status", "{numRunning: 1}")

	if function.Edit("jar: builtin://test"); workerMerges {
		function.WaitFor("Ready=False", "DeletionBlocked", "does not show it")
	} else {
		function.WaitGone()
	}
	s.expectSubscriptions("{held: {msgBacklog: 0}}")
}

func TestSinkGoesAfterItsTopicResource(t *testing.T) {
	s := newScene(t)
	topic := s.Managed("Topic", "in", "namespace: $NS/shop", "managementPolicies: [Observe, Create]")
	sink := s.Apply(s.manifest("Sink", "archive: builtin://test, inputRefs: [{name: in}]")).WaitReady()
	topic.Delete().WaitGone()
	if sink.Delete().WaitGone(); s.admin.Exists(s.path("Sink")) {
		t.Error("the worker still has the sink")
	}
}

func TestASinkRunsOnUnchangedDuringItsDeletionDelay(t *testing.T) {
	s := newScene(t)
	s.grant("Sink")
	s.token("runs-as", "team")
	sink := s.hold("Sink", "deletionDelay: 1h, "+ownToken)
	writes := len(s.admin.Writes(s.path("Sink")))
	sink.Delete().WaitFor("Ready=False", "DeletionBlocked", "deletionDelay")
	s.token("runs-as", "team")
	sink.Edit("parallelism: 2").Reconcile(2).WaitFor("Ready=False", "DeletionBlocked", "deletionDelay")
	if more := s.admin.Writes(s.path("Sink"))[writes:]; len(more) > 0 {
		t.Errorf("during the delay there were the writes %v", more)
	}
	s.admin.Expect(s.path("Sink")+"/status", "{numInstances: 1, numRunning: 1}")

	if sink.Edit("deletionDelay: 0").WaitGone(); s.admin.Exists(s.path("Sink")) {
		t.Error("the worker still has the sink")
	}
	s.expectSubscriptions(backlogKept)
}
