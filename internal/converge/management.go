package converge

import (
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
)

// May reports whether a resource's managementPolicies allow any of the actions.
func May(mg v1alpha1.Resource, actions ...xpv2.ManagementAction) bool {
	return slices.ContainsFunc(mg.GetManagementPolicies(), func(a xpv2.ManagementAction) bool {
		return a == xpv2.ManagementActionAll || slices.Contains(actions, a)
	})
}

// MayWrite reports whether a resource may change anything in Pulsar. Deleting counts.
func MayWrite(mg v1alpha1.Resource) bool {
	return May(mg, xpv2.ManagementActionCreate, xpv2.ManagementActionUpdate, xpv2.ManagementActionDelete)
}

// IsObserver reports whether a resource only ever reads. An empty list of policies does not make one: it pauses the resource.
func IsObserver(mg v1alpha1.Resource) bool {
	return len(mg.GetManagementPolicies()) > 0 && !MayWrite(mg)
}

// IsReady reports whether a resource is Ready at this generation of its spec.
func IsReady(mg v1alpha1.Resource) bool {
	ready := mg.GetCondition(xpv2.TypeReady)
	return ready.Status == corev1.ConditionTrue && ready.ObservedGeneration == mg.GetGeneration()
}

// WasReady reports whether the broker has agreed with this generation of the spec, even if it has failed or drifted since.
func WasReady(mg v1alpha1.Resource) bool {
	return mg.GetGeneration() > 0 && mg.ManagedStatus().ObservedGeneration == mg.GetGeneration()
}
