package lifecycle

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/naming"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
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
	// movedHold is a confirmed pin from before the config's URL or clusterID changed.
	movedHold
	// confirmedHold is a pin that the provider has put in status, after a successful read.
	confirmedHold
)

func (p *Pass) holdOf(mg v1alpha1.Resource) hold {
	switch {
	case isObserver(mg) || pinnedName(mg) != p.Name:
		return unheld
	case mg.GetPin() != nil && mg.GetPin().Owner && mg.GetPin().Cluster == p.config.ClusterID:
		return confirmedHold
	case mg.GetPin() != nil && mg.GetPin().Owner && mg.GetCondition(xpv2.TypeReady).Reason != v1alpha1.ReasonConflict:
		return movedHold
	case mg.GetAnnotations()[v1alpha1.AnnotationPinnedCluster] == p.config.ClusterID:
		return annotatedHold
	}
	return unheld
}

// lost reports whether a resource has a pin that is not an owner's, although it is no observer.
func lost(mg v1alpha1.Resource) bool {
	return mg.GetPin() != nil && !mg.GetPin().Owner && mayWrite(mg)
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

// leaving sorts a deleted resource after the successor that it has handed over to.
func leaving(mg v1alpha1.Resource) int {
	if meta.WasDeleted(mg) {
		return 1
	}
	return 0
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
		return other.GetUID() == mg.GetUID() || hold == unheld || hold != confirmedHold && !e.credible(ctx, other)
	})
	owner := slices.MinFunc(append(holders, mg), func(a, b v1alpha1.Resource) int {
		return cmp.Or(cmp.Compare(e.holdOf(b), e.holdOf(a)), cmp.Compare(leaving(a), leaving(b)), olderFirst(a, b))
	})
	if owner.GetUID() == mg.GetUID() {
		return nil
	}
	// Status records the loss, since the annotations alone would let it delete once the owner has gone.
	if pinnedName(mg) == e.Name && cmp.Or(pinnedCluster(mg), e.config.ClusterID) == e.config.ClusterID {
		mg.SetPin(&v1alpha1.Pin{Name: e.Name.String(), Cluster: e.config.ClusterID})
	}
	return e.conflict(client.ObjectKeyFromObject(owner))
}

func (e *external[M]) conflict(owner client.ObjectKey) error {
	return reason.New(v1alpha1.ReasonConflict, "%s is owned by %s %s; delete one of the two, or give this one managementPolicies: [Observe]", e.Name, e.kind.Name, owner)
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
