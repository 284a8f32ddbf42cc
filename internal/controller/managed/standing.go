package managed

import (
	"cmp"
	"context"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/config"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/ownership"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// standing is the one place that decides how far a resource that uses a name on this pass's cluster is trusted by another.
// A config can be edited after a pin was confirmed through it, so both the config and the pin must agree.
func (p *pass) standing(ctx context.Context, mg, by v1alpha1.Resource, name pulsar.Name) ownership.Standing {
	cfg, err := p.Configs.Get(ctx, mg)
	if err != nil || cfg.ClusterID != p.config.ClusterID {
		return ownership.Unvouched
	}
	if !cfg.IsShared() {
		url := readThrough(cfg)
		if other, err := p.Configs.Get(ctx, by); err == nil && sameURL(cfg, other) && cmp.Or(ownership.ReadThrough(mg), url) == url {
			return ownership.SameServer
		}
		return ownership.Unvouched
	}
	switch err := cfg.Allow(ctx, mg, name); {
	case reason.Of(err) == "": // A failure of the API server must not cost an owner its name.
		return ownership.Admitted
	case config.IsDenial(err) && cfg.AllowsGuest(ctx, mg, name):
		return ownership.Guest
	}
	return ownership.Unvouched
}

// trusts reports whether another resource is in this one's Kubernetes namespace, or has the standing to count all the same.
func (p *pass) trusts(ctx context.Context, other v1alpha1.Resource, name pulsar.Name) bool {
	return other.GetNamespace() == p.mg.GetNamespace() || p.standing(ctx, other, p.mg, name).Trusted()
}

func sameURL(a, b *config.Config) bool {
	return clients.NormalizeURL(a.WebServiceURL) == clients.NormalizeURL(b.WebServiceURL)
}

// readThrough returns what a pin says of a read through a config. The URL of a ClusterProviderConfig would not
// show that the team has credentials of its own.
func readThrough(cfg *config.Config) string {
	if cfg.IsShared() {
		return v1alpha1.ClusterProviderConfigKind
	}
	return clients.NormalizeURL(cfg.WebServiceURL)
}

// clusterLocks returns the locks that this resource's writes take.
func (p *pass) clusterLocks() *converge.Locks {
	stored, _ := p.locks.LoadOrStore(p.config.ClusterID, &converge.Locks{})
	if p.config.IsShared() {
		return stored.(*converge.Locks)
	}
	return stored.(*converge.Locks).OfTeam(p.mg.GetNamespace())
}
