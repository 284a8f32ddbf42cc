//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// A backup stands in for Velero 1.18. It has the objects as a restore creates them, and in that order.
type backup struct {
	name    string
	objects []unstructured.Unstructured
}

const restoreLabel = "velero.io/restore-name"

var backupCommand = regexp.MustCompile(`^velero backup create (\S+) --include-resources '(\S+)' --wait\n$`)

// backUp does what a velero command does.
func backUp(t *testing.T, kube *testenv.Kubernetes, command string) backup {
	t.Helper()
	arguments := backupCommand.FindStringSubmatch(command)
	if arguments == nil {
		t.Fatalf("the stand-in for Velero does not know the command %q", command)
	}
	b := backup{name: arguments[1], objects: listResources(t, kube, strings.Split(arguments[2], ",")...)}
	b.objects = slices.DeleteFunc(b.objects, func(o unstructured.Unstructured) bool { return o.GetDeletionTimestamp() != nil })
	for _, o := range b.objects {
		for _, field := range []string{"generateName", "uid", "resourceVersion", "generation", "creationTimestamp", "ownerReferences"} {
			unstructured.RemoveNestedField(o.Object, "metadata", field)
		}
		unstructured.RemoveNestedField(o.Object, "status")
		testenv.Check(t, unstructured.SetNestedField(o.Object, b.name, "metadata", "labels", restoreLabel))
	}

	// Namespaces and Secrets are among the resources that go first. The rest follow by their plural names.
	order := func(o unstructured.Unstructured) string {
		mapping, err := kube.Client.RESTMapper().RESTMapping(o.GroupVersionKind().GroupKind())
		testenv.Check(t, err)
		resource := mapping.Resource.GroupResource().String()
		return cmp.Or(map[string]string{"namespaces": "1", "secrets": "2"}[resource], resource)
	}
	slices.SortStableFunc(b.objects, func(a, b unstructured.Unstructured) int { return cmp.Compare(order(a), order(b)) })
	return b
}

// restore does what a velero command does, and calls created with each object that did not exist yet.
func (b backup) restore(t *testing.T, kube *testenv.Kubernetes, command string, created func(*unstructured.Unstructured)) {
	t.Helper()
	if want := "velero restore create " + b.name + " --from-backup " + b.name + " --wait\n"; command != want {
		t.Fatalf("the stand-in for Velero knows the command %q, and not %q", want, command)
	}
	for _, saved := range b.objects {
		o := saved.DeepCopy()
		err := kube.Client.Create(t.Context(), o)
		if apierrors.IsAlreadyExists(err) {
			continue
		}
		testenv.Check(t, err)
		managers, err := json.Marshal(saved.GetManagedFields())
		testenv.Check(t, err)
		patch := client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"managedFields": `+string(managers)+`}}`))
		testenv.Check(t, client.IgnoreNotFound(kube.Client.Patch(t.Context(), o, patch)))
		created(o)
	}
}

// find returns the saved object of a kind and name, for a test to change.
func (b backup) find(t *testing.T, kind, name string) map[string]any {
	t.Helper()
	i := slices.IndexFunc(b.objects, func(o unstructured.Unstructured) bool { return o.GetKind() == kind && o.GetName() == name })
	if i < 0 {
		t.Fatalf("the backup lacks %s %s", kind, name)
	}
	return b.objects[i].Object
}

// listResources returns the objects, in all namespaces, of each resource whose name matches a pattern such as *.example.com.
func listResources(t *testing.T, kube *testenv.Kubernetes, patterns ...string) []unstructured.Unstructured {
	t.Helper()
	resources := slices.DeleteFunc(strings.Fields(kube.Kubectl(t, "api-resources", "--verbs=list", "--output=name")), func(resource string) bool {
		return !slices.ContainsFunc(patterns, func(pattern string) bool {
			matches, err := path.Match(pattern, resource)
			testenv.Check(t, err)
			return matches
		})
	})
	var list unstructured.UnstructuredList
	testenv.Check(t, list.UnmarshalJSON([]byte(kube.Kubectl(t, "get", strings.Join(resources, ","), "--all-namespaces", "--show-managed-fields", "--output=json"))))
	return list.Items
}
