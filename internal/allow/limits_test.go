package allow

import (
	"errors"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/kinds"
	"github.com/provider-pulsar/provider-pulsar/internal/limits"
)

func TestTheFirstRuleThatAdmitsAResourceGivesItsLimits(t *testing.T) {
	const small, large = "limits: {max: {partitions: 4}}", "limits: {max: {partitions: 64}}"
	own := []pulsar.Name{{Tenant: "acme", Namespace: "shop", Topic: "orders"}}
	both := append(own, pulsar.Name{Tenant: "acme", Namespace: "bank"})
	for _, c := range []struct {
		rules string
		names []pulsar.Name
		want  string
	}{
		{`[{` + small + `}, {}]`, own, "allow[0].limits.max"},
		{`[{}, {` + small + `}]`, own, ""},
		{`[{` + large + `}, {` + small + `}]`, own, ""},
		{`[{kinds: [Grant]}, {` + small + `}]`, own, "allow[1].limits.max"},
		// Naming another topic leads to a later rule, but not out of the first.
		{`[{pulsarNamespaces: [acme/shop], ` + small + `}, {` + large + `}]`, both, "allow[0].limits.max"},
		{`[{pulsarNamespaces: [acme/shop], ` + large + `}, {` + small + `}]`, both, "allow[1].limits.max"},
		// A rule that cannot be judged or read is not passed over.
		{`[{namespaceSelector: {matchLabels: {team: a}}, ` + small + `}, {}]`, own, "no labels"},
		{`[{limits: {max: {partition: 4}}}, {}]`, own, "allow[0].limits.max.partition: "},
		{`[{}, {limits: {max: {partition: 4}}}]`, own, ""},
	} {
		var rules Rules
		if err := yaml.UnmarshalStrict([]byte(c.rules), &rules.List); err != nil {
			t.Fatal(err)
		}
		found, err := rules.Admit(Request{Kind: kinds.All.Named(v1alpha1.TopicKind), Namespace: "shop", Names: c.names,
			Labels: func() (labels.Set, error) { return nil, errors.New("no labels") }})
		if err == nil {
			err = found.Check(limits.ForPartitions(8))
		}
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.rules, err, c.want)
		}
	}
}
