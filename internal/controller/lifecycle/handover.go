package lifecycle

import (
	"cmp"
	"context"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/naming"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// release reports whether a deleted resource must leave its thing alone: another resource owns it,
// or takes it over, as after a rename in Git.
func (e *external[M]) release(ctx context.Context, mg M) (bool, error) {
	if err := e.checkOwner(ctx, mg); err != nil {
		if reason.Of(err) == v1alpha1.ReasonConflict {
			return true, nil
		}
		return false, err
	}
	candidates, err := e.List(ctx, e.kind.Name, client.InNamespace(mg.GetNamespace()), client.MatchingFields{byLeaf: leaf(e.Name.String())})
	if err != nil {
		return false, err
	}
	slices.SortFunc(candidates, olderFirst)
	for _, candidate := range candidates {
		if meta.WasDeleted(candidate) || isObserver(candidate) {
			continue
		}
		successor := candidate.DeepCopyObject().(M)
		if same, err := e.namesTheSame(ctx, successor); err != nil {
			return false, err
		} else if same {
			return true, e.handOver(ctx, mg, successor)
		}
	}
	return false, nil
}

// bequeath hands over from an owner that may not delete, and so is never connected. It waits for nothing.
func (r *reconciler[M]) bequeath(ctx context.Context, p *Pass, mg M) (err error) {
	if pin := mg.GetPin(); pin == nil || !pin.Owner || may(mg, xpv2.ManagementActionDelete) {
		return nil
	}
	if p.config, err = r.Configs.Get(ctx, mg); err == nil && p.config.ClusterID == pinnedCluster(mg) {
		_, err = (&external[M]{reconciler: r, Pass: p}).release(ctx, mg)
	}
	if reason.Of(err) != "" {
		return nil
	}
	return err
}

// namesTheSame fails, so that deletion waits, while it cannot yet tell.
func (e *external[M]) namesTheSame(ctx context.Context, other M) (bool, error) {
	if name := pinnedName(other); name.String() != "" && name != e.Name {
		return false, nil
	}
	if _, err := naming.Resolve(other, e.Name.Parent()); err != nil {
		return false, nil // Its name cannot be this one, whatever its parent is.
	}
	cfg, err := e.Configs.Get(ctx, other)
	if err == nil && cfg.ClusterID != e.config.ClusterID {
		return false, nil
	}
	its := &Pass{env: e.Env, Kube: e.Kube, mg: other, await: e.await}
	unresolved := its.resolveName(ctx)
	if unresolved == nil && its.Name != e.Name || reason.Of(unresolved) == v1alpha1.ReasonInvalidSpec {
		return false, nil
	}
	if err = cmp.Or(unresolved, err); err != nil && reason.Of(err) != v1alpha1.ReasonNameMismatch {
		return false, reason.New(v1alpha1.ReasonDeletionBlocked, "%s %s may be taking over %s, but is stuck (%s); mend or delete it", e.kind.Name, other.GetName(), e.Name, err)
	}
	return err == nil, nil
}

// handOver gives the successor the pin, so that adoptionPolicy lets it in, and the ownership record,
// so that it un-sets what it no longer declares.
func (e *external[M]) handOver(ctx context.Context, mg, successor M) error {
	err := e.patch(ctx, successor, func(o metav1.Object) {
		annotate(o, v1alpha1.AnnotationPinnedName, e.Name.String())
		annotate(o, v1alpha1.AnnotationPinnedCluster, e.config.ClusterID)
		annotate(o, v1alpha1.AnnotationOwnedFields, mg.GetAnnotations()[v1alpha1.AnnotationOwnedFields])
	})
	if err != nil {
		return err
	}
	// Annotations alone would tie with a stranger's copy of them.
	if e.credible(ctx, successor) {
		unpinned := client.MergeFrom(successor.DeepCopyObject().(M))
		successor.SetPin(&v1alpha1.Pin{Name: e.Name.String(), Cluster: e.config.ClusterID, Owner: true})
		if err := e.kube.Status().Patch(ctx, successor, unpinned); err != nil {
			return err
		}
	}
	e.awaitCache(ctx, successor)
	e.event(eventHandedOver, "Handed %s over to %s %s, and deleted nothing", e.Name, e.kind.Name, successor.GetName())
	return nil
}
