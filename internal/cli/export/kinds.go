package export

import (
	"context"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

func (e *Exporter) tenant(ctx context.Context, name pulsar.Name) ([]manifest.Object, error) {
	plan, seen, err := e.session().Tenant(ctx, name, &api.TenantParameters{}, converge.Options{Observer: true})
	if pulsar.IsForbidden(err) {
		e.warn(name, "the Tenant is left out, since this role may not read it")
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

func (e *Exporter) topic(ctx context.Context, name pulsar.Name) ([]manifest.Object, error) {
	s, mg := e.session(), &api.Topic{}
	spec := &mg.Spec.ForProvider
	var seen api.TopicObservation
	plan, err := s.Topic(ctx, name, spec, &seen, converge.Options{Observer: true})
	if err = unread(plan, err); err != nil || !plan.Exists {
		return nil, err
	}
	if plan.Hidden != nil {
		e.incomplete.Store(name.InNamespace(), true)
		e.warn(name, "its policies are left out, and stay as they are: %v", plan.Hidden)
	}
	spec.Name, spec.TopicPolicies = seen.Name, seen.TopicPolicies
	if *seen.Partitions > 0 {
		spec.Partitions = seen.Partitions
	}
	if seen.SchemaInfo != nil {
		spec.SchemaInfo = e.schema(ctx, s, name, &seen.SchemaInfo.SchemaInfo)
	}
	return e.exact(mg, name, policies{
		table: policy.Topic,
		spec:  policy.OfTopic(&spec.TopicPolicies),
		clear: func() { spec.TopicPolicies = api.TopicPolicies{} },
		plan:  func() (converge.Plan, error) { return s.Topic(ctx, name, spec, &seen, converge.Options{}) },
	})
}

// unread returns the first reason for which a plan is incomplete.
func unread(plan converge.Plan, err error) error {
	if len(plan.Problems) > 0 {
		return plan.Problems[0]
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
