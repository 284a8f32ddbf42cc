package docs

import (
	"io/fs"
	"strings"
	"testing"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

func TestReferenceHasARowForEveryFieldOfEveryKind(t *testing.T) {
	files, err := fs.Glob(repository, "package/crds/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no CRDs: %v", err)
	}
	for _, file := range files {
		var crd extv1.CustomResourceDefinition
		if err := yaml.Unmarshal(read(t, repository, file), &crd); err != nil {
			t.Fatal(err)
		}
		// A ProviderConfigUsage has no spec, and no page.
		spec, ok := crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"]
		if !ok {
			continue
		}
		if parameters, managed := spec.Properties["forProvider"]; managed {
			spec = parameters
		}
		name := "docs/reference/" + crd.Spec.Names.Singular + ".md"
		text := string(read(t, repository, name))
		for _, field := range fieldsOf(spec) {
			if !strings.Contains(text, "\n| `"+field+"` |") {
				t.Errorf("%s has no row for %s", name, field)
			}
		}
	}
}

// fieldsOf lists fields at any depth, but for the members of references and selectors.
func fieldsOf(s extv1.JSONSchemaProps) (names []string) {
	switch {
	case s.Items != nil:
		return fieldsOf(*s.Items.Schema)
	case s.AdditionalProperties != nil:
		return fieldsOf(*s.AdditionalProperties.Schema)
	}
	for name, property := range s.Properties {
		names = append(names, name)
		if !strings.Contains(name, "Ref") && !strings.HasSuffix(name, "Selector") {
			names = append(names, fieldsOf(property)...)
		}
	}
	return names
}
