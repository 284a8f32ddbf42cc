package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	kmeta "k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/naming"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

func notReady(field, format string, args ...any) error {
	return reason.New(v1alpha1.ReasonReferenceNotReady, field+": "+format, args...)
}

// Resolve returns the name that a link stands for, or the zero Name if it is not given.
// A referenced resource counts once it has confirmed its pin.
func (p *Pass) Resolve(ctx context.Context, link v1alpha1.Link) (pulsar.Name, error) {
	switch {
	case link.Value != "":
		name, err := naming.Parse(link.Kind, link.Value)
		if err != nil {
			return pulsar.Name{}, reason.New(v1alpha1.ReasonInvalidSpec, "%s: %w", link.Field, err)
		}
		return name, nil
	case link.Ref != nil:
		return p.referenced(ctx, link.Kind, link.Field+"Ref", *link.Ref)
	case link.Selector == nil:
		return pulsar.Name{}, nil
	}
	field := link.Field + "Selector"
	names, _, err := p.selected(ctx, link.Kind, field, *link.Selector)
	// A second match must not move a resource that has its parent.
	if pinned, _ := naming.Pinned(p.mg); slices.Contains(names, pinned.Parent()) {
		return pinned.Parent(), nil
	}
	switch {
	case err != nil:
		return pulsar.Name{}, err
	case len(names) == 0:
		return pulsar.Name{}, notReady(field, "matches no %s that is bound to Pulsar yet", link.Kind)
	case len(names) > 1:
		return pulsar.Name{}, notReady(field, "matches both %s and %s; it must match one", names[0], names[1])
	}
	return names[0], nil
}

// ResolveAll returns the names that links stand for. It fails rather than return only some.
func (p *Pass) ResolveAll(ctx context.Context, links v1alpha1.Links) ([]pulsar.Name, error) {
	if links.Selector != nil {
		field := links.Field + "Selector"
		names, unbound, err := p.selected(ctx, links.Kind, field, *links.Selector)
		if err == nil && (unbound > 0 || len(names) == 0) {
			err = notReady(field, "matches no %s, or one that is not bound to Pulsar yet", links.Kind)
		}
		return names, err
	}
	names := make([]pulsar.Name, len(links.Refs))
	for i, ref := range links.Refs {
		var err error
		if names[i], err = p.referenced(ctx, links.Kind, links.Field+"Refs", ref); err != nil {
			return nil, err
		}
	}
	return names, nil
}

func (p *Pass) referenced(ctx context.Context, kind, field string, ref xpv2.NamespacedReference) (pulsar.Name, error) {
	key := client.ObjectKey{Namespace: cmp.Or(ref.Namespace, p.mg.GetNamespace()), Name: ref.Name}
	p.await(resourceKey(kind, key.Namespace, key.Name))
	other := resource.MustCreateObject(v1alpha1.SchemeGroupVersion.WithKind(kind), p.env.Manager.GetScheme()).(v1alpha1.Resource)
	switch err := p.Kube.Get(ctx, key, other, client.UnsafeDisableDeepCopy, client.DisableReadYourWritesConsistency); {
	case kerrors.IsNotFound(err):
		return pulsar.Name{}, notReady(field, "there is no %s %s", kind, key)
	case err != nil:
		return pulsar.Name{}, unreadable(kind, field, err)
	case other.GetPin() == nil || lost(other):
		return pulsar.Name{}, notReady(field, "%s %s is not bound to Pulsar yet", kind, key)
	}
	return naming.Parse(kind, other.GetPin().Name)
}

// selected returns the distinct names of the matching resources, and how many have none yet.
func (p *Pass) selected(ctx context.Context, kind, field string, selector xpv2.NamespacedSelector) (names []pulsar.Name, unbound int, err error) {
	namespace := cmp.Or(selector.Namespace, p.mg.GetNamespace())
	p.await(resourceKey(kind, namespace, ""))
	others, err := p.List(ctx, kind, client.InNamespace(namespace), client.MatchingLabels(selector.MatchLabels))
	if err != nil {
		return nil, 0, unreadable(kind, field, err)
	}
	for _, other := range others {
		switch {
		case selector.MatchControllerRef != nil && *selector.MatchControllerRef && !meta.HaveSameController(p.mg, other):
		case other.GetPin() == nil || lost(other):
			unbound++
		default:
			name, err := naming.Parse(kind, other.GetPin().Name)
			if err != nil {
				return nil, 0, fmt.Errorf("%s: %w", field, err)
			}
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b pulsar.Name) int { return strings.Compare(a.String(), b.String()) })
	return slices.Compact(names), unbound, nil
}

func unreadable(kind, field string, err error) error {
	if kmeta.IsNoMatchError(err) {
		return notReady(field, "the kind %s is not activated", kind)
	}
	return fmt.Errorf("%s: %w", field, err)
}

// List returns resources of a kind from the cache. They are not copies, so they must not be changed.
func (p *Pass) List(ctx context.Context, kind string, opts ...client.ListOption) ([]v1alpha1.Resource, error) {
	list, err := newList(p.env.Manager.GetScheme(), kind)
	if err != nil {
		return nil, err
	}
	if err := p.Kube.List(ctx, list, append(opts, client.UnsafeDisableDeepCopy, client.DisableReadYourWritesConsistency)...); err != nil {
		return nil, err
	}
	var resources []v1alpha1.Resource
	for _, item := range list.GetItems() {
		resources = append(resources, item.(v1alpha1.Resource))
	}
	return resources, nil
}

func newList(scheme *runtime.Scheme, kind string) (resource.ManagedList, error) {
	list, err := scheme.New(v1alpha1.SchemeGroupVersion.WithKind(kind + "List"))
	if err != nil {
		return nil, err
	}
	return list.(resource.ManagedList), nil
}
