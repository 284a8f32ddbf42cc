package lifecycle

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/naming"
	"github.com/provider-pulsar/provider-pulsar/internal/problem"
)

// Indexes of each kind's cache.
const (
	// ByPin finds resources by the full name that they are pinned to.
	ByPin = "pin"
	// byLeaf finds resources by the last part of their name, which is known before references resolve.
	byLeaf = "leaf"
)

func leaf(name string) string { return name[strings.LastIndex(name, "/")+1:] }

func (r *reconciler[M]) index(ctx context.Context) error {
	indexer := r.Manager.GetFieldIndexer()
	err := indexer.IndexField(ctx, r.newResource(), ByPin, func(o client.Object) []string {
		if name := pinnedName(o.(M)).String(); name != "" {
			return []string{name}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return indexer.IndexField(ctx, r.newResource(), byLeaf, func(o client.Object) []string { return []string{leaf(naming.Written(o.(M)))} })
}

// A hold is how firmly a resource holds a name on a cluster.
type hold int

const (
	unheld hold = iota
	// annotatedHold is a pin that anyone could have written, as a restore does.
	annotatedHold
	// confirmedHold is a pin that the provider has put in status, after a successful read.
	confirmedHold
)

func (p *Pass) holdOf(mg v1alpha1.Resource) hold {
	switch {
	case isObserver(mg) || pinnedName(mg) != p.Name:
		return unheld
	case mg.GetPin() != nil && mg.GetPin().Owner && mg.GetPin().Cluster == p.config.ClusterID:
		return confirmedHold
	case mg.GetAnnotations()[v1alpha1.AnnotationPinnedCluster] == p.config.ClusterID:
		return annotatedHold
	}
	return unheld
}

// credible reports whether another resource could have come by its pin honestly.
func (e *external[M]) credible(ctx context.Context, other v1alpha1.Resource) bool {
	if _, err := naming.Resolve(other, e.Name.Parent()); err != nil {
		return false
	}
	cfg, err := e.Configs.Get(ctx, other)
	return err == nil && cfg.ClusterID == e.config.ClusterID && cfg.Allow(ctx, other, e.Name) == nil
}

func olderFirst(a, b v1alpha1.Resource) int {
	return cmp.Or(a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time), cmp.Compare(a.GetUID(), b.GetUID()))
}

// checkOwner fails if another resource has a better hold on the name. Observers never conflict.
func (e *external[M]) checkOwner(ctx context.Context, mg M) error {
	if isObserver(mg) {
		return nil
	}
	holders, err := e.List(ctx, e.kind.Name, client.MatchingFields{ByPin: e.Name.String()})
	if err != nil {
		return err
	}
	holders = slices.DeleteFunc(holders, func(other v1alpha1.Resource) bool {
		hold := e.holdOf(other)
		return other.GetUID() == mg.GetUID() || hold == unheld || hold == annotatedHold && !e.credible(ctx, other)
	})
	owner := slices.MinFunc(append(holders, mg), func(a, b v1alpha1.Resource) int {
		return cmp.Or(cmp.Compare(e.holdOf(b), e.holdOf(a)), olderFirst(a, b))
	})
	if owner.GetUID() == mg.GetUID() {
		return nil
	}
	if pin := mg.GetPin(); pin != nil && pin.Cluster == e.config.ClusterID {
		mg.SetPin(nil)
	}
	return e.conflict(client.ObjectKeyFromObject(owner))
}

func (e *external[M]) conflict(owner client.ObjectKey) error {
	return problem.New(v1alpha1.ReasonConflict, "%s is owned by %s %s; delete one of the two, or give this one managementPolicies: [Observe]", e.Name, e.kind.Name, owner)
}

// claim keeps two resources from pinning one name at the same moment. done waits until the cache shows the pin.
func (e *external[M]) claim(ctx context.Context, mg M) (done func(), err error) {
	key := [2]string{e.config.ClusterID, e.Name.String()}
	if other, taken := e.claims.LoadOrStore(key, client.ObjectKeyFromObject(mg)); taken {
		return nil, e.conflict(other.(client.ObjectKey))
	}
	if err := e.checkOwner(ctx, mg); err != nil {
		e.claims.Delete(key)
		return nil, err
	}
	return func() {
		e.awaitCache(ctx, mg)
		e.claims.Delete(key)
	}, nil
}

// awaitCache returns once the cache shows this provider's writes to a resource.
func (r *reconciler[M]) awaitCache(ctx context.Context, mg v1alpha1.Resource) {
	_ = r.kube.Get(ctx, client.ObjectKeyFromObject(mg), r.newResource(), client.UnsafeDisableDeepCopy)
}

// release reports whether a deleted resource must leave its thing alone: another resource owns it,
// or takes it over, as after a rename in Git.
func (e *external[M]) release(ctx context.Context, mg M) (bool, error) {
	if err := e.checkOwner(ctx, mg); err != nil {
		if problem.Reason(err) == v1alpha1.ReasonConflict {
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
	if problem.Reason(err) != "" {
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
		return false, nil //nolint:nilerr // Its name cannot be this one, whatever its parent is.
	}
	cfg, err := e.Configs.Get(ctx, other)
	if err == nil && cfg.ClusterID != e.config.ClusterID {
		return false, nil
	}
	its := &Pass{env: e.Env, Kube: e.Kube, mg: other, await: e.await}
	unresolved := its.resolveName(ctx)
	if unresolved == nil && its.Name != e.Name || problem.Reason(unresolved) == v1alpha1.ReasonInvalidSpec {
		return false, nil
	}
	if err = cmp.Or(unresolved, err); err != nil && problem.Reason(err) != v1alpha1.ReasonNameMismatch {
		return false, problem.New(v1alpha1.ReasonDeletionBlocked, "%s %s may be taking over %s, but is stuck (%s); mend or delete it", e.kind.Name, other.GetName(), e.Name, err)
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
	e.awaitCache(ctx, successor)
	e.event(eventHandedOver, "Handed %s over to %s %s, and deleted nothing", e.Name, e.kind.Name, successor.GetName())
	return nil
}
