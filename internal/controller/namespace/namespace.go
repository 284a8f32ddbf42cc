// Package namespace converges Pulsar namespaces.
package namespace

import (
	"context"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/lifecycle"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/guard"
)

// Kind is Namespace.
var Kind = lifecycle.Kind[*v1alpha1.Namespace]{
	Name:    v1alpha1.NamespaceKind,
	Connect: func(p *lifecycle.Pass, mg *v1alpha1.Namespace) lifecycle.External { return &external{p, mg} },
}

type external struct {
	*lifecycle.Pass
	namespace *v1alpha1.Namespace
}

func (e *external) Observe(ctx context.Context) (converge.Plan, error) {
	spec := e.namespace.Spec.ForProvider
	o := e.PolicyOptions(ctx, &spec.SharedPolicies, spec.Replication)
	plan, seen, err := e.Session.Namespace(ctx, e.Name, &spec, o)
	if err == nil {
		e.namespace.Status.AtProvider = seen
	}
	return plan, err
}

func (e *external) Create(ctx context.Context) error {
	return e.Session.CreateNamespace(ctx, e.Name, &e.namespace.Spec.ForProvider)
}

func (e *external) Delete(ctx context.Context) error {
	return guard.DeleteNamespace(ctx, e.Session.Client, e.Name)
}
