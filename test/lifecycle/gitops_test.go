package lifecycle

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const fluxManager = "kustomize-controller"

// quote returns the first text in a page of the manual that the group of an expression matches.
func quote(t *testing.T, page, expression string) string {
	t.Helper()
	match := regexp.MustCompile(expression).FindStringSubmatch(testenv.ReadFile(t, testenv.Path(t, "docs", page)))
	if match == nil {
		t.Fatalf("nothing in docs/%s matches %s", page, expression)
	}
	return match[1]
}

// run runs a kubectl command of the manual in the scene's namespace, which as the last to be named is the one that counts.
func (s *scene) run(command string) {
	s.t.Helper()
	words := testenv.Output(s.t, exec.Command("sh", "-c", `printf '%s\n' `+command))
	args := strings.Fields(strings.ReplaceAll(words, "cluster/", testenv.Path(s.t, "cluster")+"/"))
	stack.Kubernetes.Kubectl(s.t, append(args[1:], "--namespace", s.Name)...)
}

func (s *scene) parse(manifest string) *unstructured.Unstructured {
	s.t.Helper()
	u := &unstructured.Unstructured{}
	testenv.Check(s.t, yaml.Unmarshal([]byte(strings.ReplaceAll(manifest, "$NS", s.Name)), u))
	return u
}

// sync does with a manifest what kustomize-controller does: it makes its own what any manager named kubectl* has set, and applies by force.
func (s *scene) sync(manifest string) *testenv.Object {
	s.t.Helper()
	ctx, kube, wanted := s.t.Context(), stack.Kubernetes.Client, s.parse(manifest)
	wanted.SetNamespace(s.Name)
	testenv.Check(s.t, client.IgnoreNotFound(retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		live, managers := wanted.DeepCopy(), sets.New[string]()
		if err := kube.Get(ctx, client.ObjectKeyFromObject(live), live); err != nil {
			return err
		}
		for _, entry := range live.GetManagedFields() {
			if strings.HasPrefix(entry.Manager, "kubectl") {
				managers.Insert(entry.Manager)
			}
		}
		patch, err := csaupgrade.UpgradeManagedFieldsPatch(live, managers, fluxManager)
		if patch == nil {
			return err
		}
		return kube.Patch(ctx, live, client.RawPatch(types.JSONPatchType, patch), client.FieldOwner(fluxManager))
	})))
	testenv.Check(s.t, kube.Apply(ctx, client.ApplyConfigurationFromUnstructured(wanted), client.FieldOwner(fluxManager), client.ForceOwnership))
	return s.Object(wanted.GetAPIVersion(), wanted.GetKind(), wanted.GetName())
}

// serve installs a kind of another project, with no schema and no controller.
func (s *scene) serve(group, version, kind string) {
	s.t.Helper()
	plural := strings.ToLower(kind) + "s"
	s.Apply(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: ` + plural + "." + group + `}, spec: {
		group: ` + group + `, scope: Namespaced, names: {kind: ` + kind + `, plural: ` + plural + `}, versions: [{name: ` + version + `,
		served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`)
	testenv.Eventually(s.t, func() error {
		return stack.Kubernetes.Client.List(s.t.Context(), &unstructured.UnstructuredList{
			Object: map[string]any{"apiVersion": group + "/" + version, "kind": kind + "List"},
		})
	})
}

func (s *scene) expectField(o *testenv.Object, path, want string) {
	s.t.Helper()
	if got := o.Field(path); got != want {
		s.t.Errorf("%s: %s is %q, want %q", o, path, got, want)
	}
}

func TestThePauseOfTheManualOutlastsFlux(t *testing.T) {
	s := newScene(t)
	const paused = "metadata.annotations[crossplane.io/paused]"
	manifest := func(maxProducers string) string {
		return testenv.Manifest("Topic", "orders", inShop+", maxProducers: "+maxProducers)
	}
	topic := s.sync(manifest("3")).WaitReady()

	t.Log("Flux ends a plain pause.")
	s.run("kubectl annotate ptopic orders crossplane.io/paused=true")
	s.expectField(s.sync(manifest("3")), paused, "")

	for _, c := range []struct{ page, before, after string }{{"lifecycle.md", "3", "4"}, {"gitops.md", "4", "5"}} {
		s.run(quote(t, c.page, `(?m)^(kubectl annotate .*paused=true)$`))
		s.sync(manifest(c.after)).WaitFor("Ready=Unknown", "Paused")
		s.expectField(topic, paused, "true")
		s.admin.Expect(s.ordersPath+"/maxProducers", c.before)

		s.run(quote(t, "lifecycle.md", `(?m)^(kubectl annotate .*paused-)$`))
		topic.WaitReady()
		s.admin.Expect(s.ordersPath+"/maxProducers", c.after)
	}
	topic.Delete().WaitGone()
}

func TestTheMigrationOutlastsFlux(t *testing.T) {
	s := newScene(t)
	s.serve("kustomize.toolkit.fluxcd.io", "v1", "Kustomization")
	s.serve("resource.streamnative.io", "v1alpha1", "PulsarConnection")
	for _, c := range []struct{ manifest, command, path, want string }{
		{
			"{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: shop}, spec: {prune: true}}",
			"kubectl patch .*suspend", "spec.suspend", "true",
		},
		{
			"{apiVersion: resource.streamnative.io/v1alpha1, kind: PulsarConnection, metadata: {name: pulsar}}",
			"kubectl annotate ", "metadata.annotations[cloud.streamnative.io/managed]", "false",
		},
	} {
		s.sync(c.manifest)
		s.run(quote(t, "migration.md", "("+c.command+".*)"))
		s.expectField(s.sync(c.manifest), c.path, c.want)
	}

	t.Log("Flux takes over what kubectl has applied, and leaves the provider's record alone.")
	s.admin.Put(s.ordersPath, "")
	manifest := strings.ReplaceAll(testenv.Manifest("Topic", "orders", inShop+", maxProducers: 3", neverDelete), "$NS", s.Name)
	s.run("kubectl apply -f " + testenv.WriteFile(t, filepath.Join(t.TempDir(), "new.yaml"), "---\n"+manifest))
	topic := s.Object(testenv.APIVersion, "Topic", "orders").WaitReady()
	writes := len(s.admin.Writes(s.Name))
	stop := topic.Always(func(u *unstructured.Unstructured) error {
		if u.GetAnnotations()["pulsar.m.crossplane.io/pinned-name"] == "" || len(u.GetFinalizers()) == 0 {
			return fmt.Errorf("it has lost its pin or its finalizer: %v, %v", u.GetAnnotations(), u.GetFinalizers())
		}
		return nil
	})
	s.sync(manifest).Reconcile(1).WaitReady()
	stop()
	if managers := topic.Field("metadata.managedFields"); strings.Contains(managers, `"manager":"kubectl`) {
		t.Errorf("kubectl still manages fields: %s", managers)
	}
	if more := s.admin.Writes(s.Name)[writes:]; len(more) > 0 {
		t.Errorf("the takeover made the provider send %v", more)
	}
	topic.Delete().WaitGone()
}

func TestTheChecksForArgoCDJoinItsOtherSettings(t *testing.T) {
	s := newScene(t)
	want := s.parse(testenv.ReadFile(t, testenv.Path(t, "cluster", "argocd", "health.yaml"))).Object["data"].(map[string]any)
	want["resource.exclusions"], want["resource.customizations"] = "shipped", "mine"
	settings := s.Apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {resource.exclusions: shipped, resource.customizations: mine}}")
	s.run(quote(t, "gitops.md", `(?m)^(kubectl patch configmap argocd-cm .*)$`))
	if diff := cmp.Diff(want, settings.Get().Object["data"]); diff != "" {
		t.Error(diff)
	}
}

func TestTheChecksForFluxReachBothKustomizationsOfTheGuide(t *testing.T) {
	t.Parallel()
	dir, patch := t.TempDir(), testenv.ReadFile(t, testenv.Path(t, "cluster", "flux", "health.yaml"))
	testenv.WriteFile(t, filepath.Join(dir, "health.yaml"), patch)
	testenv.WriteFile(t, filepath.Join(dir, "pulsar.yaml"), quote(t, "gitops.md", "(?s)`pulsar.yaml`:\n\n```yaml\n(.*?)```"))
	testenv.WriteFile(t, filepath.Join(dir, "kustomization.yaml"), quote(t, "gitops.md", "(?s)```yaml\n(resources:.*?)```"))

	type spec struct {
		Wait             bool
		RetryInterval    string
		HealthCheckExprs []map[string]string
	}
	read := func(manifest string) spec {
		var kustomization struct{ Spec spec }
		testenv.Check(t, yaml.Unmarshal([]byte(manifest), &kustomization))
		return kustomization.Spec
	}
	var got []spec
	for manifest := range strings.SplitSeq(stack.Kubernetes.Kubectl(t, "kustomize", dir), "\n---\n") {
		got = append(got, read(manifest))
	}
	want := spec{Wait: true, RetryInterval: "30s", HealthCheckExprs: read(patch).HealthCheckExprs}
	if diff := cmp.Diff([]spec{want, want}, got); diff != "" {
		t.Error(diff)
	}
}
