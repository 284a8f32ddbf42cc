package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/guard"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// external is the managed reconciler's client for one pass over one resource.
type external[M v1alpha1.Resource] struct {
	*reconciler[M]
	*Pass

	// thing is nil if there is nothing to delete.
	thing External
	plan  converge.Plan
	// frozen keeps the spec of a resource that is being deleted from being applied.
	frozen bool
	// created is true if this pass created the thing.
	created bool
}

func (e *external[M]) Disconnect(context.Context) error { return nil }

func (e *external[M]) Observe(ctx context.Context, mg M) (managed.ExternalObservation, error) {
	observe := e.observe
	if meta.WasDeleted(mg) {
		observe = e.observeToDelete
	}
	err := observe(ctx, mg)
	return managed.ExternalObservation{ResourceExists: e.plan.Exists, ResourceUpToDate: e.plan.Settled()}, e.fail(err)
}

func (e *external[M]) observe(ctx context.Context, mg M) error {
	if err := e.checkOwner(ctx, mg); err != nil {
		return err
	}
	if err := e.compare(ctx); err != nil {
		return err
	}
	if !e.plan.Exists {
		if !may(mg, xpv2.ManagementActionCreate) {
			return reason.New(v1alpha1.ReasonNotFound, "%s does not exist in Pulsar, and managementPolicies lack Create", e.Name)
		}
		if err := e.Session.RequireParent(ctx, e.Name); err != nil {
			return err
		}
	}
	if err := e.pin(ctx, mg); err != nil {
		return err
	}
	if err := e.Configs.Track(ctx, mg); err != nil {
		return err
	}
	if !e.plan.Exists {
		return nil
	}
	if len(e.plan.Changes) == 0 {
		e.attempts.keepOnly(mg, nil)
	}
	// Update revises this, if it runs.
	_ = e.conclude(ctx, nil)
	return nil
}

// compare reads the broker. Whatever a snapshot says is wrong is read again before it is believed.
func (e *external[M]) compare(ctx context.Context) (err error) {
	e.plan, err = e.thing.Observe(ctx)
	if (err != nil || !e.plan.Settled()) && e.Session.Polling() {
		e.Session.Distrust()
		e.plan, err = e.thing.Observe(ctx)
	}
	if pulsar.IsForbidden(err) && reason.Of(err) == "" {
		return fmt.Errorf("the role may not read %s: %w", e.Name, err)
	}
	return err
}

func (e *external[M]) observeToDelete(ctx context.Context, mg M) error {
	if e.thing == nil {
		return nil
	}
	// The managed reconciler would wait for these without a word.
	if others := slices.DeleteFunc(meta.NonGCFinalizers(mg), func(f string) bool { return f == managed.FinalizerName }); len(others) > 0 {
		return guard.Blocked(fmt.Errorf("the resource has the finalizer %s", others[0]), "Let its controller finish, or remove it")
	}
	if released, err := e.release(ctx, mg); released || err != nil {
		return err
	}
	err := e.compare(ctx)
	if err != nil && e.plan.Exists {
		// A policy that cannot be read must not keep deletionGuard from deciding.
		e.frozen = true
		return nil
	}
	return err
}

func (e *external[M]) Create(ctx context.Context, mg M) (managed.ExternalCreation, error) {
	if err := e.thing.Create(ctx); err != nil {
		return managed.ExternalCreation{}, e.fail(e.createFailed(ctx, mg, err))
	}
	e.created = true
	if wasReady(e.before) {
		e.repaired(mg, converge.Change{Field: strings.ToLower(e.kind.Name), Found: "none", Wanted: e.Name.String()})
	}
	// The policies follow in the same pass, which saves a status write and keeps an idle topic from going.
	err := e.compare(ctx)
	if err == nil && !e.plan.Exists {
		err = reason.New(v1alpha1.ReasonBrokerError, "the broker created %s and does not show it yet", e.Name)
	}
	if err == nil {
		err = e.record(ctx, mg)
	}
	if err == nil {
		err = e.update(ctx, mg)
	}
	_ = e.fail(err)
	return managed.ExternalCreation{}, nil
}

func (e *external[M]) createFailed(ctx context.Context, mg M, err error) error {
	if pulsar.IsNotFound(err) && reason.Of(err) == "" {
		return reason.New(v1alpha1.ReasonParentMissing, "cannot create %s: %w", e.Name, err)
	}
	// If it is certain that nothing was created, whatever has that name later is someone else's.
	answer, _ := errors.AsType[*pulsar.Error](err)
	if mg.Identity().Adoption == v1alpha1.AdoptionFail && !e.pinnedHere() && pulsar.IsRefusal(err) && answer.FromBroker {
		if err := e.unpin(ctx, mg); err != nil {
			return err
		}
		if pulsar.Status(err) == http.StatusConflict {
			return e.alreadyExists()
		}
	}
	return fmt.Errorf("cannot create %s: %w", e.Name, err)
}

func (e *external[M]) Update(ctx context.Context, mg M) (managed.ExternalUpdate, error) {
	return managed.ExternalUpdate{}, e.fail(e.update(ctx, mg))
}

func (e *external[M]) Delete(ctx context.Context, mg M) (managed.ExternalDelete, error) {
	// An interrupted delete must find what this pass has seen, such as a sink that would drop its backlog.
	if !e.frozen {
		if err := e.record(ctx, mg); err != nil {
			return managed.ExternalDelete{}, e.fail(err)
		}
	}
	err := e.thing.Delete(ctx)
	// A waiting resource is still managed, so that an edit can clear the way.
	if reason.Of(err) == v1alpha1.ReasonDeletionBlocked && !e.frozen && may(mg, xpv2.ManagementActionUpdate) && len(e.plan.Changes) > 0 {
		err = errors.Join(err, e.update(ctx, mg))
	}
	if err != nil && reason.Of(err) == "" {
		err = fmt.Errorf("cannot delete %s: %w", e.Name, err)
	}
	return managed.ExternalDelete{}, e.fail(err)
}

// conclude decides whether the resource is Ready, from the latest plan and the changes that failed.
func (e *external[M]) conclude(ctx context.Context, failed []error) error {
	problems := append(failed, e.plan.Problems...)
	if len(failed) == 0 && len(e.plan.Changes) > 0 {
		problems = append(problems, reason.New(v1alpha1.ReasonDrifted, "%s", describe(e.plan.Changes)))
	}
	if !meta.WasDeleted(e.mg) {
		problems = append(problems, e.publish(ctx))
	}
	e.err = nil
	err := e.fail(errors.Join(problems...))
	e.settled = err == nil
	return err
}

func (e *external[M]) event(reason, format string, args ...any) {
	e.events.Event(e.mg, corev1.EventTypeNormal, reason, e.Clean(fmt.Sprintf(format, args...)))
}
