package lifecycle

import (
	"encoding/json"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/record"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// Reasons of events, beside those of the Ready condition and the managed reconciler's own.
const (
	eventAdopted        = "Adopted"
	eventClusterChanged = "ClusterChanged"
	eventDriftRepaired  = "DriftRepaired"
	eventHandedOver     = "HandedOver"
	eventUpdated        = "UpdatedExternalResource"
)

// runtimeEvents passes on the managed reconciler's events, but for those that this package tells
// better: it would repeat a warning at every retry, and not say what it updated.
type runtimeEvents struct{ record.EventRecorder }

func (r runtimeEvents) Event(o runtime.Object, e event.Event) {
	if e.Type == event.TypeNormal && e.Reason != eventUpdated {
		r.EventRecorder.Event(o, string(e.Type), string(e.Reason), e.Message)
	}
}

func (r runtimeEvents) WithAnnotations(...string) event.Recorder { return r }

// warn records a problem when it is new.
func (r *reconciler[M]) warn(p *Pass) {
	now, last := p.mg.GetCondition(xpv2.TypeReady), p.before.GetCondition(xpv2.TypeReady)
	if p.err == nil || now.Reason == last.Reason && now.Message == last.Message {
		return
	}
	r.events.Event(p.mg, corev1.EventTypeWarning, string(now.Reason), now.Message)

	// Crossplane copies no condition to a composite or claim that is being deleted.
	var to corev1.ObjectReference
	if isBlocked(p.mg) && json.Unmarshal([]byte(p.mg.GetAnnotations()[v1alpha1.AnnotationReportTo]), &to) == nil && to.Name != "" {
		to.Namespace = p.mg.GetNamespace()
		r.events.Eventf(&to, corev1.EventTypeWarning, string(now.Reason), "%s %s: %s", r.kind.Name, p.mg.GetName(), now.Message)
	}
}

func (e *external[M]) repaired(mg M, changes ...converge.Change) {
	for _, change := range changes {
		label := change.Field
		if change.Policy != nil {
			label = change.Policy.Row.Name
		}
		e.Metrics.repairs.WithLabelValues(e.kind.Name, label).Inc()
	}
	e.events.Event(mg, corev1.EventTypeWarning, eventDriftRepaired, e.Clean(describe(changes)))
}
