package lifecycle

import (
	"context"
	"maps"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/naming"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// pinnedName prefers the status, which users cannot edit. It returns the zero Name for no valid pin.
func pinnedName(mg v1alpha1.Resource) pulsar.Name {
	name, err := naming.Pinned(mg)
	if pin := mg.GetPin(); pin != nil {
		name, err = naming.Parse(mg.Identity().Kind, pin.Name)
	}
	if err != nil {
		return pulsar.Name{}
	}
	return name
}

func pinnedCluster(mg v1alpha1.Resource) string {
	if pin := mg.GetPin(); pin != nil {
		return pin.Cluster
	}
	return mg.GetAnnotations()[v1alpha1.AnnotationPinnedCluster]
}

// pinnedHere reports whether a resource came to this pass with a pin that is not another cluster's.
func (p *Pass) pinnedHere() bool {
	cluster := pinnedCluster(p.before)
	return pinnedName(p.before) == p.Name && (cluster == "" || cluster == p.config.ClusterID)
}

func (p *Pass) alreadyExists() error {
	if cluster := pinnedCluster(p.before); cluster != "" {
		return reason.New(v1alpha1.ReasonAlreadyExists,
			"%s already exists on %s and adoptionPolicy is Fail; if that is the cluster %s that it is pinned on, give the config that clusterID", p.Name, p.config.ClusterID, cluster)
	}
	return reason.New(v1alpha1.ReasonAlreadyExists, "%s already exists in Pulsar and adoptionPolicy is Fail; choose another name, or set adoptionPolicy: Adopt", p.Name)
}

// pin binds a resource to its name, now that the broker has been read and before it is changed.
// One write stores the pin, the ownership record, the external name and the finalizer.
func (e *external[M]) pin(ctx context.Context, mg M) error {
	pin := &v1alpha1.Pin{Name: e.Name.String(), Cluster: e.config.ClusterID, Owner: !isObserver(mg)}
	last, lastCluster := mg.GetPin(), pinnedCluster(mg)
	adopting := e.plan.Exists && pin.Owner && (!e.pinnedHere() || last != nil && !last.Owner)
	if adopting && !e.pinnedHere() && mg.Identity().Adoption == v1alpha1.AdoptionFail {
		return e.alreadyExists()
	}
	if pin.Owner && (last == nil || *last != *pin) {
		done, err := e.claim(ctx, mg)
		if err != nil {
			return err
		}
		defer done()
	}
	err := e.patch(ctx, mg, func(o metav1.Object) {
		annotate(o, v1alpha1.AnnotationPinnedName, pin.Name)
		annotate(o, v1alpha1.AnnotationPinnedCluster, pin.Cluster)
		if meta.GetExternalName(o) == "" {
			meta.SetExternalName(o, pin.Name)
		}
		meta.AddFinalizer(o, managed.FinalizerName)
		if may(mg, xpv2.ManagementActionUpdate) || !e.plan.Exists {
			annotate(o, v1alpha1.AnnotationOwnedFields, e.plan.Owned.String())
			e.owned = e.plan.Owned
		}
	})
	if err != nil {
		return err
	}
	mg.SetPin(pin)
	if lastCluster != "" && lastCluster != pin.Cluster {
		e.events.Eventf(mg, corev1.EventTypeWarning, eventClusterChanged,
			"%s is now managed on %s; the original on %s stays as it is", e.Name, pin.Cluster, lastCluster)
	}
	if adopting {
		e.event(eventAdopted, "Adopted %s, which already existed; what the spec does not declare is left alone", e.Name)
	}
	return nil
}

func (e *external[M]) unpin(ctx context.Context, mg M) error {
	mg.SetPin(nil)
	return e.patch(ctx, mg, func(o metav1.Object) {
		meta.RemoveAnnotations(o, v1alpha1.AnnotationPinnedName, v1alpha1.AnnotationPinnedCluster, v1alpha1.AnnotationOwnedFields)
	})
}

// record stores the latest plan's ownership record.
func (e *external[M]) record(ctx context.Context, mg M) error {
	e.owned = e.plan.Owned
	return e.patch(ctx, mg, func(o metav1.Object) { annotate(o, v1alpha1.AnnotationOwnedFields, e.owned.String()) })
}

// finalize lets a deleted resource go.
func (r *reconciler[M]) finalize(ctx context.Context, o resource.Object) error {
	p := passOf(ctx)
	if err := p.unpublish(ctx, ""); err != nil {
		return p.fail(err)
	}
	p.Name = pinnedName(p.mg)
	if err := r.bequeath(ctx, p, o.(M)); err != nil {
		return p.fail(err)
	}
	err := client.IgnoreNotFound(r.patch(ctx, o.(M), func(o metav1.Object) { meta.RemoveFinalizer(o, managed.FinalizerName) }))
	p.finalized = err == nil
	return p.fail(err)
}

// patch writes a change of annotations or finalizers, if it is one, and nothing else. It fails if the
// resource has changed since it was read, so a stale ownership record is never built on.
func (r *reconciler[M]) patch(ctx context.Context, mg M, change func(metav1.Object)) error {
	wanted := metav1.ObjectMeta{Annotations: maps.Clone(mg.GetAnnotations()), Finalizers: slices.Clone(mg.GetFinalizers())}
	change(&wanted)
	if maps.Equal(wanted.Annotations, mg.GetAnnotations()) && slices.Equal(wanted.Finalizers, mg.GetFinalizers()) {
		return nil
	}
	// The reply is decoded into the patched object, and would overwrite what this pass has observed.
	base := r.newResource()
	base.SetNamespace(mg.GetNamespace())
	base.SetName(mg.GetName())
	base.SetResourceVersion(mg.GetResourceVersion())
	base.SetAnnotations(mg.GetAnnotations())
	base.SetFinalizers(mg.GetFinalizers())
	patched := base.DeepCopyObject().(M)
	patched.SetAnnotations(wanted.Annotations)
	patched.SetFinalizers(wanted.Finalizers)
	if err := r.kube.Patch(ctx, patched, client.MergeFromWithOptions(base, client.MergeFromWithOptimisticLock{})); err != nil {
		return err
	}
	mg.SetAnnotations(wanted.Annotations)
	mg.SetFinalizers(wanted.Finalizers)
	mg.SetResourceVersion(patched.GetResourceVersion())
	return nil
}

// annotate sets an annotation, or removes it if the value is empty.
func annotate(o metav1.Object, key, value string) {
	if value == "" {
		meta.RemoveAnnotations(o, key)
	} else {
		meta.AddAnnotations(o, map[string]string{key: value})
	}
}
