// Package namespace is the kind Namespace.
package namespace

import (
	"context"
	"net/http"

	"k8s.io/utils/ptr"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/limits"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// Kind is Namespace.
var Kind = &converge.Kind{
	Name:          v1alpha1.NamespaceKind,
	Parse:         pulsar.ParseNamespace,
	IsShort:       converge.HasNoSlash,
	KeepsMessages: true,
	Bind:          func(s *converge.Subject) converge.External { return &namespace{s, s.Resource.(*v1alpha1.Namespace)} },
	Export:        export,
	Audit:         audit,
}

type namespace struct {
	*converge.Subject
	mg *v1alpha1.Namespace
}

type bundles struct {
	Bundles struct {
		Count int32 `json:"numBundles"`
	} `json:"bundles,omitzero"`
}

func (n *namespace) Observe(ctx context.Context) (converge.Plan, error) {
	found, err := pulsar.Require[struct {
		bundles
		Deleted bool
	}](ctx, n.Cache, n.Name.Path())
	if pulsar.IgnoreNotFound(err) != nil {
		return converge.Plan{}, err
	}
	spec := n.mg.Spec.ForProvider
	c := converge.Comparison{Subject: n.Subject, Table: policy.Namespace, Spec: policy.OfNamespace(&spec.NamespacePolicies), Replication: spec.Replication}
	plan, err := c.Plan(ctx, err == nil)
	if err != nil {
		return plan, err
	}
	n.planGrants(ctx, &plan)
	plan.CreationAsks = limits.ForBundles(ptr.Deref(spec.Bundles, 0))
	var seen v1alpha1.NamespaceObservation
	if plan.Exists {
		seen.Name, seen.Bundles = n.Name.String(), found.Bundles.Count
		c.Show(policy.OfNamespace(&seen.NamespacePolicies))
	} else if n.WasOwner {
		seen.Bundles = n.mg.Status.AtProvider.Bundles // It comes back with as many.
	}
	if found.Deleted {
		plan.Problems = append(plan.Problems, reason.New(v1alpha1.ReasonDeletionIncomplete,
			"Pulsar began to delete the namespace and did not finish, so its topics cannot be used; delete it in Pulsar to have it created again, or delete this resource"))
	}
	n.mg.Status.AtProvider = seen
	return plan, nil
}

// Create creates the namespace with no policy. The create call would take policies, but also
// values that every later write refuses.
func (n *namespace) Create(ctx context.Context, w *converge.Writer) error {
	var body bundles
	last := n.mg.Status.AtProvider.Bundles
	if body.Bundles.Count = ptr.Deref(n.mg.Spec.ForProvider.Bundles, last); last > 0 {
		n.Lost = "it is empty: its topics are gone, and so are the grants and policies that nothing declares"
	}
	return w.Locked(ctx, n.Name, func() error {
		if err := pulsar.Send(ctx, w.Client, http.MethodPut, n.Name.Path(), body); err != nil {
			return err
		}
		return w.Confirm(ctx, n.Name.Path(), converge.Exists)
	})
}

func export(ctx context.Context, x *converge.Export) error {
	if x.Name.Namespace == "" || x.Name.Topic != "" {
		return nil
	}
	observed, mg := &v1alpha1.Namespace{}, &v1alpha1.Namespace{}
	plan, err := (&namespace{x.Subject(observed, true), observed}).Observe(ctx)
	if err = converge.Unread(plan, err); err != nil || !plan.Exists {
		return err
	}
	spec := &mg.Spec.ForProvider
	spec.Name, spec.NamespacePolicies = x.Name.String(), observed.Status.AtProvider.NamespacePolicies
	if len(spec.ReplicationClusters) == 1 {
		// Every namespace has its own cluster in the list, whether or not anyone set it.
		spec.ReplicationClusters = nil
	}
	return x.AddExact(ctx, mg, policy.Namespace, policy.OfNamespace(&spec.NamespacePolicies), func() { spec.NamespacePolicies = v1alpha1.NamespacePolicies{} })
}
