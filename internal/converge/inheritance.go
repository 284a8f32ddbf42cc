package converge

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

// An inheritance keeps a namespace's measured change apart from the un-sets of its topics. Made together, the
// first would count on the topic's own value and the second on the namespace's old one, and neither be held.
type inheritance struct {
	// lock is taken whole by the namespace, and shared by its topics.
	lock *semaphore.Weighted
	// unsets counts the times that a topic has begun to inherit, which makes an unfinished survey start again.
	unsets atomic.Int64
}

func isUnset(c Change) bool { return c.Policy != nil && c.Policy.Row.Risky() && c.Policy.Wanted == "" }

// lockInheritance takes the lock that a plan's changes need, if any. unlock is given the changes that may have been made.
func (a *Applier) lockInheritance(ctx context.Context, plan Plan) (unlock func(made []Change), err error) {
	s, namespace := a.Subject, a.Subject.Name.InNamespace()
	measured := func(c Change) bool {
		return c.Policy != nil && c.Policy.Row.Risky() && s.GuardOf(c, a.Guard) == v1alpha1.ChangeGuardMessages
	}
	whole := s.Name == namespace
	if whole && !slices.ContainsFunc(plan.Changes, measured) || !whole && !slices.ContainsFunc(plan.Changes, isUnset) {
		return func([]Change) {}, nil
	}
	release, err := a.Locks.take(func(l *Locks) (func(), error) {
		var weight int64 = 1
		if whole {
			weight = math.MaxInt32
			l.inheritance.LoadOrStore(namespace, &inheritance{lock: semaphore.NewWeighted(weight)})
		}
		shared := l.inheritanceOf(namespace)
		if shared == nil {
			return func() {}, nil
		}
		if err := shared.lock.Acquire(ctx, weight); err != nil {
			return nil, &pulsar.Unreachable{Err: err}
		}
		if !whole {
			s.Cache.Forget(namespace.Path())
		}
		return func() { shared.lock.Release(weight) }, nil
	})
	return func(made []Change) {
		// A team's un-sets are counted for that team alone, or it could keep another's survey from ever ending.
		if own := a.Locks.inheritanceOf(namespace); own != nil && !whole && slices.ContainsFunc(made, isUnset) {
			own.unsets.Add(1)
		}
		release()
	}, err
}

// inheritanceOf returns nil for a namespace that has had no measured change.
func (l *Locks) inheritanceOf(namespace pulsar.Name) *inheritance {
	stored, _ := l.inheritance.Load(namespace)
	shared, _ := stored.(*inheritance)
	return shared
}

// unsets returns that count for a namespace, and 0 for any other name.
func (l *Locks) unsets(name pulsar.Name) (count int64) {
	for ; l != nil; l = l.cluster {
		if shared := l.inheritanceOf(name); shared != nil {
			count += shared.unsets.Load()
		}
	}
	return count
}
