package topic

import (
	"context"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

func export(ctx context.Context, x *converge.Export) error {
	if x.Name.Topic == "" {
		return nil
	}
	observed, mg := &v1alpha1.Topic{}, &v1alpha1.Topic{}
	plan, err := bind(x.Subject(observed, true)).Observe(ctx)
	if err = converge.Unread(plan, err); reason.Of(err) == v1alpha1.ReasonMigrated {
		x.Incomplete = true
		x.Warn(x.Name, "left out: %v", err)
		return nil
	} else if err != nil || !plan.Exists {
		return err
	}
	if x.Incomplete = plan.Hidden != nil; x.Incomplete {
		x.Warn(x.Name, "its policies are left out, and stay as they are: %v", plan.Hidden)
	}
	spec, seen := &mg.Spec.ForProvider, observed.Status.AtProvider
	spec.Name, spec.TopicPolicies = seen.Name, seen.TopicPolicies
	if *seen.Partitions > 0 {
		spec.Partitions = seen.Partitions
	}
	if seen.SchemaInfo != nil {
		spec.SchemaInfo = exportSchema(ctx, x, &seen.SchemaInfo.SchemaInfo)
	}
	return x.AddExact(ctx, mg, policy.Topic, policy.OfTopic(&spec.TopicPolicies), func() { spec.TopicPolicies = v1alpha1.TopicPolicies{} })
}

// exportSchema returns a topic's latest schema, if a Topic can declare it. It reads only what was read before.
func exportSchema(ctx context.Context, x *converge.Export, info *v1alpha1.SchemaInfo) *v1alpha1.SchemaInfo {
	alone := &v1alpha1.Topic{Spec: v1alpha1.TopicSpec{ForProvider: v1alpha1.TopicParameters{SchemaInfo: info}}}
	err := x.Check(alone, x.Name)
	if err == nil {
		err = converge.Unread(bind(x.Subject(alone, false)).Observe(ctx))
	}
	if err != nil {
		x.Warn(x.Name, "schemaInfo is left out, and stays as it is: %v", err)
		return nil
	}
	return info
}
