package converge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// An Applier applies the plans of one reconcile. Every write to Pulsar goes through its Apply method.
type Applier struct {
	Subject *Subject
	Client  *pulsar.Client
	// Locks are those of the cluster, and Attempts those of the resource.
	Locks    *Locks
	Attempts *Attempts
	// Guard is the config's changeGuard, and Surveys are the resource's.
	Guard   v1alpha1.ChangeGuard
	Surveys Surveys
	// NewFence returns the check that each write of one change must pass.
	NewFence func() pulsar.Fence
	// AwaitTurn fails while a risky change of this stage has to wait for other resources, or a revocation does.
	AwaitTurn func(ctx context.Context, stage Stage, c Change) error
	// Replan compares the resource with the broker again, and stores the new plan's record of owned fields.
	Replan func(ctx context.Context) (Plan, error)
	// Log, if set, is told of each write as soon as it is over.
	Log func(Write)

	// holds has those that this reconcile has found.
	holds []*Hold
}

// An Outcome says what became of a plan's changes.
type Outcome struct {
	Made []Change
	// Unsure has the changes that got no proper answer, and so may have been made.
	Unsure []Change
	// Held has the changes that the guard holds. They share the first error of Failed.
	Held []*Hold
	// Failed has an error for each change that is still to be made, or one error if none could be tried.
	Failed []error
	// Remaining has those of the failed changes that risky ones must wait for.
	Remaining Remaining
}

// Err joins the errors.
func (o Outcome) Err() error { return errors.Join(o.Failed...) }

// rounds bounds how often one call of Apply plans again. One change can clear the way for another that was
// refused, and a write through one broker can undo a write through another.
const rounds = 3

// ErrMoot is for a change to return if it has found that it should not have been planned.
var ErrMoot = errors.New("the change is not needed after all")

// Apply makes a plan's changes, and compares again until none is left. One that fails does not hold back the others.
func (a *Applier) Apply(ctx context.Context, plan Plan) (o Outcome) {
	s := a.Subject
	w := &Writer{Client: a.Client, cache: s.Cache, locks: a.Locks, awaitTurn: a.AwaitTurn, log: a.Log}
	if !plan.Exists {
		// Creating and deleting are one change each, and leave nothing to compare here.
		err := s.WithinLimits(ctx, plan.Changes[0].Asks)
		if err == nil {
			err = a.write(ctx, w, plan.Changes[0])
		}
		if err != nil {
			o.Failed = []error{err}
		}
		return o
	}

	a.Attempts.begin(s.Resource.GetGeneration(), time.Now())
	for range rounds {
		progressed := a.round(ctx, w, plan, &o)
		if !progressed {
			break
		}
		// Pulsar 3.0 can undo a topic policy that was read back, when it takes the next.
		if len(o.Made) > 1 && !s.Release.AtLeast("4.0") {
			s.Cache.Reset()
		}
		var err error
		if plan, err = a.Replan(ctx); err == nil && !plan.Exists {
			err = reason.New(v1alpha1.ReasonDrifted, "%s was deleted while it was being changed", s.Name)
		}
		if err != nil {
			return Outcome{Made: o.Made, Unsure: o.Unsure, Failed: []error{err}, Remaining: AllRemaining}
		}
		if len(plan.Changes) == 0 {
			o = Outcome{Made: o.Made, Unsure: o.Unsure, Remaining: Remaining{}}
			break
		}
	}
	a.Attempts.KeepOnly(plan.Changes)
	if slices.ContainsFunc(o.Failed, func(err error) bool { return errors.Is(err, errPending) }) {
		// The broker refuses a quota and a retention that clash, which they may only until the change that waits is made.
		o.Failed = slices.DeleteFunc(o.Failed, func(err error) bool { return errors.As(err, new(clashError)) })
	}
	if len(o.Held) > 0 {
		o.Failed = slices.Insert(o.Failed, 0, explain(o.Held))
	}
	return o
}

// round tries each change once, stage by stage, and reports whether the plan is now out of date.
func (a *Applier) round(ctx context.Context, w *Writer, plan Plan, o *Outcome) (progressed bool) {
	if o.Failed, o.Held, o.Remaining = nil, nil, (Remaining{}); plan.Unread {
		maps.Copy(o.Remaining, AllRemaining)
	}
	unlock, err := a.lockInheritance(ctx, plan)
	if err != nil {
		o.Failed, o.Remaining = []error{err}, AllRemaining
		return false
	}
	defer func() { unlock(slices.Concat(o.Made, o.Unsure)) }()
	fail := func(c Change, stage Stage, err error) {
		// Changes that share one write share its error.
		if !slices.ContainsFunc(o.Failed, func(f error) bool { return errors.Is(f, err) }) {
			o.Failed = append(o.Failed, named(c.Field, err))
		}
		// A subscription keeps messages too, whichever of its changes has failed.
		if c.Policy != nil && c.Policy.Row.Risky() && MayPass(err) {
			o.Remaining[c.Policy.Row.Name] = stage
		} else if a.Subject.Name.Local != "" && MayPass(err) {
			o.Remaining[c.Field] = stage
		}
	}
	var staged [stages][]Change
	for _, c := range plan.Changes {
		if err := a.Subject.WithinLimits(ctx, c.Asks); err != nil {
			fail(c, StageLoosen, err)
		} else if stage, err := a.stage(ctx, &c); err != nil {
			fail(c, StageLoosen, err)
		} else {
			if staged[stage] = append(staged[stage], c); loosensRetention(c) {
				o.Remaining[partlyLoosens] = stage
			}
		}
	}
	for i, changes := range staged {
		stage := Stage(i)
		for _, c := range changes {
			err := a.admit(ctx, stage, c, o)
			if err == nil {
				err = a.Attempts.try(c, func() error { return a.write(ctx, w, c) })
				if why := Reason(err); why == v1alpha1.ReasonBrokerUnreachable || why == v1alpha1.ReasonBrokerError {
					o.Unsure = append(o.Unsure, c)
				}
			}
			if _, isHeld := errors.AsType[*Hold](err); loosensRetention(c) && !isHeld && (err == nil || !MayPass(err)) {
				delete(o.Remaining, partlyLoosens)
			}
			switch held, isHeld := errors.AsType[*Hold](err); {
			case isHeld:
				o.Held, o.Remaining[c.Policy.Row.Name] = append(o.Held, held), stage
			case err == nil:
				o.Made, progressed = append(o.Made, c), true
				a.Subject.written = append(a.Subject.written, c.Field)
			case errors.Is(err, ErrMoot):
				progressed = true
			case Hopeless(err) || errors.Is(err, ErrFenced):
				o.Failed, o.Remaining = append(o.Failed, named(c.Field, err)), AllRemaining
				return false
			default:
				fail(c, stage, err)
			}
		}
	}
	return progressed
}

// write makes one change behind its fence.
func (a *Applier) write(ctx context.Context, w *Writer, c Change) error {
	return w.run(pulsar.WithFence(ctx, a.NewFence()), a.Subject.Name, c)
}

// ErrFenced is in the error of a write that was not sent, because this process or its spec is out of date.
var ErrFenced = reason.New(v1alpha1.ReasonProviderError, "the write was not sent")

// stage weighs a change, unless it cannot lose a message whatever is in force.
func (a *Applier) stage(ctx context.Context, c *Change) (Stage, error) {
	s := a.Subject
	holdsNothing := s.Created && !s.TookIn || s.Name.Domain == pulsar.NonPersistent
	if c.Policy == nil || holdsNothing || c.Policy.Wanted != "" && c.Policy.Row.Risk("", c.Policy.Wanted) == "" && !c.Policy.Row.ListsClusters() {
		return StageLoosen, nil
	}
	if err := s.Weigh(ctx, c); err != nil {
		return StageLoosen, err
	}
	return StageOf(s.Name, *c), nil
}

// admit is the gate that every change passes. It fails while a risky change has to wait.
func (a *Applier) admit(ctx context.Context, stage Stage, c Change, o *Outcome) error {
	if _, toCome := o.Remaining[partlyLoosens]; toCome && c.Policy != nil && !loosensRetention(c) {
		// The broker would refuse a quota that fits only under the new retention.
		if clash := c.Check(ctx, nil); clash != nil {
			return clash
		}
	}
	switch {
	case c.Revokes:
		return a.AwaitTurn(ctx, stage, c)
	case stage == StageLoosen:
		return nil
	case o.Remaining.Precedes(stage, c):
		return Pending(c, "the resource's other changes")
	}
	// The loss is measured once the related edits are made. A hold that is already reported stands meanwhile.
	waiting := a.AwaitTurn(ctx, stage, c)
	if waiting != nil && !wasHeld(a.Subject.Resource) {
		return waiting
	}
	return cmp.Or(a.hold(ctx, c), waiting)
}

// named makes sure that an error starts with its field.
func named(field string, err error) error {
	if first, _, _ := strings.Cut(err.Error(), ": "); first == field || slices.Contains(strings.Fields(field), first) || strings.HasPrefix(first, field+".") {
		return err
	}
	return fmt.Errorf("%s: %w", field, err)
}
