package converge_test

import (
	"testing"
)

func TestWithoutDeleteTheThingStays(t *testing.T) {
	onBothLevels(t, func(t *testing.T, l level) {
		f, base := l.prepare(t)
		l.apply(f, "messageTTL: 1h", "managementPolicies: [Observe, Create, Update]").WaitReady().Delete().WaitGone()
		f.Expect(base+"/messageTTL", "3600")
	})
}

func TestWithoutCreateAMissingThingIsReported(t *testing.T) {
	onBothLevels(t, func(t *testing.T, l level) {
		f, base := l.prepare(t)
		o := l.apply(f, "messageTTL: 1h", "managementPolicies: [Observe, Update]")
		o.WaitFor("Ready=False", "NotFound")
		f.expectUntouched()

		f.Put(base, "")
		o.WaitReady()
		f.Expect(base+"/messageTTL", "3600")
	})
}

func TestWithoutUpdateDriftIsReportedAndLeft(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	topic := f.topic("replicationClusters: [standalone]").WaitReady()
	topic.Patch("spec: {managementPolicies: [Observe, Create, Delete]}").WaitReady()

	f.Delete(f.orders + "/replication")
	topic.WaitFor("Ready=False", "Drifted", "replicationClusters")
	f.expectAtRest(topic)

	topic.Patch("spec: {managementPolicies: ['*']}").WaitReady()
	f.Expect(f.orders+"/replication", "[standalone]")
}

func TestObserverTakesOverWithoutUnsettingWhatItSaw(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	f.Post(f.shop+"/messageTTL", "60")
	f.namespace("messageTTL: 1m", "managementPolicies: [Observe]").WaitReady()
	f.namespace("deduplication: true").WaitReady()
	f.expectStored(f.shop, stored{"messageTTL": "60", "deduplication": "true"})
}

func TestPausedResourceIsLeftAloneAndNotReadyForANewSpec(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	topic := f.topic("messageTTL: 1h").WaitReady()
	topic.Patch(`{metadata: {annotations: {crossplane.io/paused: "true"}}, spec: {forProvider: {messageTTL: 2h}}}`)
	topic.WaitFor("Synced=False", "ReconcilePaused")
	if ready := topic.Condition("Ready"); ready.Status == "True" && ready.ObservedGeneration == topic.Get().GetGeneration() {
		t.Errorf("Ready is %v for a spec that the broker has not seen", ready)
	}
	f.Expect(f.orders+"/messageTTL", "3600")

	topic.Patch("metadata: {annotations: {crossplane.io/paused: null}}").WaitReady()
	f.Expect(f.orders+"/messageTTL", "7200")
}

func TestAdoptionPolicyFailRefusesOnlyWhatItDidNotCreate(t *testing.T) {
	onBothLevels(t, func(t *testing.T, l level) {
		f, base := l.prepare(t)
		f.Put(base, "")
		o := l.apply(f, "adoptionPolicy: Fail, messageTTL: 1h")
		o.WaitFor("Ready=False", "AlreadyExists")
		o.Delete().WaitGone()
		f.expectUntouched()

		f.Delete(base)
		l.apply(f, "adoptionPolicy: Fail, messageTTL: 1h").WaitReady().Reconcile(1).WaitReady()
		f.Expect(base+"/messageTTL", "3600")
	})
}
