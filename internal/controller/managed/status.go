package managed

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/ownership"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

func isBlocked(mg v1alpha1.Resource) bool {
	return mg.GetCondition(xpv2.TypeReady).Reason == v1alpha1.ReasonDeletionBlocked
}

// resting reports whether the resource has drifted and may not update. Retrying cannot help, so it is only polled.
func (p *pass) resting() bool {
	return reason.Of(p.err) == v1alpha1.ReasonDrifted && !converge.May(p.mg, xpv2.ManagementActionUpdate)
}

// fail records why the reconcile failed, and returns the error without any credential in it.
func (p *pass) fail(err error) error {
	switch {
	case err == nil:
		return nil
	case isStale(err):
		p.err = err // It is never shown: the resource is just reconciled again.
	default:
		p.err = reason.New(converge.Reason(err), "%s", cmp.Or(p.subject, &converge.Subject{}).Clean(err.Error()))
	}
	return p.err
}

// isStale reports whether a reconcile failed because it worked on an old copy of the resource, or without its lease.
func isStale(err error) bool { return kerrors.IsConflict(err) || errors.Is(err, converge.ErrFenced) }

// storeStatus writes the status, if it has changed.
func (p *pass) storeStatus(ctx context.Context) (err error) {
	if p.concluded && !isStale(p.err) {
		p.setConditions()
		p.mg.SetWriteConnectionSecretToReference(p.before.GetWriteConnectionSecretToReference())
		stored := p.before.DeepCopyObject().(v1alpha1.Resource)
		stored.SetAnnotations(p.mg.GetAnnotations())
		stored.SetFinalizers(p.mg.GetFinalizers())
		stored.SetResourceVersion(p.mg.GetResourceVersion())
		if !equality.Semantic.DeepEqual(stored, p.mg) {
			if err = p.kube.Status().Update(ctx, p.mg); doesNotFit(err) {
				err = p.storeConditionsAlone(ctx, stored)
			}
			if err == nil {
				p.warn()
				p.logConditions()
			}
		}
		p.reported = err == nil
	}
	// If the status was not stored, store the pin alone. The edit that caused the conflict may have dropped the
	// annotations, which were the only record of the fields just written.
	if pin := p.mg.GetPin(); !p.reported && !p.finalized && ownership.IsOwner(p.mg) && !equality.Semantic.DeepEqual(pin, p.before.GetPin()) && p.Leads() {
		err = cmp.Or(p.patchPin(ctx, p.mg, pin, false), err)
	}
	return err
}

// doesNotFit reports whether the API server refused a status for its content. It passes on etcd's limits only as text.
func doesNotFit(err error) bool {
	return kerrors.IsInvalid(err) || kerrors.IsRequestEntityTooLargeError(err) ||
		err != nil && (strings.Contains(err.Error(), "request is too large") || strings.Contains(err.Error(), "message larger than max"))
}

// storeConditionsAlone reports that what was read from the broker cannot be stored, and keeps status.atProvider as it was.
func (p *pass) storeConditionsAlone(ctx context.Context, stored v1alpha1.Resource) error {
	stored.SetPin(p.mg.GetPin())
	stored.SetConditions(p.mg.GetCondition(xpv2.TypeSynced))
	p.mg = stored
	p.err = cmp.Or(p.err, reason.New(v1alpha1.ReasonBrokerError,
		"status.atProvider: the API server refuses what the broker holds as too large or invalid; look at its schema, properties or settings in Pulsar"))
	p.setConditions()
	return p.kube.Status().Update(ctx, p.mg)
}

// setConditions sets Ready and Synced from the result of this reconcile. The managed reconciler sets Ready on some paths only.
func (p *pass) setConditions() {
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
		if p.resting() || ready.Reason == v1alpha1.ReasonNotRunning || ready.Reason == v1alpha1.ReasonChangePending {
			synced = xpv2.ReconcileSuccess()
		}
		// While observedGeneration is behind, Flux takes the edit to be in progress and reads no condition.
		if !converge.WasReady(mg) && !reason.IsWaiting(ready.Reason) {
			status.ObservedGeneration = 0
		}
	case meta.WasDeleted(mg):
		ready = xpv2.Deleting()
	case p.settled:
		ready, status.ObservedGeneration = xpv2.Available(), mg.GetGeneration()
	}
	// A sink that does not run has been given its Secrets all the same.
	if mg, ok := mg.(v1alpha1.SecretReader); ok && (p.settled && ready.Status == corev1.ConditionTrue || p.err != nil && ready.Reason == v1alpha1.ReasonNotRunning) {
		*mg.SecretVersions() = p.secrets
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
