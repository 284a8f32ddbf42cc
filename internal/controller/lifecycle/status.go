package lifecycle

import (
	"errors"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

func isReady(mg v1alpha1.Resource) bool {
	ready := mg.GetCondition(xpv2.TypeReady)
	return ready.Status == corev1.ConditionTrue && ready.ObservedGeneration == mg.GetGeneration()
}

// wasReady reports whether the broker has agreed with this generation, even if it has failed since.
func wasReady(mg v1alpha1.Resource) bool {
	return mg.ManagedStatus().ObservedGeneration == mg.GetGeneration()
}

func isBlocked(mg v1alpha1.Resource) bool {
	return mg.GetCondition(xpv2.TypeReady).Reason == v1alpha1.ReasonDeletionBlocked
}

// advanced reports whether the pass has brought about what other resources may be waiting for.
func (p *Pass) advanced() bool {
	return p.reported && (p.before.GetPin() == nil && p.mg.GetPin() != nil || !isReady(p.before) && isReady(p.mg))
}

// resting reports whether trying again would be no more than a poll.
func (p *Pass) resting() bool {
	return reason.Of(p.err) == v1alpha1.ReasonDrifted && !may(p.mg, xpv2.ManagementActionUpdate)
}

// fail notes why the pass fell short, and returns an error that is safe to show.
func (p *Pass) fail(err error) error {
	switch {
	case err == nil:
		return nil
	case kerrors.IsConflict(err):
		p.err = err // The managed reconciler knows this one, and just starts again.
	default:
		p.err = reason.New(converge.Reason(err), "%s", p.Clean(err.Error()))
	}
	return p.err
}

// setConditions makes Ready and Synced true statements about this pass. The managed reconciler sets
// Ready on some paths only.
func (p *Pass) setConditions() {
	mg, status := p.mg, p.mg.ManagedStatus()
	ready, synced := p.before.GetCondition(xpv2.TypeReady), mg.GetCondition(xpv2.TypeSynced)
	notReady := func(status corev1.ConditionStatus, reason xpv2.ConditionReason, message string) xpv2.Condition {
		return xpv2.Condition{Type: xpv2.TypeReady, Status: status, Reason: reason, Message: message, LastTransitionTime: metav1.Now()}
	}
	if p.err == nil && synced.Reason == xpv2.ReasonReconcileError {
		why := v1alpha1.ReasonProviderError
		if strings.Contains(synced.Message, "managementPolicies") {
			why = v1alpha1.ReasonInvalidSpec
			synced.Message = "managementPolicies: must be [\"*\"], or include Observe"
		}
		p.err = reason.New(why, "%s", synced.Message)
	}

	switch {
	case synced.Reason == xpv2.ReasonReconcilePaused:
		if ready.ObservedGeneration != mg.GetGeneration() {
			ready = notReady(corev1.ConditionUnknown, v1alpha1.ReasonPaused, "the resource is paused, so this generation has not been compared with the broker")
		}
	case p.err != nil:
		ready = notReady(corev1.ConditionFalse, converge.Reason(p.err), p.err.Error())
		synced = xpv2.ReconcileError(errors.New(ready.Message))
		if p.resting() || ready.Reason == v1alpha1.ReasonNotRunning {
			synced = xpv2.ReconcileSuccess()
		}
	case meta.WasDeleted(mg):
		ready = xpv2.Deleting()
	case p.settled:
		ready, status.ObservedGeneration = xpv2.Available(), mg.GetGeneration()
	}
	if token, ok := meta.GetReconcileRequest(mg); ok && synced.Reason != xpv2.ReasonReconcilePaused {
		status.LastHandledReconcileAt = token
	}

	// Starting from the stored conditions keeps their order, and the times of those that have not changed.
	status.Conditions = append([]xpv2.Condition(nil), p.before.ManagedStatus().Conditions...)
	for _, c := range []xpv2.Condition{ready, synced} {
		c.ObservedGeneration = mg.GetGeneration()
		if last := p.before.GetCondition(c.Type); last.Status == c.Status && !last.LastTransitionTime.IsZero() {
			c.LastTransitionTime = last.LastTransitionTime
		}
		mg.SetConditions(c)
	}
}
