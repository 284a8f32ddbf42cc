// Package tenant is the kind Tenant.
package tenant

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/apache/pulsar-client-go/pulsaradmin/pkg/admin/config"
	"github.com/apache/pulsar-client-go/pulsaradmin/pkg/utils"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// Kind is Tenant.
var Kind = &converge.Kind{
	Name:   v1alpha1.TenantKind,
	Parse:  pulsar.ParseTenant,
	Bind:   func(s *converge.Subject) converge.External { return &tenant{s, s.Resource.(*v1alpha1.Tenant)} },
	Export: export,
	Audit:  audit,
}

const adminRoles = "adminRoles"

type tenant struct {
	*converge.Subject
	mg *v1alpha1.Tenant
}

// allowedClusters returns the declared list, by value or by reference, or nil if there is none.
func (t *tenant) allowedClusters(ctx context.Context) ([]string, error) {
	if links := t.mg.Spec.ForProvider.ClusterLinks(); links.Given() {
		return t.LinkedClusters(ctx, links)
	}
	return t.mg.Spec.ForProvider.AllowedClusters, nil
}

func (t *tenant) Observe(ctx context.Context) (converge.Plan, error) {
	found, err := pulsar.Require[utils.TenantData](ctx, t.Cache, t.Name.Path())
	if pulsar.IgnoreNotFound(err) != nil {
		return converge.Plan{}, err
	}
	plan, seen := converge.Plan{Exists: err == nil}, v1alpha1.TenantObservation{}
	if plan.Exists {
		seen = v1alpha1.TenantObservation{Name: t.Name.String(), AdminRoles: converge.Sorted(found.AdminRoles), AllowedClusters: converge.Sorted(found.AllowedClusters)}
	}
	compare := func(field string, found, wanted []string, at func(*utils.TenantData) *[]string) {
		plan.Owned = append(plan.Owned, field)
		if wanted = converge.Sorted(wanted); !slices.Equal(found, wanted) {
			c := converge.Change{
				Field: field, Found: converge.List(found), Wanted: converge.List(wanted),
				Apply: func(ctx context.Context, w *converge.Writer) error { return t.update(ctx, w, wanted, at) },
			}
			if lost := converge.Without(found, wanted); field == adminRoles && len(lost) > 0 {
				c.Danger = converge.List(lost) + " can no longer manage the tenant"
			}
			plan.Changes = append(plan.Changes, c)
		}
	}
	if roles := t.mg.Spec.ForProvider.AdminRoles; roles != nil || t.Owned.Has(adminRoles) && len(seen.AdminRoles) > 0 {
		compare(adminRoles, seen.AdminRoles, roles, func(d *utils.TenantData) *[]string { return &d.AdminRoles })
	}
	if clusters, err := t.allowedClusters(ctx); err != nil {
		plan.Problems = append(plan.Problems, err)
	} else if clusters != nil {
		compare(policy.AllowedRow, seen.AllowedClusters, clusters, func(d *utils.TenantData) *[]string { return &d.AllowedClusters })
	}
	if last := t.mg.Status.AtProvider; !plan.Exists && t.WasOwner {
		// It comes back with these, but for roles that were to be un-set.
		if seen.AllowedClusters = last.AllowedClusters; !t.Owned.Has(adminRoles) {
			seen.AdminRoles = last.AdminRoles
		}
	}
	t.mg.Status.AtProvider = seen
	return plan, nil
}

// Create creates the tenant, by default as it was before, or else on every cluster that the broker knows.
func (t *tenant) Create(ctx context.Context, w *converge.Writer) error {
	clusters, err := t.allowedClusters(ctx)
	if err != nil {
		return err
	}
	last, roles := t.mg.Status.AtProvider, t.mg.Spec.ForProvider.AdminRoles
	if roles == nil {
		roles = last.AdminRoles
	}
	if clusters == nil {
		if clusters, err = t.Clusters(ctx); err != nil {
			return fmt.Errorf("%s: %w", policy.AllowedRow, err)
		}
		if last.AllowedClusters != nil {
			clusters = slices.DeleteFunc(clusters, func(name string) bool { return !slices.Contains(last.AllowedClusters, name) })
		}
	}
	data := utils.TenantData{Name: t.Name.Tenant, AdminRoles: converge.Sorted(roles), AllowedClusters: clusters}
	switch err := w.Admin(config.V2).Tenants().CreateWithContext(ctx, data); {
	case pulsar.IsForbidden(err):
		return fmt.Errorf("creating a tenant needs a superuser: %w", pulsar.Cause(err))
	case err != nil:
		return fmt.Errorf("with %s %s: %w", policy.AllowedRow, converge.List(clusters), pulsar.Cause(err))
	}
	return w.Confirm(ctx, t.Name.Path(), converge.Exists)
}

// update changes one list. A write replaces the whole tenant, so it repeats the other list as it was read.
func (t *tenant) update(ctx context.Context, w *converge.Writer, wanted []string, at func(*utils.TenantData) *[]string) error {
	data, err := pulsar.Require[utils.TenantData](ctx, t.Cache, t.Name.Path())
	if err != nil {
		return err
	}
	data.Name, *at(&data) = t.Name.Tenant, wanted
	if err := w.Admin(config.V2).Tenants().UpdateWithContext(ctx, data); err != nil {
		return pulsar.Cause(err)
	}
	return w.Confirm(ctx, t.Name.Path(), func(body []byte) bool {
		var now utils.TenantData
		return json.Unmarshal(body, &now) == nil && slices.Equal(converge.Sorted(*at(&now)), wanted)
	})
}

// Delete deletes the tenant once it has no namespace.
func (t *tenant) Delete(ctx context.Context, w *converge.Writer) error {
	namespaces, err := pulsar.Require[[]string](ctx, w, pulsar.Path("namespaces", t.Name.Tenant))
	if err != nil {
		return pulsar.IgnoreNotFound(err)
	}
	if len(namespaces) > 0 {
		return converge.Blocked(fmt.Errorf("the tenant still has namespaces: %s", converge.Some(namespaces)), converge.AdviceEmpty)
	}
	return converge.BlockedIfRefused(w.Delete(ctx, t.Name.Path()), "Empty the tenant first")
}

func export(ctx context.Context, x *converge.Export) error {
	if x.Name.Namespace != "" {
		return nil
	}
	found, err := pulsar.Require[utils.TenantData](ctx, x.Cache, x.Name.Path())
	if pulsar.IsForbidden(err) {
		x.Warn(x.Name, "the Tenant is left out, since this role may not read it")
		return nil
	} else if err != nil {
		return err
	}
	spec := v1alpha1.TenantParameters{Name: x.Name.String(), AllowedClusters: converge.Sorted(found.AllowedClusters)}
	if len(found.AdminRoles) > 0 {
		spec.AdminRoles = converge.Sorted(found.AdminRoles)
	}
	x.Add(&v1alpha1.Tenant{Spec: v1alpha1.TenantSpec{ForProvider: spec}}, x.Name)
	return nil
}
