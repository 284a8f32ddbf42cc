// Package tenant converges Pulsar tenants.
package tenant

import (
	"context"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/lifecycle"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/guard"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// Kind is Tenant.
var Kind = lifecycle.Kind[*v1alpha1.Tenant]{
	Name:    v1alpha1.TenantKind,
	Connect: func(p *lifecycle.Pass, mg *v1alpha1.Tenant) lifecycle.External { return &external{p, mg} },
}

type external struct {
	*lifecycle.Pass
	tenant *v1alpha1.Tenant
}

// resolved returns a copy of the spec, with the clusters that it refers to.
func (e *external) resolved(ctx context.Context) (spec v1alpha1.TenantParameters, err error) {
	spec = e.tenant.Spec.ForProvider
	if links := spec.ClusterLinks(); links.Given() {
		spec.AllowedClusters, err = e.Clusters(ctx, links)
	}
	return spec, err
}

func (e *external) Observe(ctx context.Context) (converge.Plan, error) {
	o := e.Options()
	spec, unresolved := e.resolved(ctx)
	o.Held[policy.AllowedRow] = unresolved
	plan, seen, err := e.Session.Tenant(ctx, e.Name, &spec, o)
	if err == nil {
		e.tenant.Status.AtProvider = seen
	}
	return plan, err
}

func (e *external) Create(ctx context.Context) error {
	spec, err := e.resolved(ctx)
	if err != nil {
		return err
	}
	return e.Session.CreateTenant(ctx, e.Name, &spec)
}

func (e *external) Delete(ctx context.Context) error {
	return guard.DeleteTenant(ctx, e.Session.Client, e.Name)
}
