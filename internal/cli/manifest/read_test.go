package manifest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
)

const (
	first  = "apiVersion: v1\nkind: A\nmetadata:\n  name: zoë\n"
	second = `{"apiVersion": "v1", "kind": "B", "metadata": {"name": "b"}}`
	asJSON = `{"apiVersion": "v1", "kind": "A", "metadata": {"name": "zoë"}}`
)

func TestFilesAreReadAsPeopleSaveThem(t *testing.T) {
	both := first + "---\n" + second
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(both)
	for form, text := range map[string]string{
		"empty documents and comments": "# Title\n---\n---\n" + first + "--- # next\n# nothing\n---\n" + second + "\n---\n",
		"CRLF and a byte-order mark":   "\ufeff" + strings.ReplaceAll(both, "\n", "\r\n"),
		"CR alone":                     strings.ReplaceAll(both, "\n", "\r"),
		"UTF-16":                       utf16,
		"a stream of JSON":             "\ufeff" + asJSON + "\n" + second,
		"a list":                       "apiVersion: v1\nkind: List\nitems:\n- " + asJSON + "\n- " + second,
		"a list of a misspelt kind":    "apiVersion: v1\nkind: list\nitems:\n- " + asJSON + "\n- " + second,
		"an anchor with an override":   "apiVersion: v1\nkind: List\nitems:\n- &a " + asJSON + "\n- {<<: *a, kind: B, metadata: {name: b}}",
	} {
		documents, err := Parse("f", []byte(text))
		var got []string
		for _, d := range documents {
			got = append(got, d.String())
		}
		if want := []string{"f: A zoë", "f: B b"}; err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v; want %v", form, got, err, want)
		}
	}
}

func TestUnreadableFilesSayWhere(t *testing.T) {
	for text, want := range map[string]string{
		first + first:                         `stdin: line 5: mapping key "apiVersion" already defined at line 1`,
		first + "---\n" + first + "\tspec: 1": "stdin: yaml: line ",
		first + "---\nreplicas: 1":            "stdin: document 2: must be a Kubernetes object",
		"```yaml\n" + first:                   "such as a tab or the ``` of Markdown",
		"{\"a\": 1,\n// b\n\"b\": 2}":         "stdin: is neither JSON (line 2: invalid character '/'",
		"- a\n- b":                            "stdin: document 1: must be a Kubernetes object",
		first + "  labels: {a: 1}":            "metadata.labels: must be a string, not this number",
	} {
		if _, err := Read([]string{"-"}, strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func folder(t *testing.T, name, text string) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"a.yaml": {Data: []byte(first)}, name: {Data: []byte(text)}}); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestOtherToolsFilesInAFolderArePassedOver(t *testing.T) {
	for name, text := range map[string]string{
		"kustomization.yaml":      "resources: [a.yaml]",
		"base/kustomization.yml":  "kind: Kustomization\nresources: []",
		"prod/kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1beta1\nmetadata: {name: prod}",
		"Chart.yaml":              "apiVersion: v2\nname: shop",
		"values.yaml":             "metadata: none\nreplicas: 1\n---\nreplicas: 2",
		"patch.yaml":              "- {op: remove, path: /spec}",
		"order.json":              `{"type": "record", "name": "Order", "fields": []}`,
	} {
		dir := folder(t, name, text)
		documents, err := Read([]string{dir, filepath.Join(dir, "a.yaml")}, nil)
		if documents = slices.DeleteFunc(documents, Document.IsKustomization); err != nil || len(documents) != 1 {
			t.Errorf("beside %s: got %v, %v; want a.yaml once", name, documents, err)
		}
		if _, err := Read([]string{filepath.Join(dir, name)}, nil); (err == nil) != strings.Contains(name, "kustomization") {
			t.Errorf("%s by its name: got %v", name, err)
		}
	}
}

func TestAFaultyManifestInAFolderIsNotPassedOver(t *testing.T) {
	for _, text := range []string{
		"apiVersion: v1\nmetadata: {name: b}",
		"apiversion: v1\nKind: B",
		"metadata: {name: b}\nspec: {}",
		first + "---\nspec: {}",
		"spec: {}\n---\n" + first,
		"[" + second + "]",
		"kind: [",
	} {
		if _, err := Read([]string{folder(t, "b.yaml", text)}, nil); err == nil || !strings.Contains(err.Error(), "b.yaml") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func repeat(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func TestInputPastALimitIsRefusedByThatLimit(t *testing.T) {
	long, deep := strings.Repeat("x", 500_000), strings.Repeat("[", maxDepth)+strings.Repeat("]", maxDepth)
	for form, c := range map[string]struct{ text, want string }{
		"aliases of a long string": {first + "a: &a " + long + "\nb: [" + strings.Repeat("*a,", 3000) + "]", "line 6: aliases add more than the limit of 32 MiB"},
		"aliases in braces":        {"{a: &a " + long + ", b: [" + strings.Repeat("*a,", 3000) + "]}", "limit of 32 MiB"},
		"aliases after JSON":       {second + "\n---\na: &a " + long + "\nb: [" + strings.Repeat("*a,", 3000) + "]", "limit of 32 MiB"},
		"aliases of aliases":       {"a0: &a0 x\n" + repeat(60, "a%[2]d: &a%[2]d [*a%[1]d, *a%[1]d]\n"), "limit of 32 MiB"},
		"an alias of itself":       {"a: &a [*a]", "line 1: the alias *a must come after"},
		"deep YAML":                {first + "a: " + deep, "line 5: lists and maps are nested deeper than the limit of 100"},
		"very deep YAML":           {"a: " + strings.Repeat("[", 1_000_000), "nested deeper than the limit of 100"},
		"deep JSON":                {"{\n\"a\": " + deep + "}", "line 2: lists and maps are nested deeper"},
		"deep aliases":             {"a0: &a0 x\n" + repeat(maxDepth, "a%[2]d: &a%[2]d [*a%[1]d]\n"), "nested deeper"},
		"a large object":           {`{"apiVersion": "v1", "kind": "A", "a": "` + strings.Repeat(long, 7) + `"}`, "limit of 3 MiB for one object"},
	} {
		if _, err := Parse("f", []byte(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %.200v, want %s", form, err, c.want)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestEndlessInputIsRefused(t *testing.T) {
	if _, err := Read([]string{"-"}, endless{}); err == nil || !strings.Contains(err.Error(), "stdin: is larger than the limit of 128 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestALargeMapIsReadAndASpecThatHoldsItRefused(t *testing.T) {
	const topic = "apiVersion: pulsar.m.crossplane.io/v1alpha1\nkind: Topic\nmetadata: {name: a}\nspec:\n forProvider:\n  properties:\n"
	documents, err := Parse("f", []byte(topic+repeat(100_000, "   k%d: %d\n")))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := documents[0].Decode(Document{}); err == nil || !strings.Contains(err.Error(), "limit of 10000 values") {
		t.Errorf("got %.200v", err)
	}
}
