package ownership

import (
	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
)

// A Standing says who vouches that a resource may use a name on a cluster.
type Standing int

const (
	// Unvouched has only its own word, as on a ProviderConfig, which anyone can write with any clusterID and any server behind it.
	Unvouched Standing = iota
	// Guest is on a ClusterProviderConfig that admits it only to a topic that another team shares.
	Guest
	// Admitted is on a ClusterProviderConfig of the cluster, with a rule that admits the name.
	Admitted
)

// against says how another resource's claim compares with that of mg, before their pins are looked at: above 0 it wins,
// below 0 it does not count, and at 0 the better pin wins. The resources of one Kubernetes namespace are equals.
func (c Claim) against(mg, other v1alpha1.Resource) int {
	if c.Standing == nil || other.GetNamespace() == mg.GetNamespace() {
		return 0
	}
	switch mine, its := c.Standing(mg), c.Standing(other); {
	case its == Admitted && mine != Admitted:
		return 1
	case its == mine && its != Guest:
		return 0
	}
	// What is a guest's is recorded in Pulsar, so its pin need not count.
	return -1
}

// IsVouchedOwner reports whether a resource owns the name, and a ClusterProviderConfig admits that.
func (c Claim) IsVouchedOwner(mg v1alpha1.Resource, pinned []v1alpha1.Resource) bool {
	return c.strength(mg) == confirmed && c.Standing(mg) == Admitted && c.Owner(mg, pinned) == mg
}
