// Package crds checks the generated CRDs themselves.
package crds

import (
	"path/filepath"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// Kubernetes 1.30 ignores maxLength on an int-or-string field, and so prices each rule on a duration or a
// size as if the value filled a whole request. Without those bounds, a newer server does the same.
func TestRulesFitTheCostLimitsOfAnOlderAPIServer(t *testing.T) {
	files, err := filepath.Glob(testenv.Path(t, "package", "crds", "*.yaml"))
	testenv.Check(t, err)
	kube := testenv.StartKubernetes(t).Client
	unbounded := 0
	for _, file := range files {
		var crd unstructured.Unstructured
		testenv.Check(t, yaml.Unmarshal([]byte(testenv.ReadFile(t, file)), &crd))
		unbounded += unbound(crd.Object)
		if err := kube.Create(t.Context(), &crd, client.DryRunAll); err != nil {
			t.Errorf("%s: %v", filepath.Base(file), err)
		}
	}
	if unbounded == 0 {
		t.Error("found no int-or-string field with a maxLength")
	}
}

// unbound takes maxLength off the int-or-string fields in a JSON tree, and counts them.
func unbound(node any) (count int) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			count += unbound(item)
		}
	case map[string]any:
		if node["x-kubernetes-int-or-string"] == true && node["maxLength"] != nil {
			delete(node, "maxLength")
			count++
		}
		for _, member := range node {
			count += unbound(member)
		}
	}
	return count
}
