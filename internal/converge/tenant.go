package converge

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/pulsar-client-go/pulsaradmin/pkg/admin/config"
	"github.com/apache/pulsar-client-go/pulsaradmin/pkg/utils"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

const adminRoles = "adminRoles"

// Tenant compares a tenant with its spec, and returns what to show of it.
func (s *Session) Tenant(ctx context.Context, name pulsar.Name, spec *v1alpha1.TenantParameters, o Options) (Plan, v1alpha1.TenantObservation, error) {
	var seen v1alpha1.TenantObservation
	found, err := pulsar.Require[utils.TenantData](ctx, s, name.Path())
	if pulsar.IgnoreNotFound(err) != nil {
		return Plan{}, seen, err
	}
	plan := Plan{Exists: err == nil}
	if plan.Exists {
		seen = v1alpha1.TenantObservation{Name: name.String(), AdminRoles: Sorted(found.AdminRoles), AllowedClusters: Sorted(found.AllowedClusters)}
	}
	compare := func(field string, found, wanted []string, at func(*utils.TenantData) *[]string) {
		plan.Owned = append(plan.Owned, field)
		if wanted = Sorted(wanted); !slices.Equal(found, wanted) {
			plan.Changes = append(plan.Changes, Change{
				Field: field, Found: List(found), Wanted: List(wanted),
				Apply: func(ctx context.Context) error { return s.updateTenant(ctx, name, wanted, at) },
			})
		}
	}
	if spec.AdminRoles != nil || o.Owned.Has(adminRoles) && len(seen.AdminRoles) > 0 {
		compare(adminRoles, seen.AdminRoles, spec.AdminRoles, func(t *utils.TenantData) *[]string { return &t.AdminRoles })
	}
	if held := o.Held[policy.AllowedRow]; held != nil {
		plan.Problems = append(plan.Problems, held)
	} else if spec.AllowedClusters != nil {
		compare(policy.AllowedRow, seen.AllowedClusters, spec.AllowedClusters, func(t *utils.TenantData) *[]string { return &t.AllowedClusters })
	}
	return plan, seen, nil
}

// CreateTenant creates a tenant, by default on every cluster that the broker knows.
func (s *Session) CreateTenant(ctx context.Context, name pulsar.Name, spec *v1alpha1.TenantParameters) error {
	tenant := utils.TenantData{Name: name.Tenant, AdminRoles: Sorted(spec.AdminRoles), AllowedClusters: spec.AllowedClusters}
	if tenant.AllowedClusters == nil {
		var err error
		if tenant.AllowedClusters, err = s.Clusters(ctx); err != nil {
			return fmt.Errorf("%s: %w", policy.AllowedRow, err)
		}
	}
	switch err := s.Admin(config.V2).Tenants().CreateWithContext(ctx, tenant); {
	case pulsar.IsForbidden(err):
		return fmt.Errorf("creating a tenant needs a superuser: %w", pulsar.Cause(err))
	case err != nil:
		return fmt.Errorf("with %s %s: %w", policy.AllowedRow, List(tenant.AllowedClusters), pulsar.Cause(err))
	}
	return s.Confirm(ctx, name.Path(), Exists)
}

// updateTenant changes one list. A write replaces the whole tenant, so it repeats the other as read.
func (s *Session) updateTenant(ctx context.Context, name pulsar.Name, wanted []string, at func(*utils.TenantData) *[]string) error {
	tenant, err := pulsar.Get[utils.TenantData](ctx, s, name.Path())
	if err != nil {
		return err
	}
	tenant.Name, *at(&tenant) = name.Tenant, wanted
	if err := s.Admin(config.V2).Tenants().UpdateWithContext(ctx, tenant); err != nil {
		return pulsar.Cause(err)
	}
	return s.Confirm(ctx, name.Path(), func(body []byte) bool {
		var now utils.TenantData
		return json.Unmarshal(body, &now) == nil && slices.Equal(Sorted(*at(&now)), wanted)
	})
}

// Sorted returns a set of names in order. It is never nil, which the broker would store as null.
func Sorted(names []string) []string {
	sorted := append([]string{}, names...)
	slices.Sort(sorted)
	return slices.Compact(sorted)
}

// List writes names for a person.
func List(names []string) string { return "[" + strings.Join(names, ", ") + "]" }
