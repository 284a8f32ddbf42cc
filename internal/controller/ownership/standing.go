package ownership

import (
	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
)

// A Standing says how far a resource that uses a name is trusted by one in another Kubernetes namespace.
type Standing int

const (
	// Unvouched has only its own word, as on a ProviderConfig, which anyone can write with any clusterID and any server behind it.
	Unvouched Standing = iota
	// Guest is on a ClusterProviderConfig that admits it only to a topic that another team shares.
	Guest
	// SameServer is on a ProviderConfig with the other's webServiceURL, and the broker there has let it read its external resource.
	SameServer
	// Admitted is on a ClusterProviderConfig of the cluster, with a rule that admits the name.
	Admitted
)

// Trusted reports whether the other resource takes this one for what it says that it is.
func (s Standing) Trusted() bool { return s >= SameServer }

// ReadThrough returns what a resource's pin says of the last read. Only an earlier release has left that empty.
func ReadThrough(mg v1alpha1.Resource) string {
	if pin := mg.GetPin(); pin != nil && (pin.Owner || pin.ReadThrough != "") {
		return pin.ReadThrough
	}
	return "None"
}

// against says how another resource's claim compares with that of mg, before their pins are looked at: above 0 it wins,
// below 0 it does not count, and at 0 the better pin wins. The resources of one Kubernetes namespace are equals.
func (c Claim) against(mg, other v1alpha1.Resource) int {
	if c.Standing == nil || other.GetNamespace() == mg.GetNamespace() {
		return 0
	}
	switch mine, its := c.Standing(mg, other), c.Standing(other, mg); {
	case its == Admitted && !mine.Trusted():
		return 1
	case mine == Admitted && !its.Trusted():
		return -1
	case mine == Guest || its == Guest:
		return -1 // What is a guest's is recorded in Pulsar, so its pin need not count.
	}
	return 0
}

// IsVouchedOwner reports whether a resource owns the name, and a ClusterProviderConfig admits that.
func (c Claim) IsVouchedOwner(mg v1alpha1.Resource, pinned []v1alpha1.Resource) bool {
	return c.strength(mg) == confirmed && c.Standing(mg, mg) == Admitted && c.Owner(mg, pinned) == mg
}
