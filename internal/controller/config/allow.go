package config

import (
	"context"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/allow"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/kinds"
	"github.com/provider-pulsar/provider-pulsar/internal/limits"
)

// Allow returns an error unless one rule admits the resource's kind, its Kubernetes namespace and all the names.
func (c *Config) Allow(ctx context.Context, mg v1alpha1.Resource, names ...pulsar.Name) error {
	_, err := c.rules().Match(c.request(ctx, mg, names))
	return err
}

// Admit is Allow for a spec that is to be applied, and returns its limits. The resource's own name comes first.
func (c *Config) Admit(ctx context.Context, mg v1alpha1.Resource, names ...pulsar.Name) (limits.Limits, error) {
	return c.rules().Admit(c.request(ctx, mg, names))
}

// AllowsGuest reports whether a rule lets the resource be a guest on the topic that a name is on.
func (c *Config) AllowsGuest(ctx context.Context, mg v1alpha1.Resource, name pulsar.Name) bool {
	return c.rules().AdmitsGuest(c.request(ctx, mg, []pulsar.Name{name}))
}

func (c *Config) rules() allow.Rules { return allow.Rules{Config: describe(c.key), List: c.spec.Allow} }

func (c *Config) request(ctx context.Context, mg v1alpha1.Resource, names []pulsar.Name) allow.Request {
	return allow.Request{Kind: kinds.All.Of(mg), Namespace: mg.GetNamespace(), Names: names, Labels: func() (labels.Set, error) {
		return c.configs.namespaces.labels(ctx, mg.GetNamespace())
	}}
}
