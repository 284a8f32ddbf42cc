package converge

import (
	"context"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

// A Scope is what surrounds one resource: Kubernetes for the provider, and the given files for diff.
type Scope interface {
	Options() Options
	// Resolve returns the name that a link stands for, and ResolveAll those of several.
	Resolve(ctx context.Context, link v1alpha1.Link) (pulsar.Name, error)
	ResolveAll(ctx context.Context, links v1alpha1.Links) ([]pulsar.Name, error)
	// Secret returns a value from a Secret beside the resource.
	Secret(ctx context.Context, field string, ref xpv2.LocalSecretKeySelector) (string, error)
	// Redact notes values that no message may show, and Clean takes them out of a text.
	Redact(values ...string)
	Clean(text string) string
}

// A Subject is what one comparison is about.
type Subject struct {
	Scope
	Session *Session
	Name    pulsar.Name
}
