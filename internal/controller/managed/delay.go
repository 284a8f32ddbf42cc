package managed

import (
	"fmt"
	"time"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// delayEnd returns when a deleted resource may begin to delete. That is the zero time if it has no delay.
func (p *pass) delayEnd() (time.Time, error) {
	delay, err := converge.GuardsOf(p.mg, v1alpha1.Safeguards{DeletionDelay: p.config.DeletionDelay}).Delay()
	if err != nil || delay == 0 {
		// The API server's clock may be ahead of this one.
		return time.Time{}, err
	}
	return p.mg.GetDeletionTimestamp().Add(delay), nil
}

// awaitDelay fails until the deletionDelay has passed.
func (p *pass) awaitDelay() error {
	end, err := p.delayEnd()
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
func (p *pass) noteUndone() {
	if end, _ := p.delayEnd(); isBlocked(p.before) && time.Now().Before(end) {
		p.undone.Set(p.undoneKey(), true, rememberUndone)
	}
}
