package config

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

func TestOneRuleMustAdmitKindNamespaceAndEveryName(t *testing.T) {
	inShop := metav1.ObjectMeta{Namespace: "shop"}
	topic, tenant := &v1alpha1.Topic{ObjectMeta: inShop}, &v1alpha1.Tenant{ObjectMeta: inShop}
	orders := pulsar.Name{Domain: pulsar.Persistent, Tenant: "acme", Namespace: "shop", Topic: "orders"}
	own, both := []pulsar.Name{orders}, []pulsar.Name{orders, {Tenant: "acme", Namespace: "bank"}}
	for _, c := range []struct {
		rules string
		mg    v1alpha1.Resource
		names []pulsar.Name
		want  bool
	}{
		{`[]`, topic, own, false},
		{`[{}]`, tenant, []pulsar.Name{{Tenant: "acme"}}, true},
		{`[{kinds: []}]`, topic, own, false},
		{`[{kinds: [Grant]}, {kinds: [Topic]}]`, topic, own, true},
		{`[{pulsarNamespaces: []}]`, topic, own, false},
		{`[{pulsarNamespaces: ["acme/{namespace}"]}]`, topic, own, true},
		{`[{pulsarNamespaces: ["acme/sho", "cme/shop", "acme/shop?"]}]`, topic, own, false},
		{`[{pulsarNamespaces: ["acme/{namespace}"]}]`, topic, both, false},
		{`[{pulsarNamespaces: [acme/shop, "*/ba*"]}]`, topic, both, true},
		{`[{pulsarNamespaces: [acme/shop]}, {pulsarNamespaces: [acme/bank]}]`, topic, both, false},
		{`[{pulsarNamespaces: [acme/shop], kinds: [Grant]}, {pulsarNamespaces: [acme/bank], kinds: [Topic]}]`, topic, own, false},
		{`[{pulsarNamespaces: ["*/*"], kinds: [Tenant]}]`, tenant, nil, false},
		{`[{pulsarNamespaces: ["*/*"]}]`, topic, []pulsar.Name{{Tenant: "acme"}}, false},
		{`[{pulsarNamespaces: ["acme/["]}]`, topic, own, false},
		{`[{namespaceSelector: {}}]`, topic, own, true},
		{`[{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: bank}}}]`, topic, own, false},
		{`[{namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [bank, shop]}]}}]`, topic, own, true},
		{`[{namespaceSelector: {matchExpressions: [{key: team, operator: Unheard}]}}]`, topic, own, false},
		// This Config cannot read labels, and need not.
		{`[{namespaceSelector: {matchLabels: {team: a}}}, {kinds: [Topic]}]`, topic, own, true},
	} {
		config := &Config{spec: &v1alpha1.ClusterProviderConfigSpec{}}
		if err := yaml.UnmarshalStrict([]byte(c.rules), &config.spec.Allow); err != nil {
			t.Fatal(err)
		}
		err := config.Allow(t.Context(), c.mg, c.names...)
		if c.want && err != nil || !c.want && reason.Of(err) != v1alpha1.ReasonNotAllowed {
			t.Errorf("%s for a %s with %q: got %v, want allowed to be %t", c.rules, c.mg.Identity().Kind, c.names, err, c.want)
		}
	}
}
