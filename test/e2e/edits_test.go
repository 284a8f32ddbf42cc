//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv/gitops"
)

// waitTaken waits until the parts of an XR or a claim have taken its last edit.
func waitTaken(t *testing.T, o *testenv.Object) *testenv.Object {
	t.Helper()
	testenv.Eventually(t, func() error {
		if taken, generation := o.Field("status.readyGeneration"), o.Field("metadata.generation"); taken != generation {
			return fmt.Errorf("%s is at generation %s, and has the status %s", o, generation, o.Field("status"))
		}
		return nil
	})
	return o.WaitReady()
}

// The Topic is paused, and still says Ready, when the stream is edited. No version of the stream may claim the edit.
func (p *platform) editWaitsForParts(t *testing.T) {
	for _, kind := range []string{"EventStream", "EventStreamClaim"} {
		team := p.newTeamWithSpace(t)
		stream := waitTaken(t, team.stream(kind, "orders", "retention: 1h, producers: [web]"))
		topic := team.parts("Topic")[0]
		for _, edit := range []struct{ retention, want string }{{"2h", "{retentionTimeInMinutes: 120}"}, {"null", ""}} {
			topic.Patch(`metadata: {annotations: {crossplane.io/paused: "true"}}`).WaitFor("Synced=False", "ReconcilePaused")
			before := stream.Get().GetGeneration()
			stop := stream.Always(func(u *unstructured.Unstructured) error {
				if taken, _, _ := unstructured.NestedInt64(u.Object, "status", "readyGeneration"); taken > before {
					return fmt.Errorf("it claims generation %d while its Topic is paused", taken)
				}
				if u.GetGeneration() == before {
					return nil
				}
				return testenv.HealthChecks(t).Expect(u, gitops.Progressing)
			})
			stream.Patch("spec: {retention: " + edit.retention + "}")
			waitSays(t, stream, "PartsReady", "Paused")
			stream.WaitFor("Ready=False")
			stop()

			topic.Patch("metadata: {annotations: {crossplane.io/paused: null}}")
			waitTaken(t, stream)
			team.admin.Expect(team.topic("orders")+"/retention", edit.want)
		}

		t.Log("The removal of a part counts too.")
		grant := team.parts("Grant")
		producer := grant[slices.IndexFunc(grant, func(o *testenv.Object) bool { return o.Field("spec.forProvider.role") == "web" })]
		producer.Patch(`metadata: {annotations: {crossplane.io/paused: "true"}}`).WaitFor("Synced=False", "ReconcilePaused")
		waitProblem(t, stream.Patch("spec: {producers: null}"), "grant/web: ")
		producer.Patch("metadata: {annotations: {crossplane.io/paused: null}}")
		waitTaken(t, stream)
		team.admin.Expect(team.topic("orders")+"/permissions", "{web: null}")
	}
}
