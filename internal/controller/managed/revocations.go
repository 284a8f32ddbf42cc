package managed

import (
	"context"
	"slices"
	"time"

	xpmanaged "github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// recordRevocations creates an event for each revoked grant, as the only record of what to grant again.
func (p *pass) recordRevocations(ctx context.Context, outcome converge.Outcome) {
	for i, change := range slices.Concat(outcome.Made, outcome.Unsure) {
		if !change.Revokes {
			continue
		}
		message := change.Field + ": " + change.Danger
		if i >= len(outcome.Made) {
			message += "; the broker has not confirmed it"
		}
		p.warnOfLoss(ctx, eventGrantRevoked, message)
	}
}

// warnOfLoss creates a Warning of its own. The event recorder would merge all but the first 10 into one, and drop all but 25.
func (p *pass) warnOfLoss(ctx context.Context, why, message string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	if message = p.subject.Clean(message); p.createEvent(ctx, why, message) != nil {
		p.events.Event(p.mg, corev1.EventTypeWarning, why, message)
	}
}

func (p *pass) createEvent(ctx context.Context, why, message string) error {
	core, err := typedcorev1.NewForConfigAndClient(p.Manager.GetConfig(), p.Manager.GetHTTPClient())
	if err != nil {
		return err
	}
	now := metav1.Now()
	_, err = core.Events(p.mg.GetNamespace()).Create(ctx, &corev1.Event{
		ObjectMeta: metav1.ObjectMeta{GenerateName: p.mg.GetName() + "-"},
		InvolvedObject: corev1.ObjectReference{
			APIVersion: v1alpha1.SchemeGroupVersion.String(), Kind: p.kind.Name, Namespace: p.mg.GetNamespace(), Name: p.mg.GetName(), UID: p.mg.GetUID(),
		},
		Source: corev1.EventSource{Component: xpmanaged.ControllerName(p.kind.Name + "." + v1alpha1.Group)},
		Type:   corev1.EventTypeWarning, Reason: why, Message: message, FirstTimestamp: now, LastTimestamp: now, Count: 1,
	}, metav1.CreateOptions{})
	return err
}
