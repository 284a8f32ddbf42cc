package managed

import (
	"context"
	"fmt"
	"time"

	kmeta "k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/ownership"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/kinds"
)

// delayEnd returns when a deleted resource may begin to delete. That is the zero time if it has no delay.
func (p *pass) delayEnd(ctx context.Context, mg v1alpha1.Resource) (time.Time, error) {
	inside, err := p.inside(ctx, ownership.PinnedName(kinds.All.Of(mg), mg))
	if err != nil {
		return time.Time{}, err
	}
	delay, err := converge.DelayWith(mg, inside, func(mg v1alpha1.Resource) (config v1alpha1.Safeguards) {
		if mg == p.mg {
			config.DeletionDelay = p.config.DeletionDelay
		} else if its, err := p.Configs.Get(ctx, mg); err == nil {
			config.DeletionDelay = its.DeletionDelay
		}
		return config
	})
	if err != nil || delay == 0 {
		// The API server's clock may be ahead of this one.
		return time.Time{}, err
	}
	return mg.GetDeletionTimestamp().Add(delay), nil
}

func (p *pass) Delayed(ctx context.Context, mg v1alpha1.Resource) bool {
	end, err := p.delayEnd(ctx, mg)
	return err != nil || p.started.Before(end)
}

// inside returns the resources beside this one whose grants and subscriptions would be deleted with a topic or a namespace.
func (p *pass) inside(ctx context.Context, name pulsar.Name) (inside []v1alpha1.Resource, _ error) {
	for _, kind := range kinds.All {
		found, err := p.list(ctx, kind.Name, client.InNamespace(p.mg.GetNamespace()), client.MatchingFields{byContainer: name.String()})
		if err != nil && !kmeta.IsNoMatchError(err) {
			return nil, err
		}
		for _, other := range found {
			if ownership.IsOwner(other) && ownership.PinnedCluster(other) == p.config.ClusterID && ownership.PinnedName(kind, other).Local != "" {
				inside = append(inside, other)
			}
		}
	}
	return inside, nil
}

// awaitDelay fails until the deletionDelay has passed.
func (p *pass) awaitDelay(ctx context.Context) error {
	end, err := p.delayEnd(ctx, p.mg)
	left := time.Until(end)
	if err != nil || left <= 0 {
		return err
	}
	p.retryAfter, p.delayed = left, true
	return converge.Blocked(fmt.Errorf("deletionDelay lasts until %s, and nothing changes in Pulsar before then", end.UTC().Format(time.RFC3339)),
		"To delete now, set deletionDelay: 0")
}

// An undoneKey names an external resource whose deletion was taken back in a Kubernetes namespace.
type undoneKey struct {
	namespace, cluster string
	name               pulsar.Name
}

// rememberUndone is how long the manifest of such a resource can be applied again in spite of adoptionPolicy: Fail.
const rememberUndone = 24 * time.Hour

func (p *pass) undoneKey() undoneKey {
	return undoneKey{p.mg.GetNamespace(), p.config.ClusterID, p.subject.Name}
}

// noteUndone remembers a resource that is let go during its delay.
func (p *pass) noteUndone(ctx context.Context) {
	if end, _ := p.delayEnd(ctx, p.mg); isBlocked(p.before) && time.Now().Before(end) {
		p.undone.Set(p.undoneKey(), true, rememberUndone)
	}
}
