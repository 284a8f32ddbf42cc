package export

import (
	"context"
	"fmt"
	"maps"
	"slices"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// stats returns nothing for a non-partitioned topic with no cursor. Reading its stats would load it,
// and a stock broker deletes a loaded topic that is idle.
func (e *Exporter) stats(ctx context.Context, topic pulsar.Name) ([]pulsar.PartitionStats, error) {
	partitions, err := e.Client.PartitionCount(ctx, topic)
	if err != nil {
		return nil, err
	}
	if partitions == 0 {
		ledger, err := pulsar.Get[struct{ Cursors map[string]struct{} }](ctx, e.Client, topic.Path("internal-info"))
		if err != nil || len(ledger.Cursors) == 0 {
			return nil, err
		}
	}
	return e.Client.Stats(ctx, topic, partitions)
}

func (e *Exporter) subscriptions(ctx context.Context, topic pulsar.Name) ([]manifest.Object, error) {
	stats, err := e.stats(ctx, topic)
	if err != nil {
		return nil, fmt.Errorf("subscriptions: %w", err)
	}
	found := map[string][]pulsar.SubscriptionStats{}
	for _, partition := range stats {
		for name, subscription := range partition.Subscriptions {
			if subscription.Durable && name != pulsar.Compactor {
				found[name] = append(found[name], subscription)
			}
		}
	}
	var objects []manifest.Object
	for _, local := range slices.Sorted(maps.Keys(found)) {
		name, err := pulsar.ParseSubscription(topic.String() + "/" + local)
		if err != nil {
			e.warn(topic, "left out: %v", err)
			continue
		}
		cursors := found[local]
		if len(cursors) < len(stats) {
			e.warn(name, "left out: it is on %d of %d partitions, and a Subscription would create it on the others", len(cursors), len(stats))
			continue
		}
		spec := api.SubscriptionParameters{Name: name.String(), Properties: cursors[0].Properties}
		if !slices.ContainsFunc(cursors, func(c pulsar.SubscriptionStats) bool { return !c.Replicated }) {
			spec.Replicated = new(true)
		}
		differs := func(c pulsar.SubscriptionStats) bool { return !maps.Equal(c.Properties, spec.Properties) }
		if policy.CheckProperties(spec.Properties) != nil || slices.ContainsFunc(cursors, differs) {
			e.warn(name, "properties are left out, and stay as they are: they differ between partitions, or a spec cannot hold them")
			spec.Properties = nil
		}
		objects = append(objects, e.finish(&api.Subscription{Spec: api.SubscriptionSpec{ForProvider: spec}}, name)...)
	}
	return objects, nil
}
