package lifecycle

import (
	"context"
	"maps"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
)

// Edits go ahead of new resources, those ahead of retries, and those ahead of polls.
const (
	priorityEdit  = 0
	priorityNew   = -10
	priorityRetry = -50
	priorityPoll  = -100
)

// Reconcile runs one pass of the managed reconciler, and decides when the next is due.
func (r *reconciler[M]) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := waiter{r.kind.Name, req}
	r.Waiters.forget(w)
	p := &Pass{env: r.Env, Kube: r.kube}
	p.await = func(key string) {
		r.Waiters.await(key, w, func() { r.queue.AddWithOpts(priorityqueue.AddOpts{Priority: new(priorityNew)}, req) })
	}
	result, err := r.managed.Reconcile(context.WithValue(ctx, passKey{}, p), req)

	gone := p.mg == nil || p.finalized
	r.Metrics.setBlocked(w, !gone && isBlocked(p.mg))
	switch {
	case gone:
		r.Waiters.forget(w)
		r.attempts.Delete(req.NamespacedName)
		r.published.Delete(req.NamespacedName)
		if p.finalized {
			r.announce(ctx, p, goneKey(p.Name), emptiedKey(p.Name.Parent()))
		}
		return result, client.IgnoreNotFound(err)
	case p.advanced():
		r.announce(ctx, p, readyKey(p.Name), resourceKey(r.kind.Name, req.Namespace, req.Name), resourceKey(r.kind.Name, req.Namespace, ""))
	}

	// Requeue backs off without logging an error.
	retry := reconcile.Result{Requeue: true, Priority: new(priorityRetry)}
	switch {
	case err != nil || result.IsZero():
		return result, err
	case p.reported && p.err == nil && meta.WasDeleted(p.mg) && p.before.GetCondition(xpv2.TypeReady).Reason != xpv2.ReasonDeleting:
		// It has just been deleted. Should a client bring it back, later tries back off.
		return reconcile.Result{RequeueAfter: 1, Priority: new(priorityNew)}, nil
	case !p.reported || meta.WasDeleted(p.mg) || p.err != nil && !p.resting():
		return retry, nil
	}
	if p.err == nil {
		r.Waiters.forget(w)
	}
	if _, own := meta.GetPollInterval(p.mg); !own || result.RequeueAfter == 0 {
		result.RequeueAfter = r.Snapshots.NextPoll(p.Name)
	}
	return reconcile.Result{RequeueAfter: result.RequeueAfter, Priority: new(priorityPoll)}, nil
}

// announce wakes what waits for this resource, once the cache shows what the pass wrote.
func (r *reconciler[M]) announce(ctx context.Context, p *Pass, keys ...string) {
	r.awaitCache(ctx, p.mg)
	r.Waiters.wake(keys...)
}

// watcher queues a resource when someone else has changed it.
type watcher struct{}

type requests = workqueue.TypedRateLimitingInterface[reconcile.Request]

func enqueue(q requests, o client.Object, priority int) {
	q.(priorityqueue.PriorityQueue[reconcile.Request]).AddWithOpts(
		priorityqueue.AddOpts{Priority: &priority}, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(o)})
}

func (watcher) Create(_ context.Context, e event.CreateEvent, q requests) {
	if isReady(e.Object.(v1alpha1.Resource)) {
		enqueue(q, e.Object, priorityPoll)
	} else {
		enqueue(q, e.Object, priorityNew)
	}
}

func (watcher) Update(_ context.Context, e event.UpdateEvent, q requests) {
	old, now := e.ObjectOld, e.ObjectNew
	if old.GetGeneration() != now.GetGeneration() || old.GetUID() != now.GetUID() || !maps.Equal(old.GetLabels(), now.GetLabels()) ||
		annotated(old, now) || meta.WasDeleted(now) && len(old.GetFinalizers()) != len(now.GetFinalizers()) {
		enqueue(q, now, priorityEdit)
	}
}

func (watcher) Delete(_ context.Context, e event.DeleteEvent, q requests) {
	enqueue(q, e.Object, priorityRetry)
}

func (watcher) Generic(context.Context, event.GenericEvent, requests) {}

// annotated reports whether annotations changed, other than as a pass changes them.
func annotated(old, now client.Object) bool {
	a, b := maps.Clone(old.GetAnnotations()), maps.Clone(now.GetAnnotations())
	ours := []string{v1alpha1.AnnotationOwnedFields}
	if (a[v1alpha1.AnnotationPinnedName] == "") != (b[v1alpha1.AnnotationPinnedName] == "") {
		ours = append(ours, v1alpha1.AnnotationPinnedName, v1alpha1.AnnotationPinnedCluster, meta.AnnotationKeyExternalName)
	}
	for _, key := range ours {
		delete(a, key)
		delete(b, key)
	}
	return !maps.Equal(a, b)
}
