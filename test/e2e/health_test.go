//go:build e2e

package e2e

import (
	"path"
	"path/filepath"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv/crossplane"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv/gitops"
)

// Every wait for Ready runs the health checks of Argo CD and Flux. These stories add the states that no other waits for.

func (p *platform) healthOfComposites(t *testing.T) {
	team := p.newTeamWithSpace(t)
	for _, kind := range []string{"EventStream", "EventStreamClaim"} {
		stream := team.stream(kind, testenv.UniqueName(), "retention: 1d").WaitHealth(gitops.Healthy)
		stream.Patch("spec: {schema: {type: JSON, definition: '{'}}").WaitHealth(gitops.Degraded, "InvalidSpec: ")
		stream.Patch("spec: {schema: null}").WaitHealth(gitops.Healthy)
		stream.Patch(`metadata: {annotations: {crossplane.io/paused: "true"}}`).WaitHealth(gitops.Healthy, "ReconcilePaused")
		stream.Patch("spec: {retention: 2d}").WaitHealth(gitops.Progressing, "ReconcilePaused")
	}

	t.Log("A claim is Degraded once its pipeline fails.")
	broken := team.Apply(`{apiVersion: apiextensions.crossplane.io/v1, kind: Composition, metadata: {name: $NS}, spec: {
		compositeTypeRef: {apiVersion: ` + platformAPI + `, kind: XEventStream}, mode: Pipeline, pipeline: [{step: fail,
		functionRef: {name: ` + crossplane.FunctionName + `},
		input: {apiVersion: gotemplating.fn.crossplane.io/v1beta1, kind: GoTemplate, source: Inline, inline: {template: '{{ fail "broken" }}'}}}]}}`)
	team.stream("EventStreamClaim", "broken", "retention: 1d").WaitHealth(gitops.Healthy).
		Patch("spec: {compositionRef: {name: "+broken.Name+"}}").WaitHealth(gitops.Degraded, "FatalError")

	t.Log("A stream waits for its TeamSpace, and an XEventStream with no claim cannot be composed.")
	early := p.newTeam(t)
	early.stream("EventStream", "orders", "retention: 1d").WaitHealth(gitops.Progressing, "matches no Namespace").Delete().WaitGone()
	early.stream("XEventStream", early.Name, "retention: 1d").WaitHealth(gitops.Degraded, "ReconcileError: ", "has no namespace").Delete().WaitGone()
}

func (p *platform) healthOfPackages(t *testing.T) {
	const api = "pkg.crossplane.io/v1"
	system := p.kube.In(t, crossplane.Namespace)
	registry := path.Dir(system.Object(api, "Configuration", "configuration-pulsar").WaitHealth(gitops.Healthy).Field("spec.package"))
	// No kubelet starts its pod.
	system.Object(api, "Provider", crossplane.ProviderName).WaitHealth(gitops.Progressing, "runtime health")

	xpkg := testenv.Build(t, "./tools/xpkg")
	for _, c := range []struct{ name, meta, want string }{
		{"missing", "", "UnpackingPackage: "},
		{"too-new", "kind: Configuration, spec: {crossplane: {version: '>=v99'}}", "incompatible Crossplane version"},
		{"wrong-kind", "kind: Function", "package contents failed"},
	} {
		image := registry + "/" + c.name + ":v1.0.0"
		if c.meta != "" {
			source, file := t.TempDir(), filepath.Join(t.TempDir(), "package.xpkg")
			testenv.WriteFile(t, filepath.Join(source, "crossplane.yaml"), "---\n{apiVersion: meta."+api+", metadata: {name: "+c.name+"}, "+c.meta+"}\n")
			run(t, "", xpkg, "build", source, file)
			run(t, "", xpkg, "push", image, file)
		}
		broken := system.Apply(`{apiVersion: ` + api + `, kind: Configuration, metadata: {name: ` + c.name + `}, spec: {package: "` + image + `"}}`)
		broken.WaitHealth(gitops.Degraded, c.want).Delete().WaitGone()
	}
}
