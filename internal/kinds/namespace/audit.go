package namespace

import (
	"context"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

func audit(ctx context.Context, a *converge.Audit) error {
	if !a.IsNamespace() {
		return nil
	}
	a.ReportUndeclared(v1alpha1.NamespaceKind, a.Name, "")
	var specs []policy.Spec
	var linked bool
	for _, mg := range a.Declared[converge.Thing{Kind: v1alpha1.NamespaceKind, Name: a.Name}] {
		spec := &mg.(*v1alpha1.Namespace).Spec.ForProvider
		specs, linked = append(specs, policy.OfNamespace(&spec.NamespacePolicies)), linked || spec.Links().Given()
	}
	return a.ReportPolicies(ctx, v1alpha1.NamespaceKind, policy.Namespace, specs, func(row *policy.Row, v policy.Value) bool {
		// Every namespace has its own cluster in the list, whether or not anyone set it.
		return row.Name == policy.ReplicationRow && (linked || len(v.List()) == 1)
	})
}
