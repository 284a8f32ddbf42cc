package managed

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/ownership"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// record stores both copies of the record of owned fields, after a write to Pulsar that cannot be read back. An edit
// of the resource has not undone that write, so it does not stop this either. If the API server fails, the rest of the
// reconcile tries again.
func (p *pass) record(ctx context.Context, owned policy.Owned) {
	pin := p.claim(ctx).Pin(true, owned)
	if last := p.mg.GetPin(); last != nil && *last == *pin {
		return
	}
	err := p.storePin(ctx, pin, func(metav1.Object) {})
	if err == nil {
		err = p.patchPin(ctx, p.mg, pin, true)
	}
	if p.mg.SetPin(pin); err == nil || !p.Leads() {
		return
	}
	// With the annotation in the base, the patch can also remove it. The UID keeps it from a new resource of the same name.
	base, patched := p.stub(p.mg), p.stub(p.mg)
	base.SetAnnotations(map[string]string{v1alpha1.AnnotationOwnedFields: "-"})
	ownership.Annotate(patched, pin)
	patched.SetUID(p.mg.GetUID())
	if p.kube.Patch(ctx, patched, client.MergeFrom(base)) == nil {
		_ = p.patchPin(ctx, p.mg, pin, false)
	}
}
