package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/naming"
)

// A resource is a managed resource in a file.
type resource struct {
	api.Resource
	document manifest.Document
}

// may reports whether the management policies allow an action.
func (r resource) may(action xpv2.ManagementAction) bool {
	policies := r.GetManagementPolicies()
	return !meta.IsPaused(r) && (slices.Contains(policies, action) || slices.Contains(policies, xpv2.ManagementActionAll))
}

func (r resource) writes() bool {
	return r.may(xpv2.ManagementActionCreate) || r.may(xpv2.ManagementActionUpdate)
}

func (r resource) config() manifest.Config { return manifest.Config(*r.GetProviderConfigReference()) }

// files stand in for the API server: references and Secrets are looked up in them.
type files struct {
	resources []resource
	byKind    map[string][]resource
	secrets   []corev1.Secret
	configs   []config
}

type config struct {
	manifest.Config
	namespace, clusterName string
}

// add takes in a document, if it is a managed resource, a config or a Secret.
func (f *files) add(document manifest.Document) error {
	if document.APIVersion == "v1" && document.Kind == "Secret" {
		var secret corev1.Secret
		err := manifest.Unmarshal(document.JSON, &secret)
		f.secrets = append(f.secrets, secret)
		return err
	}
	if document.GroupVersionKind().Group != api.Group {
		return nil
	}
	object, err := document.Decode()
	if err != nil {
		return err
	}
	name := manifest.Config{Kind: document.Kind, Name: document.Name}
	switch o := object.(type) {
	case api.Resource:
		f.resources = append(f.resources, resource{o, document})
		f.byKind[document.Kind] = append(f.byKind[document.Kind], resource{o, document})
	case *api.ProviderConfig:
		f.configs = append(f.configs, config{name, o.Namespace, o.Spec.ClusterName})
	case *api.ClusterProviderConfig:
		f.configs = append(f.configs, config{name, "", o.Spec.ClusterName})
	}
	return nil
}

// clusterName returns that of a resource's config, if it is among the files.
func (f *files) clusterName(r resource) string {
	for _, c := range f.configs {
		if c.Config == r.config() && sameNamespace(c.namespace, r.GetNamespace()) {
			return c.clusterName
		}
	}
	return ""
}

// sameNamespace lets an object that gives no Kubernetes namespace be in any, as it is until it is applied.
func sameNamespace(a, b string) bool { return a == b || a == "" || b == "" }

func (f *files) secret(namespace string, ref xpv2.LocalSecretKeySelector) (value string, found bool) {
	for _, secret := range f.secrets {
		if secret.Name == ref.Name && sameNamespace(secret.Namespace, namespace) {
			if value, found = secret.StringData[ref.Key]; found {
				return value, true
			}
			data, found := secret.Data[ref.Key]
			return string(data), found
		}
	}
	return "", false
}

// name returns the full name that a resource stands for.
func (f *files) name(r resource) (pulsar.Name, error) {
	pinned, err := naming.Pinned(r)
	if err != nil {
		return pulsar.Name{}, err
	}
	parent, err := f.resolve(r, r.Identity().Parent)
	if err != nil && pinned == (pulsar.Name{}) {
		return pulsar.Name{}, err
	} else if err != nil {
		// A resource from a cluster has found its parent before, which need not be in the files.
		parent = pinned.Parent()
	}
	return naming.Resolve(r, parent)
}

// resolve returns the name that a link stands for, or the zero Name if it is not given.
func (f *files) resolve(from resource, link api.Link) (pulsar.Name, error) {
	var names []pulsar.Name
	var err error
	switch {
	case link.Value != "":
		name, err := naming.Parse(link.Kind, link.Value)
		if err != nil {
			return name, fmt.Errorf("%s: %w", link.Field, err)
		}
		return name, nil
	case link.Ref != nil:
		names, err = f.referenced(from, link.Kind, link.Field+"Ref", *link.Ref)
	case link.Selector != nil:
		names, err = f.selected(from, link.Kind, link.Field+"Selector", *link.Selector)
	default:
		return pulsar.Name{}, nil
	}
	if err != nil {
		return pulsar.Name{}, err
	}
	if len(names) > 1 {
		return pulsar.Name{}, fmt.Errorf("%s: both %s and %s match; only one may", link.Field, names[0], names[1])
	}
	return names[0], nil
}

// resolveAll returns the names that links stand for.
func (f *files) resolveAll(from resource, links api.Links) ([]pulsar.Name, error) {
	if links.Selector != nil {
		return f.selected(from, links.Kind, links.Field+"Selector", *links.Selector)
	}
	var all []pulsar.Name
	for _, ref := range links.Refs {
		names, err := f.referenced(from, links.Kind, links.Field+"Refs", ref)
		if err != nil {
			return nil, err
		}
		all = append(all, names...)
	}
	return all, nil
}

func (f *files) referenced(from resource, kind, field string, ref xpv2.NamespacedReference) ([]pulsar.Name, error) {
	what := fmt.Sprintf("%s: the %s %q", field, kind, ref.Name)
	return f.matching(kind, cmp.Or(ref.Namespace, from.GetNamespace()), what, func(r resource) bool { return r.GetName() == ref.Name })
}

func (f *files) selected(from resource, kind, field string, selector xpv2.NamespacedSelector) ([]pulsar.Name, error) {
	wanted := labels.SelectorFromValidatedSet(selector.MatchLabels)
	what := fmt.Sprintf("%s: a %s that matches", field, kind)
	return f.matching(kind, cmp.Or(selector.Namespace, from.GetNamespace()), what, func(r resource) bool {
		sibling := selector.MatchControllerRef == nil || !*selector.MatchControllerRef || meta.HaveSameController(from, r)
		return sibling && wanted.Matches(labels.Set(r.GetLabels()))
	})
}

// matching returns the distinct names of the resources that match, of which there must be one.
func (f *files) matching(kind, namespace, what string, matches func(resource) bool) ([]pulsar.Name, error) {
	var names []pulsar.Name
	for _, r := range f.byKind[kind] {
		if !sameNamespace(r.GetNamespace(), namespace) || !matches(r) {
			continue
		}
		name, err := f.name(r)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", what, err)
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if names == nil {
		return nil, fmt.Errorf("%s is not among the files", what)
	}
	return names, nil
}
