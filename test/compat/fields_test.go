package compat_test

import (
	"cmp"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/test/compat"
	"github.com/provider-pulsar/provider-pulsar/test/policies"
)

func TestReleasedCRDFieldsAreKept(t *testing.T) {
	t.Parallel()
	testenv.Check(t, compat.Check(t, "crds.yaml", fields(t, readAll(t, testenv.Path(t, "package", "crds")))))
}

func TestReleasedXRDFieldsAreKept(t *testing.T) {
	t.Parallel()
	rendered := t.TempDir()
	testenv.Output(t, exec.Command(testenv.Build(t, "./tools/xpkg"), "render", testenv.Path(t, "configuration"), rendered, "--registry=example.com", "--version=v0.0.0"))
	testenv.Check(t, compat.Check(t, "xrds.yaml", fields(t, readAll(t, rendered))))
}

// The owned-fields annotation stores these names. A policy that was renamed would no longer be un-set.
func TestReleasedPolicyNamesAreKept(t *testing.T) {
	t.Parallel()
	names := compat.Surface{}
	for kind, cases := range map[string]policies.Cases{"Namespace": policies.Namespace, "Topic": policies.Topic} {
		for _, c := range cases {
			names[kind+" "+c.Row] = compat.Item{}
		}
	}
	testenv.Check(t, compat.Check(t, "policies.yaml", names))
}

func TestBreakingChangesToASchemaAreFound(t *testing.T) {
	t.Parallel()
	const released = `{spec: {names: {kind: K, plural: ks, shortNames: [k]}, scope: Namespaced, versions: [{name: v1, served: true, schema: {openAPIV3Schema: {
  type: object, required: [id], properties: {id: {type: string}, mode: {type: string, enum: [a, b], default: a},
  rules: {type: array, maxItems: 5, items: {type: object, properties: {size: {type: integer, minimum: 1}}}}}}}}]}}`
	for _, c := range []struct{ from, to, want string }{
		{"size:", "bytes:", "K/v1.rules[].size was removed"},
		{"served: true", "served: false", "K/v1 was removed"},
		{"shortNames: [k]", "shortNames: []", "K no longer has k"},
		{"id: {type: string}", "id: {type: integer}", "K/v1.id changed its type from string to integer"},
		{"[id]", "[id, rules]", "K/v1.rules is now required"},
		{"[id], properties: {", "[id, more], properties: {more: {type: string}, ", "K/v1.more is new, and required"},
		{"[a, b]", "[a]", "K/v1.mode no longer takes b"},
		{"id: {", "id: {enum: [a], ", "K/v1.id now takes only [a]"},
		{"default: a", "default: b", "K/v1.mode changed its default from `a` to `b`"},
		{"maxItems: 5", "maxItems: 4", "K/v1.rules has a lower maximum"},
		{"minimum: 1", "minimum: 2", "K/v1.rules[].size has a higher minimum"},
		{"[a, b]", "[a, b, c]", ""},
		{"maxItems: 5", "maxItems: 6", ""},
		{"required: [id], properties: {", "properties: {more: {type: object, required: [x], properties: {x: {type: string}}}, ", ""},
	} {
		found := compat.Breaks(fields(t, "---\n"+released), fields(t, "---\n"+strings.Replace(released, c.from, c.to, 1)))
		if first := cmp.Or(found...); first != c.want {
			t.Errorf("changing %q to %q breaks %q, want %q", c.from, c.to, found, c.want)
		}
	}
}

// readAll joins the YAML files of a folder.
func readAll(t *testing.T, dir string) (stream string) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, "*.yaml"))
	testenv.Check(t, err)
	for _, file := range files {
		stream += "\n---\n" + testenv.ReadFile(t, file)
	}
	return stream
}

// fields lists the kinds, served versions and fields of the CRDs and XRDs in a YAML stream.
func fields(t *testing.T, stream string) compat.Surface {
	t.Helper()
	surface := compat.Surface{}
	for documents := yaml.NewYAMLToJSONDecoder(strings.NewReader(stream)); ; {
		var definition struct {
			Spec struct {
				extv1.CustomResourceDefinitionSpec
				ClaimNames extv1.CustomResourceDefinitionNames
			}
		}
		err := documents.Decode(&definition)
		if errors.Is(err, io.EOF) {
			return surface
		}
		testenv.Check(t, err)
		spec := definition.Spec
		for _, names := range []extv1.CustomResourceDefinitionNames{spec.Names, spec.ClaimNames} {
			if names.Kind != "" {
				surface[names.Kind] = compat.Item{Type: string(spec.Scope), Has: slices.Concat([]string{names.Plural + "." + spec.Group}, names.ShortNames, names.Categories)}
			}
		}
		for _, version := range spec.Versions {
			if version.Served {
				addField(surface, spec.Names.Kind+"/"+version.Name, version.Schema.OpenAPIV3Schema, false)
			}
		}
	}
}

func addField(surface compat.Surface, name string, schema *extv1.JSONSchemaProps, required bool) {
	item := compat.Item{
		Type:     cmp.Or(schema.Type, "any"),
		Required: required && schema.Default == nil,
		Min:      cmp.Or(schema.Minimum, float(cmp.Or(schema.MinLength, schema.MinItems, schema.MinProperties))),
		Max:      cmp.Or(schema.Maximum, float(cmp.Or(schema.MaxLength, schema.MaxItems, schema.MaxProperties))),
	}
	if schema.XIntOrString {
		item.Type = "int-or-string"
	}
	if schema.Default != nil {
		item.Default = strings.Trim(string(schema.Default.Raw), `"`)
	}
	for _, value := range schema.Enum {
		item.Enum = append(item.Enum, strings.Trim(string(value.Raw), `"`))
	}
	surface[name] = item

	for field, property := range schema.Properties {
		addField(surface, name+"."+field, &property, slices.Contains(schema.Required, field))
	}
	if schema.Items != nil {
		addField(surface, name+"[]", schema.Items.Schema, false)
	}
	if values := schema.AdditionalProperties; values != nil && values.Schema != nil {
		addField(surface, name+"[key]", values.Schema, false)
	}
}

func float(n *int64) *float64 {
	if n == nil {
		return nil
	}
	return new(float64(*n))
}
