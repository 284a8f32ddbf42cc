// Package ownership decides which managed resource owns an external resource: pins, conflicts and
// handover. It only decides, and does no I/O.
package ownership

import (
	"cmp"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// A Claim is a name on a cluster, as resources of one kind compete for it.
type Claim struct {
	Kind    *converge.Kind
	Name    pulsar.Name
	Cluster string
	// Credible reports whether another resource could have come by its pin honestly: its spec gives this
	// name, and its config reaches this cluster and allows it.
	Credible func(other v1alpha1.Resource) bool
	// Standing says how far a resource is trusted by another. If it is nil, all are equals.
	Standing func(mg, by v1alpha1.Resource) Standing
	// ReadThrough goes into the pin.
	ReadThrough string
}

// PinnedName prefers the status, which users cannot edit. It returns the zero Name if there is no valid pin.
func PinnedName(kind *converge.Kind, mg v1alpha1.Resource) pulsar.Name {
	name, err := kind.Annotated(mg)
	if pin := mg.GetPin(); pin != nil {
		name, err = kind.Parse(pin.Name)
	}
	if err != nil {
		return pulsar.Name{}
	}
	return name
}

// PinnedCluster returns the clusterID in a resource's pin, or "".
func PinnedCluster(mg v1alpha1.Resource) string {
	if pin := mg.GetPin(); pin != nil {
		return pin.Cluster
	}
	return mg.GetAnnotations()[v1alpha1.AnnotationPinnedCluster]
}

// IsOwner reports whether a resource's status says that it owns its name.
func IsOwner(mg v1alpha1.Resource) bool { return mg.GetPin() != nil && mg.GetPin().Owner }

// Lost reports whether a resource has lost a conflict or has handed over. It then deletes nothing.
func Lost(mg v1alpha1.Resource) bool {
	return mg.GetPin() != nil && !mg.GetPin().Owner && converge.MayWrite(mg)
}

// IsPinned reports whether a resource is pinned to the name, and not on another cluster.
func (c Claim) IsPinned(mg v1alpha1.Resource) bool {
	return PinnedName(c.Kind, mg) == c.Name && cmp.Or(PinnedCluster(mg), c.Cluster) == c.Cluster
}

// Pin returns the status.pin of a resource for this claim.
func (c Claim) Pin(owner bool, owned policy.Owned) *v1alpha1.Pin {
	return &v1alpha1.Pin{Name: c.Name.String(), Cluster: c.Cluster, Owner: owner, OwnedFields: owned.String(), ReadThrough: c.ReadThrough}
}

// Adopts reports whether a resource that finds its external resource there takes it over just now.
// It fails if adoptionPolicy forbids that.
func (c Claim) Adopts(mg v1alpha1.Resource) (bool, error) {
	switch {
	case converge.IsObserver(mg):
		return false, nil
	case c.IsPinned(mg):
		return mg.GetPin() != nil && !mg.GetPin().Owner, nil
	case mg.Identity().Adoption == v1alpha1.AdoptionFail:
		return false, c.AlreadyExists(mg)
	}
	return true, nil
}

// AlreadyExists is the error of a resource that may not adopt what it finds.
func (c Claim) AlreadyExists(mg v1alpha1.Resource) error {
	if cluster := PinnedCluster(mg); cluster != "" {
		return reason.New(v1alpha1.ReasonAlreadyExists,
			"%s already exists on %s and adoptionPolicy is Fail; if that is the cluster %s that it is pinned on, give the config that clusterID", c.Name, c.Cluster, cluster)
	}
	return reason.New(v1alpha1.ReasonAlreadyExists, "%s already exists in Pulsar and adoptionPolicy is Fail; choose another name, or set adoptionPolicy: Adopt", c.Name)
}

// A strength says how good a resource's claim to a name is.
type strength int

const (
	none strength = iota
	// annotated is a pin that anyone could have written, as a restore from a backup does.
	annotated
	// moved is a confirmed pin from before the config's URL or clusterID changed.
	moved
	// confirmed is a pin that the provider has put in status, after a successful read.
	confirmed
)

func (c Claim) strength(mg v1alpha1.Resource) strength {
	switch {
	case converge.IsObserver(mg) || PinnedName(c.Kind, mg) != c.Name || Lost(mg) && meta.WasDeleted(mg):
		return none
	case IsOwner(mg) && mg.GetPin().Cluster == c.Cluster:
		return confirmed
	case IsOwner(mg) && mg.GetCondition(xpv2.TypeReady).Reason != v1alpha1.ReasonConflict:
		return moved
	case mg.GetAnnotations()[v1alpha1.AnnotationPinnedCluster] == c.Cluster:
		return annotated
	}
	return none
}

// Owner returns mg, or the one among the resources pinned to the name that has a better claim. Standing comes first.
// Of equal claims, that of a deleted resource loses to its successor's, and otherwise the older one wins.
func (c Claim) Owner(mg v1alpha1.Resource, pinned []v1alpha1.Resource) v1alpha1.Resource {
	rank := func(r v1alpha1.Resource) int {
		if meta.WasDeleted(r) {
			return 2 * int(c.strength(r))
		}
		return 2*int(c.strength(r)) + 1
	}
	owner := mg
	for _, other := range pinned {
		s := c.strength(other)
		if other.GetUID() == mg.GetUID() || s == none {
			continue
		}
		// Once mg has lost, the others compete only for being named.
		wins := cmp.Or(c.against(owner, other), rank(other)-rank(owner), olderFirst(owner, other)) > 0
		if wins && c.against(mg, other) >= 0 && (s == confirmed || c.Credible(other)) {
			owner = other
		}
	}
	return owner
}

func olderFirst(a, b v1alpha1.Resource) int {
	return cmp.Or(a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time), cmp.Compare(a.GetUID(), b.GetUID()))
}

// Conflict is the error of a resource that another one keeps from the name.
func (c Claim) Conflict(owner v1alpha1.Resource) error {
	return reason.New(v1alpha1.ReasonConflict, "%s is owned by %s %s/%s; delete one of the two, or give this one managementPolicies: [Observe]",
		c.Name, c.Kind.Name, owner.GetNamespace(), owner.GetName())
}

// Release decides what becomes of the external resource of a deleted resource. It stays if another
// resource owns it, or if one of the candidates takes it over, as after a rename in Git. namesIt reports
// whether a candidate's spec names it, and fails while that cannot be told.
func (c Claim) Release(mg v1alpha1.Resource, pinned, candidates []v1alpha1.Resource, namesIt func(v1alpha1.Resource) (bool, error)) (stays bool, successor v1alpha1.Resource, err error) {
	owner := c.Owner(mg, pinned)
	// Two deleted resources are both confirmed owners if a handover was interrupted. Either may have the latest record.
	if stays = owner != mg; stays && (c.strength(mg) != confirmed || !meta.WasDeleted(owner)) {
		return true, nil, nil
	}
	for _, candidate := range slices.SortedFunc(slices.Values(candidates), olderFirst) {
		pin := PinnedName(c.Kind, candidate)
		if meta.WasDeleted(candidate) || converge.IsObserver(candidate) || pin != c.Name && pin != (pulsar.Name{}) {
			continue
		}
		if _, err := c.Kind.FullName(candidate, c.Name.Parent()); err != nil {
			continue // Its name cannot be this one, whatever its parent is.
		}
		if same, err := namesIt(candidate); same || err != nil {
			return same, candidate, err
		}
	}
	return stays, nil, nil
}
