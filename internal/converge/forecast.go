package converge

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge/loss"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// A Forecast says what an Applier would do with a change. It is reached by the Applier's own rules, and with no write.
type Forecast struct {
	// The Effect of the Change goes by what the Scope says that the namespace is about to get.
	Change
	// Stage goes by what the namespace has now, as an Applier's does. So a topic's un-set can be at StageLoosen and
	// still have a risk: it is made first, and the namespace's change is then the one that is held or accepted.
	Stage Stage
	// Refusal says why a limit or the broker would refuse the change, or wraps ErrUnchecked.
	Refusal error
	// Follows is true if the broker takes the change only after a later one of the same plan.
	Follows bool
}

// ErrUnchecked is in the error of a Check that cannot tell.
var ErrUnchecked = errors.New("it cannot be checked beforehand")

// OverLimit reports whether a limit keeps the change from being sent.
func (f Forecast) OverLimit() bool { return reason.Of(f.Refusal) == v1alpha1.ReasonOverLimit }

// Refused reports whether a limit or the broker is known to refuse the change.
func (f Forecast) Refused() bool { return f.Refusal != nil && !errors.Is(f.Refusal, ErrUnchecked) }

// Foresee weighs and checks a plan's changes, and returns them in the plan's order.
func (s *Subject) Foresee(ctx context.Context, plan Plan) ([]*Forecast, error) {
	forecasts := make([]*Forecast, len(plan.Changes))
	for i, c := range plan.Changes {
		forecasts[i] = &Forecast{Change: c, Refusal: s.WithinLimits(ctx, c.Asks)}
		if plan.Exists {
			if err := s.foreseeStage(ctx, forecasts[i]); err != nil {
				return nil, named(c.Field, err)
			}
		}
	}
	left := slices.SortedStableFunc(slices.Values(forecasts), func(a, b *Forecast) int { return cmp.Compare(a.Stage, b.Stage) })
	made := policy.Values{}
	// A second round has the changes for which the first has cleared the way.
	for round := range 2 {
		left = slices.DeleteFunc(left, func(f *Forecast) bool {
			if f.Follows = round > 0; f.Check != nil && !f.OverLimit() {
				if f.Refusal = f.Check(ctx, made); f.Refusal != nil {
					f.Refusal = named(f.Field, f.Refusal)
				}
			}
			if f.Policy != nil && !f.Refused() {
				made[f.Policy.Row.Name] = f.Policy.Wanted
			}
			return !f.Refused()
		})
	}
	return forecasts, nil
}

func (s *Subject) foreseeStage(ctx context.Context, f *Forecast) (err error) {
	if f.Stage, err = (&Applier{Subject: s}).stage(ctx, &f.Change); err != nil {
		return err
	}
	if f.Effect == (Effect{}) {
		// A change that cannot lose a message is weighed only to show what is inherited.
		err = s.Weigh(ctx, &f.Change)
		f.Effect.Risk = ""
	} else if s.Name.Topic != "" && isUnset(f.Change) {
		now := f.Change
		now.Effect.After, _, err = s.Inherited(ctx, f.Policy.Row, true)
		now.Effect.Risk = f.Policy.Row.Risk(now.Effect.Before, now.Effect.After)
		f.Stage = StageOf(s.Name, now)
	}
	return err
}

// Measure says what a risky change would lose now, and returns the Hold if its guard would hold it. For a
// namespace, overrides is that of a loss.Survey. The error is that of measuring.
func (s *Subject) Measure(ctx context.Context, c Change, config v1alpha1.ChangeGuard, overrides map[pulsar.Name]bool) (loss.Verdict, *Hold, error) {
	survey := s.Survey(c)
	survey.Overrides = overrides
	verdict, err := s.run(ctx, survey, 0)
	if guard := s.GuardOf(c, config); s.guarded(c, guard) {
		return verdict, s.holdFor(c, guard, verdict, err), err
	}
	return verdict, nil, err
}

// ForeseeDeletion runs Delete as far as its first write, which is not sent. It returns nil if nothing
// would hold the deletion now. As for a real one, Observe must come first.
func (s *Subject) ForeseeDeletion(ctx context.Context, external External) error {
	refuse := func(context.Context) error { return pulsar.ErrReadOnly }
	s.Checkpoint = refuse
	applier := Applier{Subject: s, Client: s.Direct.ReadOnly(), Locks: &Locks{}, NewFence: func() pulsar.Fence { return refuse }}
	if err := applier.Apply(ctx, PlanOf(ActionDelete, external.Delete)).Err(); !errors.Is(err, pulsar.ErrReadOnly) {
		return err
	}
	return nil
}
