package managed

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/ownership"
	"github.com/provider-pulsar/provider-pulsar/internal/limits"
)

// roomKey stands for the totals of a kind in a Kubernetes namespace.
func (p *pass) roomKey() string { return "room " + resourceKey(p.kind.Name, p.id.Namespace, "") }

// reserve takes room in the totals of the resource's Kubernetes namespace, before a topic is created or grown. The
// reservation is in status, and in the cache, before the next resource counts, so neither a burst nor a crash loses it.
func (p *pass) reserve(ctx context.Context, size int32) error {
	p.await(p.roomKey())
	p.names.LockKey(p.roomKey())
	defer func() { _ = p.names.UnlockKey(p.roomKey()) }() // It never fails.

	// Unlike p.list, this waits for the cache to show what the provider has written.
	list := p.newList(p.kind.Name)
	if err := p.kube.List(ctx, list, client.InNamespace(p.id.Namespace), client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	mg := p.mg.(limits.Counted)
	seen, _ := mg.GetSize()
	others := limits.UsageBeside(mg, p.subject.Name.String(), p.config.ClusterID, list.GetItems())
	// Only an owner counts. Any other resource comes back for its room once it is pinned.
	if err := p.subject.Limits.CheckTotals(others, seen, size); err != nil || !ownership.IsOwner(mg) {
		return err
	}
	mg.SetReservedSize(size)
	if _, stored := p.before.(limits.Counted).GetSize(); stored == size {
		return nil
	}
	return p.checkpoint(ctx)
}

// passRoom keeps a topic in the totals from its handover until the successor has first observed it.
func (p *pass) passRoom(ctx context.Context, successor v1alpha1.Resource) error {
	mg, counted := p.mg.(limits.Counted)
	if !counted {
		return nil
	}
	seen, reserved := mg.GetSize()
	patched := p.stub(successor)
	patched.(limits.Counted).SetReservedSize(max(seen, reserved))
	return p.kube.Status().Patch(ctx, patched, client.MergeFrom(p.stub(successor)))
}
