package tenant

import (
	"context"
	"slices"

	"github.com/apache/pulsar-client-go/pulsaradmin/pkg/utils"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

func audit(ctx context.Context, a *converge.Audit) error {
	if a.Name.Namespace != "" || !a.Asks(converge.CheckUndeclared) {
		return nil
	}
	found, err := pulsar.Require[utils.TenantData](ctx, a.Cache, a.Name.Path())
	if pulsar.IsForbidden(err) {
		a.Unchecked = "this role may not read the tenant"
		return nil
	} else if err != nil {
		return err
	}
	a.ReportUndeclared(v1alpha1.TenantKind, a.Name, "")
	declaresRoles := func(mg v1alpha1.Resource) bool { return mg.(*v1alpha1.Tenant).Spec.ForProvider.AdminRoles != nil }
	if len(found.AdminRoles) > 0 && !slices.ContainsFunc(a.Declared[converge.Thing{Kind: v1alpha1.TenantKind, Name: a.Name}], declaresRoles) {
		a.ReportSetting(v1alpha1.TenantKind, a.Name, adminRoles, converge.List(converge.Sorted(found.AdminRoles)))
	}
	return nil
}
