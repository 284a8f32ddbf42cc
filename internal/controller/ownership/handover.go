package ownership

import (
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// successorPatience is how long a resource that deletes nothing waits for a successor whose references do not resolve yet.
const successorPatience = 30 * time.Second

// AwaitsSuccessor reports whether a deleted resource that deletes nothing should still wait for a successor that is stuck.
func AwaitsSuccessor(mg v1alpha1.Resource, now time.Time) bool {
	return now.Sub(mg.GetDeletionTimestamp().Time) < successorPatience
}

// MaySucceed reports whether a resource that is in conflict with an owner may be the first half of a rename,
// which is about to delete that owner. That is believed for as long as patience.
func MaySucceed(mg, owner v1alpha1.Resource, now time.Time, patience time.Duration) bool {
	return owner.GetNamespace() == mg.GetNamespace() && now.Sub(mg.GetCreationTimestamp().Time) < patience
}

// PassedOn returns the record of owned fields that a deleted resource gives its successor. A successor that arrives while
// the deletion waits is no rename, so nobody has asked for the un-sets: the risky ones are then marked, to be held.
func PassedOn(mg v1alpha1.Resource) (owned policy.Owned, marked bool) {
	owned, _ = converge.OwnedFields(mg) // A record that cannot be read has nothing to pass on.
	ready := mg.GetCondition(xpv2.TypeReady)
	if ready.Reason == v1alpha1.ReasonDeletionBlocked || ready.Status == corev1.ConditionFalse && ready.ObservedGeneration == mg.GetGeneration() {
		all := owned.HandedOver()
		return all, len(all) > len(owned)
	}
	return owned, false
}
