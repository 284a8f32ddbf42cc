package managed

import (
	"cmp"
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpmanaged "github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/ownership"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// release reports whether a deleted resource must leave its external resource alone, and hands it over to a successor if there is one.
func (p *pass) release(ctx context.Context) (stays bool, err error) {
	unlock := p.lockName(ctx)
	defer func() { unlock() }()
	claim := p.claim(ctx)
	pinned, err1 := p.list(ctx, p.kind.Name, client.MatchingFields{byPin: claim.Name.String()})
	candidates, err2 := p.list(ctx, p.kind.Name, client.InNamespace(p.mg.GetNamespace()), client.MatchingFields{byLeaf: leaf(claim.Name.String())})
	if err := cmp.Or(err1, err2); err != nil {
		return false, err
	}
	stays, successor, err := claim.Release(p.mg, pinned, candidates, func(other v1alpha1.Resource) (bool, error) { return p.namesTheSame(ctx, other) })
	if err == nil && (successor != nil || !stays && !converge.May(p.mg, xpv2.ManagementActionDelete)) && p.undoer() != nil {
		// Other teams' names share the lock, so it must not be held while a server is waited for.
		unlock()
		err = p.undoDelete(ctx)
		unlock = p.lockName(ctx)
	}
	if err == nil && successor != nil {
		err = p.handOver(ctx, claim, successor.DeepCopyObject().(v1alpha1.Resource))
	}
	return stays, err
}

// transferOwnership passes the owned fields to the successor of a resource that is removed without
// deleting its external resource, and for which Connect is therefore never called.
func (p *pass) transferOwnership(ctx context.Context) (err error) {
	if !ownership.IsOwner(p.mg) || converge.May(p.mg, xpv2.ManagementActionDelete) {
		return nil
	}
	p.subject = p.newSubject(p.mg)
	p.subject.Name = ownership.PinnedName(p.kind, p.mg)
	if p.config, err = p.Configs.Get(ctx, p.mg); err == nil && p.config.ClusterID == ownership.PinnedCluster(p.mg) {
		var taken bool
		if taken, err = p.release(ctx); !taken {
			err = cmp.Or(p.noteUndone(ctx), err)
		}
	}
	switch why := reason.Of(err); {
	case why == v1alpha1.ReasonDeletionBlocked && ownership.AwaitsSuccessor(p.mg, p.started):
	case why != "" && p.connection == nil:
		return nil
	}
	return err
}

// namesTheSame fails, so that deletion waits, while it cannot yet tell.
func (p *pass) namesTheSame(ctx context.Context, other v1alpha1.Resource) (bool, error) {
	cfg, err := p.Configs.Get(ctx, other)
	if err == nil && cfg.ClusterID != p.config.ClusterID {
		return false, nil
	}
	its := p.newSubject(other)
	unresolved := its.ResolveName(ctx)
	if unresolved == nil && its.Name != p.subject.Name || reason.Of(unresolved) == v1alpha1.ReasonInvalidSpec {
		return false, nil
	}
	if err = cmp.Or(unresolved, err); err != nil && reason.Of(err) != v1alpha1.ReasonNameMismatch {
		return false, reason.New(v1alpha1.ReasonDeletionBlocked, "%s %s may be taking over %s, but is stuck (%s); fix or delete it", p.kind.Name, other.GetName(), p.subject.Name, err)
	}
	return err == nil, nil
}

// handOver gives the successor the pin, so that adoptionPolicy lets it in, and the record of owned fields, so that
// it un-sets what it does not declare. With the finalizer it passes both on in turn, even if it is deleted at once.
func (p *pass) handOver(ctx context.Context, claim ownership.Claim, successor v1alpha1.Resource) error {
	mine, marked := ownership.PassedOn(p.before)
	its, _ := converge.OwnedFields(successor)
	var consequence string
	if len(mine) > 0 {
		consequence = ", which un-sets the fields that it does not declare"
	}
	if marked {
		consequence += ", unless that would lose messages or open a subscription"
	}
	owned := append(mine, its...)
	err := p.patchMetadata(ctx, successor, func(o metav1.Object) {
		ownership.Annotate(o, claim.Pin(true, owned))
		meta.AddFinalizer(o, xpmanaged.FinalizerName)
	})
	// Anyone can write annotations, so the pin also goes into the status, with only what a status already has.
	if err == nil && ownership.IsOwner(p.before) && claim.Credible(successor) {
		unconfirmed := converge.Without(owned, append(converge.ConfirmedFields(p.before), converge.ConfirmedFields(successor)...).HandedOver())
		if err = p.passRoom(ctx, successor); err == nil {
			err = p.patchPin(ctx, successor, claim.Pin(true, converge.Without(owned, unconfirmed)), false)
		}
	}
	p.awaitCache(ctx, successor)
	if err == nil {
		err = p.patchPin(ctx, p.mg, claim.Pin(false, nil), true)
	}
	if err == nil {
		p.event(corev1.EventTypeNormal, eventHandedOver, "Did not delete %s, but handed it over to %s %s%s", claim.Name, p.kind.Name, successor.GetName(), consequence)
	}
	return err
}
