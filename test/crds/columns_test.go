package crds

import (
	"path/filepath"
	"slices"
	"testing"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func TestEveryKindThatKubectlGetPulsarListsShowsItsMessage(t *testing.T) {
	files, err := filepath.Glob(testenv.Path(t, "package", "crds", "*.yaml"))
	if err != nil || len(files) == 0 {
		t.Fatalf("found no CRDs: %v", err)
	}
	for _, file := range files {
		var crd extv1.CustomResourceDefinition
		testenv.Check(t, yaml.Unmarshal([]byte(testenv.ReadFile(t, file)), &crd))
		listed := slices.Contains(crd.Spec.Names.Categories, "pulsar")
		shown := slices.Contains(crd.Spec.Versions[0].AdditionalPrinterColumns, extv1.CustomResourceColumnDefinition{
			Name: "MESSAGE", Type: "string", Priority: 1, JSONPath: ".status.conditions[?(@.type=='Ready')].message",
		})
		if want := crd.Spec.Names.Kind != "ProviderConfigUsage"; listed != want || shown != want {
			t.Errorf("%s is listed: %t, and shows its message: %t; want %t", crd.Spec.Names.Kind, listed, shown, want)
		}
	}
}
