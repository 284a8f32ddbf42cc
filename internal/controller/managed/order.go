package managed

import (
	"cmp"
	"context"
	"fmt"

	kmeta "k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/ownership"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/queue"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/kinds"
)

func (p *pass) party() converge.Party {
	party := converge.Party{Key: resourceKey(p.kind.Name, p.id.Namespace, p.id.Name), Resource: p.mg}
	if p.connection != nil {
		party.Place = converge.Place{Cluster: p.config.ClusterID, Name: p.subject.Name}
	}
	return party
}

// awaitTurn fails while a risky change has to wait for the edits of the resources around this one.
func (p *pass) awaitTurn(ctx context.Context, stage converge.Stage, change converge.Change) error {
	related, err := p.related(ctx)
	if err != nil {
		return err
	}
	turn := p.Order.Turn(p.party(), stage, change, related)
	for _, other := range turn.Nudge {
		if c, running := p.controllers.Load(other.Identity().Kind); running {
			queue.Add(c.(*controller).queue, other, queue.PriorityRetry)
		}
	}
	switch other := turn.WaitsFor; {
	case turn.Delay > 0:
		p.retryAfter = turn.Delay
		return converge.Pending(change, "a few seconds, in case edits of related resources follow")
	case other != nil:
		p.await(reconciledKey(other.GetUID()))
		return converge.Pending(change, fmt.Sprintf("%s %s/%s to apply its own spec", other.Identity().Kind, other.GetNamespace(), other.GetName()))
	}
	return nil
}

// related returns the resources that have a say in the messages of this one: those of the namespace that it is in, and of what is in it.
func (p *pass) related(ctx context.Context) (related []converge.Party, _ error) {
	name := p.subject.Name
	for _, kind := range kinds.All {
		if !kind.KeepsMessages || kind == p.kind {
			continue
		}
		for _, index := range []client.MatchingFields{{byPin: name.Parent().String()}, {byContainer: name.String()}, {byContainer: ""}} {
			found, err := p.list(ctx, kind.Name, index)
			if err != nil && !kmeta.IsNoMatchError(err) {
				return nil, err
			}
			for _, other := range found {
				if p.isRelated(ctx, kind, other) {
					related = append(related, converge.Party{Key: resourceKey(kind.Name, other.GetNamespace(), other.GetName()), Resource: other})
				}
			}
		}
	}
	return related, nil
}

func (p *pass) isRelated(ctx context.Context, kind *converge.Kind, other v1alpha1.Resource) bool {
	name, its := p.subject.Name, p.newSubject(other)
	if ownership.IsOwner(other) {
		its.Name = ownership.PinnedName(kind, other)
	} else if cfg, err := p.Configs.Get(ctx, other); err != nil || cfg.ClusterID != p.config.ClusterID || its.ResolveName(ctx) != nil || cfg.Allow(ctx, other, its.Name) != nil {
		return false
	} else if other.GetNamespace() != p.mg.GetNamespace() && !cfg.IsShared() {
		// Anyone can write a ProviderConfig, so it must have read the broker before it can hold up another team.
		return false
	}
	around := its.Name == name.Parent() || its.Name.Parent() == name || its.Name.InNamespace() == name
	return around && converge.MayWrite(other) && !ownership.Lost(other) && cmp.Or(ownership.PinnedCluster(other), p.config.ClusterID) == p.config.ClusterID
}

// reportProgress tells the Order what this reconcile has left to do. A paused resource has found out nothing.
func (p *pass) reportProgress() {
	if !p.kind.KeepsMessages || p.subject == nil && p.err == nil {
		return
	}
	remaining := p.remaining
	if p.plan.Unread || remaining == nil && converge.MayPass(p.err) && p.err != nil {
		remaining = converge.AllRemaining
	}
	p.Order.Report(p.party(), p.started, remaining, p.settled)
}
