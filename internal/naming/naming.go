// Package naming works out which thing in Pulsar a resource stands for. It does no I/O.
package naming

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// A form says how one kind's names are written.
type form struct {
	parse func(string) (pulsar.Name, error)
	// isFull tells a full name from a short one.
	isFull func(string) bool
}

func always(string) bool     { return true }
func never(string) bool      { return false }
func hasSlash(s string) bool { return strings.Contains(s, "/") }

var forms = map[string]form{
	v1alpha1.TenantKind:       {pulsar.ParseTenant, always},
	v1alpha1.ClusterKind:      {pulsar.ParseCluster, always},
	v1alpha1.NamespaceKind:    {pulsar.ParseNamespace, hasSlash},
	v1alpha1.TopicKind:        {pulsar.ParseTopic, hasSlash},
	v1alpha1.SinkKind:         {pulsar.ParseFunction, hasSlash},
	v1alpha1.SourceKind:       {pulsar.ParseFunction, hasSlash},
	v1alpha1.FunctionKind:     {pulsar.ParseFunction, hasSlash},
	v1alpha1.SubscriptionKind: {pulsar.ParseSubscription, pulsar.HasScheme},
	v1alpha1.GrantKind:        {pulsar.ParseGrant, never},
}

// Parse parses the full name of a thing of some kind.
func Parse(kind, full string) (pulsar.Name, error) { return forms[kind].parse(full) }

// Pinned returns the name that a resource is pinned to, or the zero Name.
func Pinned(mg v1alpha1.Resource) (pulsar.Name, error) {
	pin := mg.GetAnnotations()[v1alpha1.AnnotationPinnedName]
	if pin == "" {
		return pulsar.Name{}, nil
	}
	name, err := Parse(mg.Identity().Kind, pin)
	if err != nil {
		return pulsar.Name{}, reason.New(v1alpha1.ReasonNameMismatch, "annotation %s: %w", v1alpha1.AnnotationPinnedName, err)
	}
	return name, nil
}

// Written returns a resource's name as it is written: in the spec, else as the external name, else as metadata.name.
func Written(mg v1alpha1.Resource) string {
	return cmp.Or(mg.Identity().Name, meta.GetExternalName(mg), mg.GetName())
}

// Resolve returns the full name of a resource, given that of its parent if it names one.
// It fails unless spec, external name and pin agree.
func Resolve(mg v1alpha1.Resource, parent pulsar.Name) (pulsar.Name, error) {
	id, external := mg.Identity(), meta.GetExternalName(mg)
	source := "name"
	switch {
	case id.Name != "":
	case external != "":
		source = "annotation " + meta.AnnotationKeyExternalName
	case mg.GetGenerateName() != "":
		return pulsar.Name{}, reason.New(v1alpha1.ReasonInvalidSpec,
			"name: set it, or the annotation %s; metadata.name is generated, so a re-created resource would get a new, empty %s",
			meta.AnnotationKeyExternalName, strings.ToLower(id.Kind))
	default:
		source = "metadata.name"
	}

	name, err := join(id, parent, Written(mg))
	if err != nil {
		return pulsar.Name{}, reason.New(cmp.Or(reason.Of(err), v1alpha1.ReasonInvalidSpec), "%s: %w", source, err)
	}
	if id.Name != "" && external != "" && external != name.String() {
		if id.Persistent == nil {
			id.Persistent = new(name.Domain != pulsar.NonPersistent)
		}
		if other, err := join(id, name.Parent(), external); err != nil || other != name {
			return pulsar.Name{}, mismatch("the spec names %s, but the annotation %s names %s", name, meta.AnnotationKeyExternalName, external)
		}
	}
	if pin := mg.GetAnnotations()[v1alpha1.AnnotationPinnedName]; pin != "" && pin != name.String() {
		return pulsar.Name{}, mismatch("the resource now names %s, but is pinned to %s", name, pin)
	}
	return name, nil
}

func mismatch(format string, args ...any) error {
	return reason.New(v1alpha1.ReasonNameMismatch, format+"; names cannot change, so undo the edit or make a new resource", args...)
}

func join(id v1alpha1.Identity, parent pulsar.Name, text string) (pulsar.Name, error) {
	hasParent := parent != pulsar.Name{}
	if !forms[id.Kind].isFull(text) {
		if !hasParent {
			return pulsar.Name{}, fmt.Errorf("%q is a short name, which needs %s, %[2]sRef or %[2]sSelector", text, id.Parent.Field)
		}
		text = parent.String() + "/" + text
	}
	name, err := Parse(id.Kind, text)
	if err != nil {
		return pulsar.Name{}, err
	}
	if id.Kind == v1alpha1.TopicKind && id.Persistent != nil && *id.Persistent != (name.Domain == pulsar.Persistent) {
		if pulsar.HasScheme(text) {
			return pulsar.Name{}, mismatch("%s contradicts persistent: %t", text, *id.Persistent)
		}
		name.Domain = pulsar.NonPersistent
	}
	if hasParent && name.Parent() != parent {
		return pulsar.Name{}, mismatch("%s is not in the %s %s", name, id.Parent.Field, parent)
	}
	return name, nil
}
