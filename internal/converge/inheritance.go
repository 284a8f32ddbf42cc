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
	var stored any
	var weight int64
	if s.Name == namespace && slices.ContainsFunc(plan.Changes, measured) {
		weight = math.MaxInt32
		stored, _ = a.Locks.inheritance.LoadOrStore(namespace, &inheritance{lock: semaphore.NewWeighted(weight)})
	} else if s.Name != namespace && slices.ContainsFunc(plan.Changes, isUnset) {
		weight = 1
		stored, _ = a.Locks.inheritance.Load(namespace)
	}
	shared, needed := stored.(*inheritance)
	if !needed {
		return func([]Change) {}, nil
	}
	if err := shared.lock.Acquire(ctx, weight); err != nil {
		return nil, &pulsar.Unreachable{Err: err}
	}
	if s.Name != namespace {
		s.Cache.Forget(namespace.Path())
	}
	return func(made []Change) {
		if s.Name != namespace && slices.ContainsFunc(made, isUnset) {
			shared.unsets.Add(1)
		}
		shared.lock.Release(weight)
	}, nil
}

// unsets returns that count for a namespace, and 0 for any other name.
func (l *Locks) unsets(name pulsar.Name) int64 {
	if shared, ok := l.inheritance.Load(name); ok {
		return shared.(*inheritance).unsets.Load()
	}
	return 0
}
