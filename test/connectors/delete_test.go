package connectors_test

import (
	"net/http"
	"testing"
)

func TestDeletionKeepsTheBacklogUnlessCleanupIsDeclared(t *testing.T) {
	// The worker's own default, which these get, is to clean up.
	byHand := map[string]string{
		"Sink":     `{"archive": "builtin://test", "inputs": ["$NS/shop/in"], "sourceSubscriptionName": "held"}`,
		"Function": `{"jar": "builtin://test", "inputs": ["$NS/shop/in"], "subName": "held"}`,
	}
	for kind, subscription := range map[string]string{"Sink": "sourceSubscriptionName: held", "Function": "subName: held"} {
		for name, c := range map[string]struct {
			adopted, dropped bool
			declared         string
		}{
			"created":  {},
			"adopted":  {adopted: true},
			"declared": {declared: "cleanupSubscription: true", dropped: true},
		} {
			t.Run(kind+" "+name, func(t *testing.T) {
				s := newScene(t)
				if c.adopted {
					s.byHand(http.MethodPost, kind, byHand[kind])
				}
				o := s.apply(kind, subscription+", "+c.declared).WaitReady()
				s.admin.WaitFor("persistent/"+s.Name+"/shop/in/subscriptions", "[held]")
				s.admin.Post(s.path(kind)+"/stop", "")
				o.WaitFor("Ready=False", "NotRunning")
				s.admin.Publish(s.Name+"/shop/in", 3)

				o.Delete().WaitGone()
				s.waitWorker()
				if backlog, exists := s.backlog("held"); exists == c.dropped || exists && backlog != 3 {
					t.Errorf("after deletion the subscription exists: %t, with a backlog of %d", exists, backlog)
				}
			})
		}
	}
}

func TestDeletingARunningAdoptedSinkKeepsItsBacklog(t *testing.T) {
	s := newScene(t)
	s.byHand(http.MethodPost, "Sink", `{"archive": "builtin://test", "inputs": ["$NS/shop/in"], "sourceSubscriptionName": "held",
		"processingGuarantees": "MANUAL", "configs": {"stall": true}}`)
	sink := s.apply("Sink", "").WaitReady()
	s.admin.WaitFor("persistent/"+s.Name+"/shop/in/subscriptions", "[held]")
	s.admin.Publish(s.Name+"/shop/in", 3)

	s.admin.Expect(s.path("Sink"), "{cleanupSubscription: true}")
	sink.Delete().WaitGone()
	s.waitWorker()
	if backlog, _ := s.backlog("held"); backlog != 3 {
		t.Errorf("the backlog is %d after deletion, want 3", backlog)
	}
}

func TestDeletionWaitsWhileCleanupCannotBeTurnedOff(t *testing.T) {
	s := newScene(t)
	s.byHand(http.MethodPost, "Function", `{"jar": "builtin://test", "inputs": ["$NS/shop/in"], "subName": "held"}`)
	// Without jar, the worker refuses any update of a built-in function.
	function := s.Apply(s.manifest("Function", "")).WaitReady()
	s.admin.WaitFor("persistent/"+s.Name+"/shop/in/subscriptions", "[held]")
	function.Delete().WaitFor("Ready=False", "DeletionBlocked", "cleanupSubscription: true")
	s.admin.Expect(s.path("Function")+"/status", "{numRunning: 1}")

	function.Edit("jar: builtin://test").WaitGone()
	s.waitWorker()
	if _, exists := s.backlog("held"); !exists {
		t.Error("the subscription is gone")
	}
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

// waitWorker waits until the worker has finished with what was deleted. It acts in order, and after it has answered.
func (s scene) waitWorker() {
	s.t.Helper()
	s.byHand(http.MethodPost, "Source", `{"archive": "builtin://test", "topicName": "$NS/shop/marker"}`)
	s.admin.WaitFor(s.path("Source")+"/status", "{numRunning: 1}")
}
