package manifest

import (
	"bytes"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
)

func written(t *testing.T, spec api.TopicParameters) []byte {
	topic := &api.Topic{Spec: api.TopicSpec{ForProvider: spec}}
	topic.Name, topic.Status.AtProvider.Name = "orders", "not written"
	Management{NoDelete: true}.Apply(topic)
	var text bytes.Buffer
	if err := Write(&text, topic); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

func TestKeysAreInTheOrderOfTheReferenceAndShortListsOnOneLine(t *testing.T) {
	spec := api.TopicParameters{Name: "acme/shop/orders", Partitions: new(int32(4)), SchemaInfo: &api.SchemaInfo{Type: "AVRO", Schema: "{\n}"}}
	spec.MessageTTL, spec.Deduplication = api.NewDuration("1h"), new(true)
	spec.ReplicationClusters = []string{"east", "no"}
	spec.ShadowTopics = []string{"persistent://acme/shop/orders-copy-1", "persistent://acme/shop/orders-copy-2"}
	const want = `---
apiVersion: pulsar.m.crossplane.io/v1alpha1
kind: Topic
metadata:
  name: orders
spec:
  forProvider:
    name: acme/shop/orders
    partitions: 4
    schemaInfo:
      type: AVRO
      schema: |-
        {
        }
    messageTTL: 1h
    deduplication: true
    replicationClusters: [east, "no"]
    shadowTopics:
    - persistent://acme/shop/orders-copy-1
    - persistent://acme/shop/orders-copy-2
  managementPolicies: [Observe, Create, Update]
`
	if difference := cmp.Diff(want, string(written(t, spec))); difference != "" {
		t.Error(difference)
	}
}

func FuzzAnyTextIsReadBackAsWritten(f *testing.F) {
	for _, text := range []string{
		"", "y", "Off", "~", "null", "<<", "1_000", "1:30", "0o7", "0x1F", "1e3", ".5", "-.inf", "2024-01-02", "a: b", "a #b", "[a", "a,b", "a?", "*a", "- a", "---",
		" a", "a ", "\ta", "a\n", "a\n\n", "\na", "a \nb", "a\n---\nb", "a\n\tb", "a\r\nb", "a\u0085b", "a\u2028b", "\ufeffa", "\x7f", "заказы 📦", strings.Repeat("long ", 300),
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		var spec api.TopicParameters
		spec.Properties, spec.ShadowTopics = map[string]string{text: text}, []string{text, text}
		data := written(t, spec)
		documents, err := Parse("f", data)
		var got api.Topic
		if err == nil {
			err = Unmarshal(documents[0].JSON, &got)
		}
		if err != nil || !reflect.DeepEqual(got.Spec.ForProvider, spec) {
			t.Errorf("%q is read as %q, %v, from:\n%s", text, got.Spec.ForProvider.Properties, err, data)
		}
	})
}
