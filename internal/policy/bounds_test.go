package policy

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/package/crds"
)

// numericFields goes by a CRD, so that it does not share a mistake with the code. It gives each path the unit of a sample.
func numericFields(t *testing.T, plural string) map[string]string {
	data, err := crds.Files.ReadFile(api.Group + "_" + plural + ".yaml")
	var crd extv1.CustomResourceDefinition
	if err == nil {
		err = yaml.Unmarshal(data, &crd)
	}
	if err != nil {
		t.Fatal(err)
	}
	units := map[string]string{}
	var walk func(path string, s extv1.JSONSchemaProps)
	walk = func(path string, s extv1.JSONSchemaProps) {
		says := func(text string) bool {
			return slices.ContainsFunc(s.XValidations, func(r extv1.ValidationRule) bool { return strings.Contains(r.Message, text) })
		}
		switch {
		case s.Type == "integer":
			units[path] = ""
		case s.XIntOrString && says("a duration"):
			units[path] = "h"
		case s.XIntOrString:
			units[path] = "Mi"
		case says("decimal"):
			units[path] = ".5"
		}
		for name, member := range s.Properties {
			walk(strings.TrimPrefix(path+"."+name, "."), member)
		}
	}
	walk("", crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties["forProvider"])
	return units
}

func TestEveryNumericFieldOfARowCanBeBounded(t *testing.T) {
	for plural, table := range map[string]Table{"namespaces": Namespace, "topics": Topic} {
		checked := 0
		for path, unit := range numericFields(t, plural) {
			at := slices.IndexFunc(table, func(r *Row) bool { return r.has(path) })
			if at < 0 {
				continue
			}
			checked++
			bound, err := ParseBound(path, "5"+unit)
			if err != nil {
				t.Errorf("%s: %v", path, err)
				continue
			}
			for text, want := range map[string]bool{"4" + unit: false, "5" + unit: false, "6" + unit: true, "-1": true} {
				document := Value(text)
				if unit != "" {
					document = encode(text)
				}
				for _, name := range slices.Backward(strings.Split(path, ".")) {
					document = encode(members{name: json.RawMessage(document)})
				}
				spec := OfNamespace(new(decode[api.NamespacePolicies](document)))
				if table[at].onTopic {
					spec = OfTopic(new(decode[api.TopicPolicies](document)))
				}
				v, err := table[at].want(spec)
				got := slices.ContainsFunc(table[at].Amounts(v), func(a Amount) bool { return a.Path == path && a.Exceeds(bound) })
				if err != nil || got != want {
					t.Errorf("%s of %s under a bound of 5%s: got %t, %v; want %t", document, plural, unit, got, err, want)
				}
			}
		}
		if checked < 40 {
			t.Errorf("found only %d numeric fields of %s", checked, plural)
		}
	}
}
