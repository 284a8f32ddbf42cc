package manifest

import (
	"slices"
	"strings"
	"testing"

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
		"- a\n- b":                            "stdin: document 1: must be a Kubernetes object",
		first + "  labels: {a: 1}":            "metadata.labels: must be a string, not this number",
	} {
		if _, err := Read([]string{"-"}, strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
