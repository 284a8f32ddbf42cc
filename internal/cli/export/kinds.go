package export

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

func (e *Exporter) tenant(ctx context.Context, name pulsar.Name) ([]manifest.Object, error) {
	plan, seen, err := e.session().Tenant(ctx, name, &api.TenantParameters{}, converge.Options{Observer: true})
	if pulsar.IsForbidden(err) {
		e.warn(name, "the Tenant is left out, since only a superuser can read one")
		return nil, nil
	}
	if err != nil || !plan.Exists {
		return nil, err
	}
	spec := api.TenantParameters{Name: seen.Name, AllowedClusters: seen.AllowedClusters}
	if len(seen.AdminRoles) > 0 {
		spec.AdminRoles = seen.AdminRoles
	}
	return e.finish(&api.Tenant{Spec: api.TenantSpec{ForProvider: spec}}, name), nil
}

func (e *Exporter) namespace(ctx context.Context, s *converge.Session, name pulsar.Name) ([]manifest.Object, error) {
	mg := &api.Namespace{}
	spec := &mg.Spec.ForProvider
	plan, seen, err := s.Namespace(ctx, name, spec, converge.Options{Observer: true})
	if err = unread(plan, err); err != nil || !plan.Exists {
		return nil, err
	}
	spec.Name, spec.NamespacePolicies = seen.Name, seen.NamespacePolicies
	if len(spec.ReplicationClusters) == 1 {
		// Every namespace has its own cluster in the list, whether or not anyone set it.
		spec.ReplicationClusters = nil
	}
	return e.exact(mg, name, policies{
		table: policy.Namespace,
		spec:  policy.OfNamespace(&spec.NamespacePolicies),
		clear: func() { spec.NamespacePolicies = api.NamespacePolicies{} },
		plan: func() (converge.Plan, error) {
			plan, _, err := s.Namespace(ctx, name, spec, converge.Options{})
			return plan, err
		},
	})
}

// A ledger is what the metadata store holds of a non-partitioned topic. Reading it leaves the topic
// unloaded. Reading properties or stats would load it, and a stock broker deletes a loaded topic that is idle.
type ledger struct {
	Properties map[string]string   `json:"properties"`
	Cursors    map[string]struct{} `json:"cursors"`
}

var errFromLedger = errors.New("read from the ledger's metadata")

func (e *Exporter) topic(ctx context.Context, name pulsar.Name) ([]manifest.Object, error) {
	s, mg := e.session(), &api.Topic{}
	partitions, err := s.Partitions(ctx, name)
	if err != nil {
		return nil, err
	}
	var held map[string]error
	var stored ledger
	if partitions == 0 && name.Domain == pulsar.Persistent {
		held = map[string]error{policy.PropertiesRow: errFromLedger}
		if stored, err = pulsar.Get[ledger](ctx, s, name.Path("internal-info")); err != nil {
			return nil, err
		}
	}
	spec := &mg.Spec.ForProvider
	var seen api.TopicObservation
	plan, err := s.Topic(ctx, name, spec, &seen, converge.Options{Observer: true, Held: held})
	if err = unread(plan, err); err != nil || !plan.Exists {
		return nil, err
	}

	spec.Name, spec.TopicPolicies = seen.Name, seen.TopicPolicies
	if held != nil {
		spec.Properties = stored.Properties
	}
	if partitions > 0 {
		spec.Partitions = &partitions
	}
	if seen.SchemaInfo != nil {
		spec.SchemaInfo = e.schema(ctx, s, name, &seen.SchemaInfo.SchemaInfo)
	}
	objects, err := e.exact(mg, name, policies{
		table: policy.Topic,
		spec:  policy.OfTopic(&spec.TopicPolicies),
		clear: func() { spec.TopicPolicies = api.TopicPolicies{} },
		plan:  func() (converge.Plan, error) { return s.Topic(ctx, name, spec, &seen, converge.Options{Held: held}) },
	})
	if len(objects) == 0 || !e.Subscriptions || name.Domain != pulsar.Persistent || partitions == 0 && len(stored.Cursors) == 0 {
		return objects, err
	}
	subscriptions, err := e.subscriptions(ctx, s, name, partitions)
	return append(objects, subscriptions...), err
}

// unread returns why a policy could not be read.
func unread(plan converge.Plan, err error) error {
	if i := slices.IndexFunc(plan.Problems, func(problem error) bool { return !errors.Is(problem, errFromLedger) }); i >= 0 {
		return plan.Problems[i]
	}
	return err
}

// schema returns a topic's latest schema, if a Topic can declare it. The session has read all that this needs.
func (e *Exporter) schema(ctx context.Context, s *converge.Session, name pulsar.Name, info *api.SchemaInfo) *api.SchemaInfo {
	alone := &api.Topic{Spec: api.TopicSpec{ForProvider: api.TopicParameters{SchemaInfo: info}}}
	err := e.check(alone, name)
	if err == nil {
		err = unread(s.Topic(ctx, name, &alone.Spec.ForProvider, &api.TopicObservation{}, converge.Options{}))
	}
	if err != nil {
		e.warn(name, "schemaInfo is left out, and stays as it is: %v", err)
		return nil
	}
	return info
}

func (e *Exporter) subscriptions(ctx context.Context, s *converge.Session, topic pulsar.Name, partitions int32) ([]manifest.Object, error) {
	stats, err := s.Stats(ctx, topic, int(partitions))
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
