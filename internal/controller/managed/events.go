package managed

import (
	"encoding/json"
	"fmt"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// Reasons of events, beside those of the Ready condition and the managed reconciler's own.
const (
	eventAdopted        = "Adopted"
	eventClusterChanged = "ClusterChanged"
	eventDriftRepaired  = "DriftRepaired"
	eventGrantRevoked   = "GrantRevoked"
	eventHandedOver     = "HandedOver"
	eventRiskyChange    = "RiskyChange"
	eventRecreated      = "Recreated"
	eventSharedSetting  = "SharedSetting"
	eventUpdated        = "UpdatedExternalResource"
)

func (p *pass) event(eventType, why, format string, args ...any) {
	message := p.subject.Clean(fmt.Sprintf(format, args...))
	p.events.Event(p.mg, eventType, why, message)
	p.logOwnership(why, message)
}

// warn records the plan's warnings, and a problem when it is new. It is called only when the status has changed.
func (p *pass) warn() {
	for _, warning := range p.plan.Warnings {
		p.event(corev1.EventTypeWarning, eventSharedSetting, "%s", warning)
	}
	now, last := p.mg.GetCondition(xpv2.TypeReady), p.before.GetCondition(xpv2.TypeReady)
	if p.err == nil || now.Reason == v1alpha1.ReasonChangePending || now.Reason == last.Reason && now.Message == last.Message {
		return
	}
	p.events.Event(p.mg, corev1.EventTypeWarning, string(now.Reason), now.Message)

	// Crossplane copies no condition to a composite or claim that is being deleted.
	var to corev1.ObjectReference
	if isBlocked(p.mg) && json.Unmarshal([]byte(p.mg.GetAnnotations()[v1alpha1.AnnotationReportTo]), &to) == nil && to.Name != "" {
		to.Namespace = p.mg.GetNamespace()
		p.events.Eventf(&to, corev1.EventTypeWarning, string(now.Reason), "%s %s: %s", p.kind.Name, p.mg.GetName(), now.Message)
	}
}

// report tells repairs from edits.
func (p *pass) report(made []converge.Change) {
	if p.subject.Created {
		return
	}
	var drift, edits []converge.Change
	for _, change := range made {
		if p.causeOf(change) == causeDrift {
			drift = append(drift, change)
		} else {
			edits = append(edits, change)
		}
	}
	if len(drift) > 0 {
		p.repaired(drift...)
	}
	if len(edits) > 0 {
		p.event(corev1.EventTypeNormal, eventUpdated, "%s", converge.Describe(edits))
	}
}

// announce warns of what changes may have lost or upset, whatever the guard.
func (p *pass) announce(changes []converge.Change) {
	for _, change := range changes {
		if change.Effect.Risk != "" {
			p.event(corev1.EventTypeWarning, eventRiskyChange, "%s can lose messages: %s", change.InForce(), change.Effect.Risk)
		} else if change.Warning != "" {
			p.event(corev1.EventTypeWarning, eventRiskyChange, "%s: going from %s to %s: %s", change.Field, change.Found, change.Wanted, change.Warning)
		}
	}
}

func (p *pass) repaired(changes ...converge.Change) {
	for _, change := range changes {
		label := change.Field
		if change.Policy != nil {
			label = change.Policy.Row.Name
		}
		p.Metrics.repairs.WithLabelValues(p.kind.Name, label).Inc()
	}
	p.event(corev1.EventTypeWarning, eventDriftRepaired, "%s", converge.Describe(changes))
}
