package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// rounds bounds how often a pass plans again. One change can clear the way for another that was
// refused, and a write through one broker can undo a write through another.
const rounds = 3

// update makes the plan's changes. One that fails does not hold back the others.
func (e *external[M]) update(ctx context.Context, mg M) error {
	var made []converge.Change
	var failed []error
	defer func() { e.report(mg, made) }()
	for range rounds {
		before := len(made)
		failed = nil
		for _, change := range e.plan.Changes {
			err := e.attempts.apply(ctx, mg, change)
			if err == nil {
				made = append(made, change)
				continue
			}
			// Changes that share one write share its error.
			if !slices.ContainsFunc(failed, func(f error) bool { return errors.Is(f, err) }) {
				failed = append(failed, named(change.Field, err))
			}
			if converge.Hopeless(err) {
				return errors.Join(failed...)
			}
		}
		if len(made) == before {
			break
		}
		if len(made) > 1 && e.Session.LosesWrites() {
			e.Session.Distrust()
		}
		if err := e.compare(ctx); err != nil {
			return err
		}
		if err := e.record(ctx, mg); err != nil {
			return err
		}
		if !e.plan.Exists {
			return reason.New(v1alpha1.ReasonDrifted, "%s was deleted while it was being changed", e.Name)
		}
		if len(e.plan.Changes) == 0 {
			failed = nil
			break
		}
	}
	e.attempts.keepOnly(mg, e.plan.Changes)
	return e.conclude(ctx, failed)
}

// named makes sure that an error starts with its field.
func named(field string, err error) error {
	if first, _, _ := strings.Cut(err.Error(), ": "); slices.Contains(strings.Fields(field), first) {
		return err
	}
	return fmt.Errorf("%s: %w", field, err)
}

// report tells repairs from edits. Drift is a difference in a generation that the broker had already agreed with.
func (e *external[M]) report(mg M, made []converge.Change) {
	if e.created {
		return
	}
	var drift, edits []converge.Change
	last := e.before.GetCondition(xpv2.TypeReady)
	for _, change := range made {
		if wasReady(e.before) && !strings.Contains(last.Message, change.Field) {
			drift = append(drift, change)
		} else {
			edits = append(edits, change)
		}
	}
	if len(drift) > 0 {
		e.repaired(mg, drift...)
	}
	if len(edits) > 0 {
		e.event(eventUpdated, "%s", describe(edits))
	}
}

func describe(changes []converge.Change) string {
	texts := make([]string, len(changes))
	for i, change := range changes {
		texts[i] = change.String()
	}
	return strings.Join(texts, "; ")
}

// attempts counts, for each resource, the changes that were accepted and did not last, so that a value
// that the broker drops is not written for ever.
type attempts struct{ sync.Map }

const (
	maxAttempts = 3
	// forgiveAfter gives a broker that was upgraded another chance.
	forgiveAfter = time.Hour
)

type tally struct {
	since   time.Time
	version string
	counts  map[string]int
}

func (a *attempts) of(mg v1alpha1.Resource) map[string]int {
	key, version := client.ObjectKeyFromObject(mg), fmt.Sprint(mg.GetUID(), mg.GetGeneration())
	if stored, ok := a.Load(key); ok {
		if t := stored.(tally); t.version == version && time.Since(t.since) < forgiveAfter {
			return t.counts
		}
	}
	t := tally{time.Now(), version, map[string]int{}}
	a.Store(key, t)
	return t.counts
}

func (a *attempts) apply(ctx context.Context, mg v1alpha1.Resource, change converge.Change) error {
	counts := a.of(mg)
	if counts[change.String()] >= maxAttempts {
		return converge.NotStored(change)
	}
	err := change.Apply(ctx)
	dropped := reason.Of(err) == v1alpha1.ReasonNotStored
	if err == nil || dropped {
		counts[change.String()]++
	}
	if dropped {
		return converge.NotStored(change)
	}
	return err
}

// keepOnly forgets the changes that are no longer pending.
func (a *attempts) keepOnly(mg v1alpha1.Resource, pending []converge.Change) {
	if len(pending) == 0 {
		a.Delete(client.ObjectKeyFromObject(mg))
		return
	}
	maps.DeleteFunc(a.of(mg), func(key string, _ int) bool {
		return !slices.ContainsFunc(pending, func(c converge.Change) bool { return c.String() == key })
	})
}
