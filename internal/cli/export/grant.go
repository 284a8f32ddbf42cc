package export

import (
	"context"
	"maps"
	"slices"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// roles maps a role to its actions.
type roles map[string][]string

// grants are those in a namespace's document.
type grants struct {
	Namespace roles            `json:"namespace_auth"`
	Topics    map[string]roles `json:"destination_auth"`
}

func readGrants(ctx context.Context, r pulsar.Reader, namespace pulsar.Name) (grants, error) {
	document, err := pulsar.Require[struct {
		Auth grants `json:"auth_policies"`
	}](ctx, r, namespace.Path())
	return document.Auth, err
}

func (e *Exporter) grants(target pulsar.Name, granted roles) []manifest.Object {
	var objects []manifest.Object
	for _, role := range slices.Sorted(maps.Keys(granted)) {
		name, err := pulsar.ParseGrant(target.String() + "/" + role)
		if err != nil {
			e.warn(target, "a grant is left out: %v", err)
			continue
		}
		spec := api.GrantParameters{Role: role, Actions: converge.Sorted(granted[role])}
		if target.Topic != "" {
			spec.Topic = target.String()
		} else {
			spec.Namespace = target.String()
		}
		if len(spec.Actions) > 0 {
			objects = append(objects, e.finish(&api.Grant{Spec: api.GrantSpec{ForProvider: spec}}, name)...)
		}
	}
	return objects
}

// warnOfStrayGrants names the grants whose topic is not exported. Some brokers repeat a topic's on its partitions.
func (e *Exporter) warnOfStrayGrants(g group, all grants) {
	exported := map[string]bool{}
	for _, topic := range g.topics {
		exported[topic.String()] = true
	}
	for _, topic := range slices.Sorted(maps.Keys(all.Topics)) {
		whole, _, _ := pulsar.CutPartition(topic)
		if len(all.Topics[topic]) > 0 && (!exported[whole] || !maps.EqualFunc(all.Topics[topic], all.Topics[whole], slices.Equal)) {
			e.warn(g.name, "the grants on %q are left out, since it is not among the topics", topic)
		}
	}
}
