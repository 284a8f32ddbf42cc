package managed

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/ownership"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// Indexes of each kind's cache.
const (
	// byPin finds resources by the full name that they are pinned to.
	byPin = "pin"
	// byLeaf finds resources by the last part of their name, which is known before references resolve.
	byLeaf = "leaf"
	// bySharedLeaf is byLeaf for only those resources for which the kind's Shares is true. The namespace
	// that they are pinned in, if any, comes before the leaf.
	bySharedLeaf = "shared leaf"
	// byContainer finds resources by the names of the topic and the namespace that they are pinned in,
	// and those that are not pinned yet by the empty name.
	byContainer = "container"
)

func leaf(name string) string { return name[strings.LastIndex(name, "/")+1:] }

func leafIn(n pulsar.Name, name string) string { return n.InNamespace().String() + "/" + leaf(name) }

func (c *controller) index(ctx context.Context) (err error) {
	for field, values := range map[string]func(mg v1alpha1.Resource, pinned pulsar.Name) []string{
		byPin:  func(_ v1alpha1.Resource, pinned pulsar.Name) []string { return []string{pinned.String()} },
		byLeaf: func(mg v1alpha1.Resource, _ pulsar.Name) []string { return []string{leaf(converge.WrittenName(mg))} },
		bySharedLeaf: func(mg v1alpha1.Resource, pinned pulsar.Name) []string {
			if c.kind.Shares == nil || !c.kind.Shares(mg) {
				return nil
			}
			return []string{leafIn(pinned, converge.WrittenName(mg))}
		},
		byContainer: func(_ v1alpha1.Resource, pinned pulsar.Name) []string {
			return slices.Compact([]string{pinned.Parent().String(), pinned.InNamespace().String()})
		},
	} {
		err = errors.Join(err, c.Manager.GetFieldIndexer().IndexField(ctx, c.newResource(c.kind.Name), field, func(o client.Object) []string {
			mg := o.(v1alpha1.Resource)
			return values(mg, ownership.PinnedName(c.kind, mg))
		}))
	}
	return err
}

func (c *controller) newResource(kind string) v1alpha1.Resource {
	return resource.MustCreateObject(v1alpha1.SchemeGroupVersion.WithKind(kind), c.kube.Scheme()).(v1alpha1.Resource)
}

func (c *controller) newList(kind string) resource.ManagedList {
	list, _ := c.kube.Scheme().New(v1alpha1.SchemeGroupVersion.WithKind(kind + "List")) // Every kind has one.
	return list.(resource.ManagedList)
}

// list returns resources of a kind from the cache. They are not copies, so they must not be changed.
func (c *controller) list(ctx context.Context, kind string, opts ...client.ListOption) (resources []v1alpha1.Resource, err error) {
	list := c.newList(kind)
	err = uncopied{c.kube}.List(ctx, list, opts...)
	for _, item := range list.GetItems() {
		resources = append(resources, item.(v1alpha1.Resource))
	}
	return resources, err
}

// uncopied lists from the cache without copying, for a reader that changes nothing.
type uncopied struct{ client.Client }

func (c uncopied) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	return c.Client.List(ctx, list, append(opts, client.UnsafeDisableDeepCopy, client.DisableReadYourWritesConsistency)...)
}

// awaitCache returns once the cache shows this provider's writes to a resource.
func (c *controller) awaitCache(ctx context.Context, mg v1alpha1.Resource) {
	_ = c.kube.Get(ctx, client.ObjectKeyFromObject(mg), c.newResource(c.kind.Name), client.UnsafeDisableDeepCopy)
}

// patchMetadata writes a change of annotations or finalizers, if it is one, and nothing else. It fails
// if the resource has changed since it was read, so a stale record of owned fields is never built on.
func (p *pass) patchMetadata(ctx context.Context, mg v1alpha1.Resource, change func(metav1.Object)) error {
	wanted := metav1.ObjectMeta{Annotations: maps.Clone(mg.GetAnnotations()), Finalizers: slices.Clone(mg.GetFinalizers())}
	change(&wanted)
	if maps.Equal(wanted.Annotations, mg.GetAnnotations()) && slices.Equal(wanted.Finalizers, mg.GetFinalizers()) {
		return nil
	}
	base := p.stub(mg)
	base.SetAnnotations(mg.GetAnnotations())
	base.SetFinalizers(mg.GetFinalizers())
	patched, sent := p.stub(mg), time.Now()
	patched.SetAnnotations(wanted.Annotations)
	patched.SetFinalizers(wanted.Finalizers)
	if err := p.kube.Patch(ctx, patched, client.MergeFromWithOptions(base, client.MergeFromWithOptimisticLock{})); err != nil {
		return err
	}
	mg.SetAnnotations(wanted.Annotations)
	mg.SetFinalizers(wanted.Finalizers)
	mg.SetResourceVersion(patched.GetResourceVersion())
	if mg == p.mg {
		p.specConfirmed = sent
	}
	return nil
}

// patchPin replaces status.pin alone. With locked, it fails if the resource has changed since it was read.
func (p *pass) patchPin(ctx context.Context, mg v1alpha1.Resource, pin *v1alpha1.Pin, locked bool) error {
	// A merge patch leaves out what is equal on both sides, so the base differs in every field.
	base, patched := p.stub(mg), p.stub(mg)
	base.SetPin(&v1alpha1.Pin{Owner: !pin.Owner, OwnedFields: "-", ReadThrough: "-"})
	patched.SetPin(pin)
	patched.SetUID(mg.GetUID())
	patch := client.MergeFrom(base)
	if locked {
		patch = client.MergeFromWithOptions(base, client.MergeFromWithOptimisticLock{})
	}
	if err := p.kube.Status().Patch(ctx, patched, patch); err != nil {
		return err
	}
	if mg.SetPin(pin); locked {
		mg.SetResourceVersion(patched.GetResourceVersion())
	}
	return nil
}

// stub returns an object to patch in a resource's place. The reply is decoded into it, and would
// otherwise overwrite what this reconcile has observed.
func (c *controller) stub(mg v1alpha1.Resource) v1alpha1.Resource {
	stub := c.newResource(mg.Identity().Kind)
	stub.SetNamespace(mg.GetNamespace())
	stub.SetName(mg.GetName())
	stub.SetResourceVersion(mg.GetResourceVersion())
	return stub
}
