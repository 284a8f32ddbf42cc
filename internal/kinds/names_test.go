package kinds

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

func TestSpecExternalNameAndPinMustAgree(t *testing.T) {
	short := strings.NewReplacer("EXTERNAL", "crossplane.io/external-name", "PIN", v1alpha1.AnnotationPinnedName)
	for _, c := range []struct{ metadata, spec, want string }{
		{"", "namespace: a/b", "persistent://a/b/meta"},
		{"", "namespace: a/b, name: x, persistent: false", "non-persistent://a/b/x"},
		{"", "name: a/b/x", "persistent://a/b/x"},
		{"", "name: 'non-persistent://a/b/x'", "non-persistent://a/b/x"},
		{"annotations: {EXTERNAL: x}", "namespace: a/b", "persistent://a/b/x"},
		{"annotations: {EXTERNAL: a/b/x}", "", "persistent://a/b/x"},
		{"annotations: {EXTERNAL: x}", "name: 'non-persistent://a/b/x'", "non-persistent://a/b/x"},
		{"generateName: m, annotations: {EXTERNAL: x}", "namespace: a/b", "persistent://a/b/x"},

		{"generateName: m", "namespace: a/b", "InvalidSpec"},
		{"", "", "InvalidSpec"},
		{"annotations: {EXTERNAL: ..}", "namespace: a/b", "InvalidSpec"},
		{"", "namespace: a/b, name: a/c/x", "NameMismatch"},
		{"annotations: {EXTERNAL: z}", "name: a/b/x", "NameMismatch"},
		{"annotations: {EXTERNAL: 'persistent://a/b/x'}", "namespace: a/c", "NameMismatch"},
		{"annotations: {EXTERNAL: 'persistent://a/b/x'}", "persistent: false", "NameMismatch"},
		{"annotations: {EXTERNAL: z, PIN: 'persistent://a/b/x'}", "namespace: a/b", "NameMismatch"},
	} {
		var topic v1alpha1.Topic
		if err := yaml.UnmarshalStrict([]byte("{metadata: {name: meta, "+short.Replace(c.metadata)+"}, spec: {forProvider: {"+c.spec+"}}}"), &topic); err != nil {
			t.Fatal(err)
		}
		parent, _ := pulsar.ParseNamespace(topic.Spec.ForProvider.Namespace)
		name, err := All.Of(&topic).FullName(&topic, parent)
		if got := name.String() + string(reason.Of(err)); got != c.want {
			t.Errorf("%s | %s: got %s (%v), want %s", c.metadata, c.spec, got, err, c.want)
		}
	}
}
