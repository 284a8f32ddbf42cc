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
func (p *pass) delayEnd(ctx context.Context) (time.Time, error) {
	delay, err := converge.GuardsOf(p.mg, v1alpha1.Safeguards{DeletionDelay: p.config.DeletionDelay}).Delay()
	if err == nil && p.mg.Identity().DeletionDelay == nil {
		var inside time.Duration
		inside, err = p.delayInside(ctx)
		delay = max(delay, inside)
	}
	if err != nil || delay == 0 {
		// The API server's clock may be ahead of this one.
		return time.Time{}, err
	}
	return p.mg.GetDeletionTimestamp().Add(delay), nil
}

// delayInside returns the longest delay that is set on what would be deleted with this resource, such as a
// topic's grants. Another Kubernetes namespace has no say in it.
func (p *pass) delayInside(ctx context.Context) (longest time.Duration, _ error) {
	for _, kind := range kinds.All {
		inside, err := p.list(ctx, kind.Name, client.InNamespace(p.mg.GetNamespace()), client.MatchingFields{byContainer: p.subject.Name.String()})
		if err != nil && !kmeta.IsNoMatchError(err) {
			return 0, err
		}
		for _, other := range inside {
			if ownership.IsOwner(other) && ownership.PinnedCluster(other) == p.config.ClusterID && ownership.PinnedName(kind, other).Local != "" {
				delay, _ := converge.GuardsOf(other, v1alpha1.Safeguards{}).Delay() // That resource reports its own fault.
				longest = max(longest, delay)
			}
		}
	}
	return longest, nil
}

// awaitDelay fails until the deletionDelay has passed.
func (p *pass) awaitDelay(ctx context.Context) error {
	end, err := p.delayEnd(ctx)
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
	if end, _ := p.delayEnd(ctx); isBlocked(p.before) && time.Now().Before(end) {
		p.undone.Set(p.undoneKey(), true, rememberUndone)
	}
}
