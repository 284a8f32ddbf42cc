package managed

import (
	"context"

	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/config"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/ownership"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// standing says who vouches that a resource may use a name on this pass's cluster. It goes by the config as it is now, since
// a pin may have been confirmed through another.
func (p *pass) standing(ctx context.Context, mg v1alpha1.Resource, name pulsar.Name) ownership.Standing {
	cfg, err := p.Configs.Get(ctx, mg)
	if err != nil || !cfg.IsShared() || cfg.ClusterID != p.config.ClusterID {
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

// A sighting says at which URL a resource on a ProviderConfig last found its external resource.
type sighting struct {
	uid types.UID
	url string
}

func (p *pass) sightingOf(mg v1alpha1.Resource) sighting {
	return sighting{mg.GetUID(), clients.NormalizeURL(p.config.WebServiceURL)}
}

func (p *pass) noteSighting() {
	if !p.config.IsShared() {
		p.sightings.Store(p.party().Key, p.sightingOf(p.mg))
	}
}

// mayHoldUp reports whether this resource has to wait for another. That of another team must be admitted by a
// ClusterProviderConfig, or have read its external resource at this very URL, which a claim to the clusterID does not show.
func (p *pass) mayHoldUp(ctx context.Context, other v1alpha1.Resource, name pulsar.Name) bool {
	if other.GetNamespace() == p.mg.GetNamespace() || p.standing(ctx, other, name) == ownership.Admitted {
		return true
	}
	last, _ := p.sightings.Load(resourceKey(other.Identity().Kind, other.GetNamespace(), other.GetName()))
	return last == p.sightingOf(other)
}

// clusterLocks returns the locks that this resource's writes take.
func (p *pass) clusterLocks() *converge.Locks {
	stored, _ := p.locks.LoadOrStore(p.config.ClusterID, &converge.Locks{})
	if p.config.IsShared() {
		return stored.(*converge.Locks)
	}
	return stored.(*converge.Locks).OfTeam(p.mg.GetNamespace())
}
