package converge

import (
	"context"
	"fmt"
	"net/http"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

type bundles struct {
	Bundles struct {
		Count int32 `json:"numBundles"`
	} `json:"bundles,omitzero"`
}

// Namespace compares a namespace with its spec, and returns what to show of it.
func (s *Session) Namespace(ctx context.Context, name pulsar.Name, spec *v1alpha1.NamespaceParameters, o Options) (Plan, v1alpha1.NamespaceObservation, error) {
	var seen v1alpha1.NamespaceObservation
	document, err := pulsar.Require[bundles](ctx, s, name.Path())
	if pulsar.IgnoreNotFound(err) != nil {
		return Plan{}, seen, err
	}
	c := comparison{
		Options: o, session: s, table: policy.Namespace, target: name,
		spec: policy.OfNamespace(&spec.NamespacePolicies), mayDrop: spec.AllowClusterRemoval,
	}
	plan, err := c.plan(ctx, err == nil)
	if err == nil && plan.Exists {
		seen.Name, seen.Bundles = name.String(), document.Bundles.Count
		c.show(policy.OfNamespace(&seen.NamespacePolicies))
	}
	return plan, seen, err
}

// CreateNamespace creates a namespace with no policy. The create call would take policies, but also
// values that every later write refuses.
func (s *Session) CreateNamespace(ctx context.Context, name pulsar.Name, spec *v1alpha1.NamespaceParameters) error {
	var body bundles
	if spec.Bundles != nil {
		body.Bundles.Count = *spec.Bundles
	}
	return s.WriteDocument(ctx, name, false, func() error {
		if err := pulsar.Send(ctx, s.Client, http.MethodPut, name.Path(), body); err != nil {
			return err
		}
		return s.Confirm(ctx, name.Path(), Exists)
	})
}

// keepBundles has the broker store a namespace's bundles beside its local policies. Where they are not there
// yet, Pulsar 3.0 and 4.0 store a single bundle with the first such policy.
func (s *Session) keepBundles(ctx context.Context, namespace pulsar.Name) error {
	_, err := s.Client.Read(ctx, "/lookup/v2/topic/persistent/"+pulsar.Escape(namespace.Tenant)+"/"+pulsar.Escape(namespace.Namespace)+"/any/bundle")
	if err != nil {
		return fmt.Errorf("a call to /lookup must come first, or this version of Pulsar would reset the bundles: %w", err)
	}
	return nil
}

// RequireParent fails with ParentMissing unless the tenant, namespace or topic that holds a name exists.
func (s *Session) RequireParent(ctx context.Context, name pulsar.Name) error {
	parent := name.Parent()
	path := parent.Path()
	switch {
	case parent == pulsar.Name{}:
		return nil
	case parent.Topic != "":
		path = parent.Path("partitions")
	case parent.Namespace == "":
		// Pulsar 3.0 shows the tenant itself only to a superuser.
		path = pulsar.Path("namespaces", parent.Tenant)
	case s.Snapshot != nil:
		// If it has gone since, the create fails and says so.
		if _, err := s.Snapshot.shared(ctx, path); err == nil {
			return nil
		}
	}
	_, err := s.Read(ctx, path)
	if pulsar.IsNotFound(err) {
		return ParentMissing(parent)
	}
	if pulsar.IsForbidden(err) {
		return nil // The role may still be allowed to create here.
	}
	return err
}
