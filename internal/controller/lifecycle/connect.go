package lifecycle

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/naming"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// Connect works out the resource's name, checks that its config allows it, and opens a session.
func (r *reconciler[M]) Connect(ctx context.Context, mg M) (managed.TypedExternalClient[M], error) {
	p := passOf(ctx)
	e := &external[M]{reconciler: r, Pass: p}
	p.await(configKey)
	if meta.WasDeleted(mg) {
		return e, p.fail(e.connectToDelete(ctx, mg))
	}
	if err := p.resolveName(ctx); err != nil {
		return nil, p.fail(err)
	}
	p.await(goneKey(p.Name))
	p.await(readyKey(p.Name.Parent()))
	if err := e.admit(ctx, mg); err != nil {
		return nil, p.fail(err)
	}
	return e, p.fail(e.open(ctx, mg))
}

// connectToDelete goes by the pin alone. A resource without one has never touched the broker, and one
// that has lost a conflict deletes nothing, even if the owner has gone first.
func (e *external[M]) connectToDelete(ctx context.Context, mg M) error {
	if e.Name = pinnedName(mg); e.Name == (pulsar.Name{}) || lost(mg) {
		return nil
	}
	e.await(emptiedKey(e.Name))
	e.await(goneKey(e.Name.Parent()))
	// A spec that is no longer admitted, or names something else, is not applied. Deleting goes on.
	_, err := naming.Resolve(mg, e.Name.Parent())
	if e.frozen = e.admit(ctx, mg) != nil || err != nil; e.frozen {
		if e.config, err = e.Configs.Get(ctx, mg); err != nil {
			return err
		}
		if err := e.config.Allow(ctx, mg, e.Name); err != nil {
			return err
		}
	}
	if cluster := pinnedCluster(mg); cluster != "" && cluster != e.config.ClusterID {
		return reason.New(v1alpha1.ReasonDeletionBlocked,
			"%s is pinned on %s, but the config now reaches %s; point it back, set its clusterID to the first if both are one cluster, or take Delete out of managementPolicies",
			e.Name, cluster, e.config.ClusterID)
	}
	return e.open(ctx, mg)
}

func (p *Pass) resolveName(ctx context.Context) error {
	parent, err := p.Resolve(ctx, p.mg.Identity().Parent)
	if err != nil {
		return err
	}
	name, err := naming.Resolve(p.mg, parent)
	if err != nil {
		return err
	}
	if pin := p.mg.GetPin(); pin != nil && pin.Name != name.String() {
		return reason.New(v1alpha1.ReasonNameMismatch, "the resource now names %s, but status.pin binds it to %s; names cannot change, so undo the edit or make a new resource", name, pin.Name)
	}
	p.Name = name
	return nil
}

// admit checks, before any call, that the config allows every name in the spec.
func (e *external[M]) admit(ctx context.Context, mg M) (err error) {
	if e.config, err = e.Configs.Get(ctx, mg); err != nil {
		return err
	}
	var mentioned []pulsar.Name
	if e.kind.Mentions != nil {
		if mentioned, err = e.kind.Mentions(ctx, e.Pass, mg); err != nil {
			return err
		}
	}
	if err := e.config.Allow(ctx, mg, append([]pulsar.Name{e.Name}, mentioned...)...); err != nil {
		return err
	}
	if e.owned, err = policy.ParseOwned(mg.GetAnnotations()[v1alpha1.AnnotationOwnedFields]); err != nil {
		return reason.New(v1alpha1.ReasonInvalidSpec, "annotation %s: %w", v1alpha1.AnnotationOwnedFields, err)
	}
	return nil
}

func (e *external[M]) open(ctx context.Context, mg M) (err error) {
	if e.connection, err = e.config.Connect(ctx); err != nil {
		return err
	}
	locks, _ := e.locks.LoadOrStore(e.config.ClusterID, &converge.Locks{})
	e.Session = &converge.Session{
		Client: e.connection.Client, ClusterName: e.config.ClusterName, BrokerVersion: e.config.BrokerVersion, Locks: locks.(*converge.Locks),
	}
	if e.Name.Namespace != "" {
		e.Session.Snapshot = e.Snapshots.Of(e.connection.ID, e.connection.Client, e.Name)
	}
	if _, own := meta.GetPollInterval(mg); isReady(mg) && !own && !requested(mg) {
		e.Session.Poll()
	}
	e.thing = e.kind.Connect(e.Pass, mg)
	return nil
}

// requested reports whether someone has asked for a pass, and not had it yet.
func requested(mg v1alpha1.Resource) bool {
	token, ok := meta.GetReconcileRequest(mg)
	return ok && token != mg.ManagedStatus().LastHandledReconcileAt
}
