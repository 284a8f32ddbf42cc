// Package files lets a set of manifests stand in for the API server: it checks them, gives each managed
// resource its Pulsar name, and looks up references, configs and Secrets among them.
package files

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	kruntime "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/kinds"
)

// A Set is the objects in some files. Once loaded, it is safe for concurrent use.
type Set struct {
	// Resources are in the order of the files, and so are the other lists.
	Resources []*Resource
	Configs   []*Config
	// Refused has the documents that are meant for the provider, and that the API server would not take.
	Refused []Refusal
	// Composites has the composite resources whose parts are not among the files.
	Composites []manifest.Document
	// Removed has the resources of the base that are no longer among the files.
	Removed []*Resource
	// Vanished has the same for the base's Composites, and for its resources that were Refused.
	Vanished []manifest.Document

	resources index[*Resource]
	configs   index[*Config]
	secrets   index[*corev1.Secret]
	// labels has those of each Kubernetes namespace.
	labels map[string]map[string]string
}

// A Resource is a managed resource in a file.
type Resource struct {
	Object   api.Resource
	Document manifest.Document
	// Name is its full Pulsar name, unless Unnamed says why it has none. One that may not change its name keeps that of its Base.
	Name    pulsar.Name
	Unnamed error
	// Base is the resource that this one is an edit of, if any.
	Base *Resource
}

// ConfigRef returns the kind and the name of the resource's config.
func (r *Resource) ConfigRef() manifest.Config {
	return manifest.Config(*r.Object.GetProviderConfigReference())
}

// A Config is a ProviderConfig or a ClusterProviderConfig in a file.
type Config struct {
	api.Endpoint
	api.Safeguards
	// Allow is nil for a ProviderConfig.
	Allow    []api.AllowRule
	Document manifest.Document
	// Base is the config that this one is an edit of, if any.
	Base *Config
}

// A Refusal says what is wrong with a document.
type Refusal struct {
	Document manifest.Document
	Err      error
}

// Load checks and names the provider's objects among documents, and passes over the others.
func Load(ctx context.Context, documents []manifest.Document) *Set {
	return new(Set).Edit(ctx, documents)
}

// Edit is Load for documents that take the place of a base, which the provider is taken to have applied.
func (base *Set) Edit(ctx context.Context, documents []manifest.Document) *Set {
	edited, removed := base.pair(documents)
	objects, errs := make([]kruntime.Object, len(documents)), make([]error, len(documents))
	var decoding errgroup.Group
	decoding.SetLimit(runtime.GOMAXPROCS(0))
	for i, document := range documents {
		decoding.Go(func() error {
			objects[i], errs[i] = decode(document, edited[i])
			return nil
		})
	}
	_ = decoding.Wait() // The errors are kept by document.

	s := &Set{Removed: removed, Vanished: base.vanished(documents), resources: index[*Resource]{}, configs: index[*Config]{}, secrets: index[*corev1.Secret]{}, labels: map[string]map[string]string{}}
	for i, document := range documents {
		if errs[i] == nil {
			s.add(document, objects[i], base, edited[i])
			continue
		}
		s.Refused = append(s.Refused, Refusal{document, errs[i]})
		if stored := edited[i]; stored != nil {
			// The API server keeps what it has, and references still find that.
			s.index(new(*stored))
		}
	}
	s.Composites = unrendered(documents)
	// A name depends only on that of a parent, whose kind comes earlier.
	for _, kind := range kinds.All {
		for _, r := range s.resources.get(key{kind: kind.Name}) {
			if r.Name, r.Unnamed = s.name(ctx, r); r.Unnamed != nil && r.Base != nil {
				r.Name = r.Base.Name
			}
		}
	}
	return s
}

// decode returns nil for a document that is neither the provider's nor a Secret that can be read. base may be nil.
func decode(document manifest.Document, base *Resource) (kruntime.Object, error) {
	switch {
	case document.APIVersion == "v1" && document.Kind == "Secret":
		var secret corev1.Secret
		if isEncrypted(document) {
			return nil, nil
		}
		return &secret, manifest.Unmarshal(document.JSON, &secret)
	case document.GroupVersionKind().Group != api.Group:
		return nil, nearMiss(document)
	}
	var earlier manifest.Document
	if base != nil {
		if earlier = base.Document; bytes.Equal(earlier.JSON, document.JSON) {
			return base.Object.DeepCopyObject(), nil
		}
	}
	object, err := document.Decode(earlier)
	if mg, ok := object.(api.Resource); ok && err == nil {
		// A resource from kubectl get has a status, with what the provider remembers of it. One that does not decode says nothing.
		var stored struct {
			Status json.RawMessage `json:"status"`
		}
		if manifest.Unmarshal(document.JSON, &stored) == nil && stored.Status != nil {
			_ = manifest.Unmarshal(fmt.Appendf(nil, `{"status":%s}`, stored.Status), mg)
			mg.ManagedStatus().ObservedGeneration = 0 // The spec may have been edited since.
		}
		// crossplane render gives an owner no UID if it has none, and matchControllerRef compares nothing else.
		for i, owner := range mg.GetOwnerReferences() {
			if owner.UID == "" {
				mg.GetOwnerReferences()[i].UID = types.UID(owner.Kind + "/" + owner.Name)
			}
		}
	}
	return object, err
}

func (s *Set) add(document manifest.Document, object kruntime.Object, base *Set, edited *Resource) {
	own := keyOf(document)
	config := func(endpoint api.Endpoint, safeguards api.Safeguards, allow ...api.AllowRule) {
		c := &Config{endpoint, safeguards, allow, document, base.configs.first(own)}
		s.Configs = append(s.Configs, c)
		s.configs.add(own, c)
	}
	switch o := object.(type) {
	case api.Resource:
		r := &Resource{Object: o, Document: document, Base: edited}
		s.Resources = append(s.Resources, r)
		s.index(r)
	case *api.ProviderConfig:
		config(o.Spec.Endpoint, o.Spec.Safeguards)
	case *api.ClusterProviderConfig:
		own.namespace = ""
		config(o.Spec.Endpoint, o.Spec.Safeguards, o.Spec.Allow...)
	case *corev1.Secret:
		s.secrets.add(own, o)
	default:
		if document.APIVersion == "v1" && document.Kind == "Namespace" {
			s.labels[document.Name] = document.Labels
		}
	}
}

func (s *Set) index(r *Resource) {
	for _, k := range append(slices.Concat(selectableBy(r.Object), sharedUnder(r)), keyOf(r.Document)) {
		s.resources.add(k, r)
	}
}

// keyOf returns the key of one object. A composed resource whose name is yet to be generated goes by its name in the Composition.
func keyOf(d manifest.Document) key {
	return key{d.Kind, d.Namespace, byName, cmp.Or(d.Name, d.GenerateName+"/"+d.Annotations["crossplane.io/composition-resource-name"])}
}

// ConfigOf returns a resource's config, or nil if that is not among the files.
func (s *Set) ConfigOf(r *Resource) *Config {
	ref := r.ConfigRef()
	return s.configs.first(key{kind: ref.Kind, namespace: r.Object.GetNamespace(), by: byName, value: ref.Name})
}

// A Filter picks the resources that are meant for one cluster: those that use a config and are in a
// Kubernetes namespace. What is not set picks all.
type Filter struct {
	Config    manifest.Config
	Namespace string
}

// Picks reports whether a resource passes the filter. One that gives no Kubernetes namespace may be applied in any.
func (f Filter) Picks(r *Resource) bool {
	return f.PicksConfig(r.ConfigRef(), r.Object.GetNamespace())
}

// PicksConfig reports whether what uses a config in a Kubernetes namespace passes the filter.
func (f Filter) PicksConfig(config manifest.Config, namespace string) bool {
	return (f.Config == manifest.Config{} || f.Config == config) && (f.Namespace == "" || namespace == "" || f.Namespace == namespace)
}

// Choose returns the resources that pass the filter. It fails if there is none, or if they may be meant for several clusters.
func (f Filter) Choose(resources []*Resource) ([]*Resource, error) {
	var chosen []*Resource
	configs, namespaces := map[string]bool{}, map[string]bool{}
	for _, r := range resources {
		if !f.Picks(r) {
			continue
		}
		chosen, configs[r.ConfigRef().String()] = append(chosen, r), true
		if r.ConfigRef().Kind == api.ProviderConfigKind && r.Object.GetNamespace() != "" {
			namespaces[r.Object.GetNamespace()] = true
		}
	}
	const several = "the resources use %s, which may be several clusters; choose one with %s: %s"
	switch {
	case len(configs) > 1:
		return nil, fmt.Errorf(several, "several configs", "--provider-config", strings.Join(slices.Sorted(maps.Keys(configs)), ", "))
	case len(namespaces) > 1:
		return nil, fmt.Errorf(several, "the configs of several Kubernetes namespaces", "--namespace", strings.Join(slices.Sorted(maps.Keys(namespaces)), ", "))
	case chosen == nil && len(resources) > 0:
		return nil, errors.New("no resource matches --provider-config and --namespace")
	case chosen == nil:
		return nil, ErrNoResource
	}
	return chosen, nil
}

// ErrNoResource is Choose's error if there is nothing to choose from.
var ErrNoResource = errors.New("the files hold no managed resource of " + api.Group + "; those of the StreamNative operator need convert first")
