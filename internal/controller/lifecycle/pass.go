package lifecycle

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/config"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// A Pass is one reconcile of one resource.
type Pass struct {
	// Name is the resource's full Pulsar name.
	Name    pulsar.Name
	Session *converge.Session
	// Kube reads from the cache.
	Kube client.Reader

	env *Env
	// mg is the resource, and before is a copy of it as it was read.
	mg, before v1alpha1.Resource
	config     *config.Config
	connection *clients.Connection
	owned      policy.Owned
	secrets    []string
	// await says what to be retried for, should the pass get stuck.
	await func(key string)

	// err is why the resource is not Ready, and settled that it is.
	err     error
	settled bool
	// reported is true once the status is stored, and finalized once the finalizer is gone.
	reported, finalized bool
}

type passKey struct{}

func passOf(ctx context.Context) *Pass { return ctx.Value(passKey{}).(*Pass) }

func may(mg v1alpha1.Resource, actions ...xpv2.ManagementAction) bool {
	return slices.ContainsFunc(mg.GetManagementPolicies(), func(a xpv2.ManagementAction) bool {
		return a == xpv2.ManagementActionAll || slices.Contains(actions, a)
	})
}

func mayWrite(mg v1alpha1.Resource) bool {
	return may(mg, xpv2.ManagementActionCreate, xpv2.ManagementActionUpdate, xpv2.ManagementActionDelete)
}

// isObserver reports whether a resource never writes. An empty list only pauses it.
func isObserver(mg v1alpha1.Resource) bool {
	return len(mg.GetManagementPolicies()) > 0 && !mayWrite(mg)
}

// Subject returns the pass as a comparison sees it.
func (p *Pass) Subject() converge.Subject {
	return converge.Subject{Scope: p, Session: p.Session, Name: p.Name}
}

// Options returns what a comparison needs to know of the resource.
func (p *Pass) Options() converge.Options {
	o := converge.Options{Observer: isObserver(p.mg), Held: map[string]error{}}
	if !o.Observer {
		o.Owned = p.owned
	}
	o.Protect = may(p.mg, xpv2.ManagementActionUpdate) || may(p.mg, xpv2.ManagementActionCreate) && p.before.GetPin() == nil
	return o
}

// Secret returns a value from a Secret in the resource's Kubernetes namespace, and keeps it out of
// every message of this pass.
func (p *Pass) Secret(ctx context.Context, field string, ref xpv2.LocalSecretKeySelector) (string, error) {
	value, err := p.env.Configs.Secret(ctx, p.mg.GetNamespace(), ref)
	if err != nil {
		return "", fmt.Errorf("%s: %w", field, err)
	}
	p.Redact(string(value))
	return string(value), nil
}

// Redact keeps values out of every message of this pass.
func (p *Pass) Redact(values ...string) { p.secrets = append(p.secrets, values...) }

// PolicyOptions resolves the references among the policies of a namespace or topic. policies must be
// a copy, since replicationClusters is filled in. A policy that cannot be resolved fails alone.
func (p *Pass) PolicyOptions(ctx context.Context, policies *v1alpha1.SharedPolicies, replication v1alpha1.Replication) converge.Options {
	o := p.Options()
	if links := replication.Links(); links.Given() {
		policies.ReplicationClusters, o.Held[policy.ReplicationRow] = p.Clusters(ctx, links)
	}
	o.Secrets = map[xpv2.LocalSecretKeySelector]string{}
	refs := policy.OffloadSecrets(policies.OffloadPolicies)
	for _, member := range slices.Sorted(maps.Keys(refs)) {
		value, err := p.Secret(ctx, policy.OffloadRow, refs[member])
		if err != nil {
			o.Held[policy.OffloadRow] = err
		}
		o.Secrets[refs[member]] = strings.TrimSpace(value)
	}
	return o
}

// Clusters returns the names of the linked Cluster resources, and that of the local cluster.
func (p *Pass) Clusters(ctx context.Context, links v1alpha1.Links) ([]string, error) {
	linked, err := p.ResolveAll(ctx, links)
	if err != nil {
		return nil, err
	}
	local, err := p.Session.LocalCluster(ctx)
	if err != nil {
		return nil, fmt.Errorf("%sRefs: %w", links.Field, err)
	}
	names := []string{local}
	for _, name := range linked {
		names = append(names, name.String())
	}
	return converge.Sorted(names), nil
}
