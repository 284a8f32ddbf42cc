package files

import (
	"fmt"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
)

func parse(t *testing.T, documents ...string) []manifest.Document {
	parsed, err := manifest.Parse("test", []byte("---\n"+strings.Join(documents, "\n---\n")))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func object(kind, metadata, forProvider string) string {
	return fmt.Sprintf("{apiVersion: pulsar.m.crossplane.io/v1alpha1, kind: %s, metadata: {%s}, spec: {forProvider: {%s}}}", kind, metadata, forProvider)
}

func TestOnlyANearMissOfTheAPIGroupIsRefused(t *testing.T) {
	for apiVersion, refused := range map[string]bool{
		"pulsar.crossplane.io/v1alpha1": true, "pulsr.m.crossplane.io/v1alpha1": true, "Pulsar.M.Crossplane.IO/v1alpha1": true, "pulsar.m.crossplane.io": true,
		"pulsar.m.upbound.io/v1alpha1": true, "pulsar.m.crossplane.io/v1": true,
		"kafka.m.crossplane.io/v1alpha1": false, "pubsub.gcp.m.upbound.io/v1beta1": false, "sql.m.crossplane.io/v1alpha1": false, "v1": false,
	} {
		document := strings.Replace(object("Topic", "name: orders", "namespace: acme/shop"), "pulsar.m.crossplane.io/v1alpha1", apiVersion, 1)
		if set := Load(t.Context(), parse(t, document)); (len(set.Refused) > 0) != refused {
			t.Errorf("%s: refused: %v", apiVersion, set.Refused)
		}
	}
}

func TestComposedResourcesFindTheirSiblingsAndTheirBase(t *testing.T) {
	part := func(owner, kind, name, forProvider string) string {
		return object(kind, fmt.Sprintf(`generateName: %s-, annotations: {crossplane.io/composition-resource-name: %s},
  ownerReferences: [{apiVersion: a.io/v1, kind: Stream, name: %[1]s, uid: "", controller: true}]`, owner, name), forProvider)
	}
	const sibling = "topicSelector: {matchControllerRef: true}, actions: [consume], role: "
	documents := parse(t, part("a", "Grant", "x", sibling+"x"), part("a", "Topic", "topic", "name: acme/shop/a"),
		part("b", "Topic", "topic", "name: acme/shop/b"), part("b", "Grant", "x", sibling+"x"), part("b", "Grant", "z", sibling+"z"))
	set := Load(t.Context(), documents).Edit(t.Context(), documents[:4])
	var got []string
	for _, r := range append(set.Resources, set.Removed...) {
		got = append(got, fmt.Sprint(strings.TrimPrefix(r.Name.String(), "persistent://acme/shop/"), ":", r.Base != nil))
	}
	if want := "a/x:true a:true b:true b/x:true b/z:false"; strings.Join(got, " ") != want {
		t.Errorf("got %v and %v, want %s", got, set.Refused, want)
	}
}
