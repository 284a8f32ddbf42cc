package lifecycle

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/api/equality"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
)

// passManager gives the managed reconciler a passClient.
type passManager struct {
	ctrl.Manager
	client client.Client
}

func (m passManager) GetClient() client.Client { return m.client }

// passClient stands between the managed reconciler and the API server. It never writes a spec, and
// writes a status only if it has changed.
type passClient[M v1alpha1.Resource] struct {
	client.Client
	r *reconciler[M]
}

// Get starts a pass.
func (c passClient[M]) Get(ctx context.Context, key client.ObjectKey, o client.Object, opts ...client.GetOption) error {
	if err := c.Client.Get(ctx, key, o, opts...); err != nil {
		return err
	}
	p := passOf(ctx)
	p.mg, p.before = o.(M), o.DeepCopyObject().(M)
	// The reconciler's own publisher would cache every Secret in the cluster.
	p.mg.SetWriteConnectionSecretToReference(nil)
	return nil
}

// Update is called only to store the external-create annotations, which guard against leaking things
// with generated names. Pulsar's names are known beforehand, and the pin is stored already.
func (passClient[M]) Update(_ context.Context, o client.Object, _ ...client.UpdateOption) error {
	meta.RemoveAnnotations(o, meta.AnnotationKeyExternalCreatePending, meta.AnnotationKeyExternalCreateSucceeded, meta.AnnotationKeyExternalCreateFailed)
	return nil
}

func (c passClient[M]) Status() client.SubResourceWriter {
	return statusWriter[M]{c.Client.Status(), c.r}
}

type statusWriter[M v1alpha1.Resource] struct {
	client.SubResourceWriter
	r *reconciler[M]
}

// Update ends a pass.
func (w statusWriter[M]) Update(ctx context.Context, o client.Object, opts ...client.SubResourceUpdateOption) error {
	p := passOf(ctx)
	if kerrors.IsConflict(p.err) {
		return p.err
	}
	p.setConditions()
	p.mg.SetWriteConnectionSecretToReference(p.before.GetWriteConnectionSecretToReference())

	stored := p.before.DeepCopyObject().(M)
	stored.SetAnnotations(o.GetAnnotations())
	stored.SetFinalizers(o.GetFinalizers())
	stored.SetResourceVersion(o.GetResourceVersion())
	if !equality.Semantic.DeepEqual(stored, o) {
		if err := w.SubResourceWriter.Update(ctx, o, opts...); err != nil {
			return err
		}
		w.r.warn(p)
	}
	p.reported = true
	return nil
}

// uncopied lists without copying, for a reader that only counts.
type uncopied struct{ client.Client }

func (c uncopied) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	return c.Client.List(ctx, list, append(opts, client.UnsafeDisableDeepCopy, client.DisableReadYourWritesConsistency)...)
}
