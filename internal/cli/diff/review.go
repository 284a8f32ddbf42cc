package diff

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// A namespace is what the resources of one Pulsar namespace must know of each other.
type namespace struct {
	// upcoming has the policies that the files would change in it.
	upcoming policy.Values
	// accepted has those whose loss the Namespace accepts.
	accepted map[string]bool
	// finally says, for each policy that the files change in some topics, whether each then has a value of its own.
	// atTurn says so for the time of the namespace's own change, which comes before the topics' risky un-sets.
	finally, atTurn map[string]map[pulsar.Name]bool
	// gone has what the files would delete from it at once.
	gone []pulsar.Name
	// remaining has the changes that would be held, or wait for one that is: those of the Namespace, and those of its topics.
	remaining, remainingWithin converge.Remaining
}

// sparing returns the Overrides of a loss.Survey, in which what is deleted inherits nothing.
func (n *namespace) sparing(overrides map[pulsar.Name]bool) map[pulsar.Name]bool {
	all := map[pulsar.Name]bool{}
	maps.Copy(all, overrides)
	for _, name := range n.gone {
		all[name] = true
	}
	return all
}

// review measures the changes stage by stage, as the provider would make them.
func (r *run) review(ctx context.Context, comparisons []*comparison) error {
	for _, c := range comparisons {
		if n := c.namespace(); c.goes {
			n.gone = append(n.gone, c.resource.Name)
		}
	}
	comparisons = slices.DeleteFunc(slices.Clone(comparisons), func(c *comparison) bool { return c.subject == nil })
	for _, c := range comparisons {
		c.announce()
	}
	for stage := converge.StageLoosen; stage <= converge.StageInherit; stage++ {
		has := func(c *comparison) bool {
			return slices.ContainsFunc(c.forecasts, func(f *converge.Forecast) bool { return f.Stage == stage })
		}
		if err := r.each(ctx, comparisons, has, func(c *comparison, ctx context.Context) error { return c.review(ctx, stage) }); err != nil {
			return err
		}
		for _, c := range comparisons {
			c.noteRemaining(stage)
		}
	}
	for _, c := range comparisons {
		c.conclude()
	}
	return nil
}

func (c *comparison) namespace() *namespace { return c.run.namespaces[c.resource.Name.InNamespace()] }

func (c *comparison) isNamespace() bool { return c.resource.Name == c.resource.Name.InNamespace() }

// announce tells the namespace what the resource would change in it.
func (c *comparison) announce() {
	n := c.namespace()
	if n.accepted == nil {
		n.accepted, n.remaining, n.remainingWithin = map[string]bool{}, converge.Remaining{}, converge.Remaining{}
		n.finally, n.atTurn = map[string]map[pulsar.Name]bool{}, map[string]map[pulsar.Name]bool{}
	}
	for i, f := range c.forecasts {
		if f.Policy == nil || f.Refused() {
			continue
		}
		row := f.Policy.Row
		if c.isNamespace() {
			n.accepted[row.Name] = c.Changes[i].Accepted
			continue
		}
		if n.finally[row.Name] == nil {
			n.finally[row.Name], n.atTurn[row.Name] = map[pulsar.Name]bool{}, map[pulsar.Name]bool{}
		}
		overrides := row.IsSet(f.Policy.Wanted)
		n.finally[row.Name][c.resource.Name], n.atTurn[row.Name][c.resource.Name] = overrides, overrides || f.Stage == converge.StageInherit
	}
}

// review fills in the resource's changes of one stage.
func (c *comparison) review(ctx context.Context, stage converge.Stage) error {
	for i, f := range c.forecasts {
		if f.Stage != stage || f.Policy == nil {
			continue
		}
		shown := &c.Changes[i]
		err := c.showInheritance(ctx, f, shown)
		if !converge.Hopeless(err) {
			err = c.measure(ctx, f, shown)
		}
		if converge.Hopeless(err) {
			return c.report(err)
		}
	}
	return nil
}

// showInheritance counts the topics that a namespace's change reaches, and finds what takes over from a topic's un-set.
// What cannot be read is left out.
func (c *comparison) showInheritance(ctx context.Context, f *converge.Forecast, shown *Change) error {
	s, row := c.subject, f.Policy.Row
	switch {
	case c.isNamespace() && row.TopicRow() != nil:
		survey := s.Survey(f.Change)
		survey.Overrides = c.namespace().sparing(c.namespace().finally[row.TopicRow().Name])
		inheriting, all, err := survey.CountInheriting(ctx, s.Direct)
		if err == nil {
			shown.Topics = &Topics{Inheriting: inheriting, All: all}
		}
		return err
	case !c.isNamespace() && !row.Risky() && row.Fallback() != nil && f.Policy.Wanted == "" && row.Name != policy.OffloadRow:
		_, upcoming, err := s.Inherited(ctx, row, true)
		if row.IsSet(upcoming) {
			shown.Inherited = row.Describe(upcoming)
		}
		return err
	}
	return nil
}

// measure finds what a change would lose, and whether the provider would make it now. The error is that of measuring.
func (c *comparison) measure(ctx context.Context, f *converge.Forecast, shown *Change) error {
	s, n, row := c.subject, c.namespace(), f.Policy.Row.Name
	related, waitsFor := n.remaining, "its namespace's change, which is not made"
	if c.isNamespace() {
		related, waitsFor = n.remainingWithin, "a topic's change, which is held"
	}
	if f.Stage != converge.StageLoosen && related.Precedes(f.Stage, f.Change) {
		shown.Waits = waitsFor
	}
	if f.Effect.Risk == "" {
		return nil
	}

	guard := c.safeguards().ChangeGuard
	var overrides map[pulsar.Name]bool
	if c.isNamespace() {
		overrides = n.sparing(n.atTurn[row])
	}
	verdict, hold, err := s.Measure(ctx, f.Change, guard, overrides)
	if c.isNamespace() && !maps.Equal(n.atTurn[row], n.finally[row]) {
		verdict, _, err = s.Measure(ctx, f.Change, guard, n.sparing(n.finally[row]))
	}
	if shown.Loss = verdict.String(); err != nil {
		shown.Loss = "it cannot be measured: " + err.Error()
	}
	switch {
	case f.Stage == converge.StageLoosen:
		// The un-set loses nothing until the namespace changes, so the provider asks the Namespace alone.
		shown.Accepted = shown.Accepted || n.accepted[row]
		shown.Note = "the loss comes with its namespace's change, so the Namespace's guard and acceptLoss decide"
	case hold != nil && shown.Waits == "":
		shown.Held = fmt.Sprintf("changeGuard is %s", s.GuardOf(f.Change, guard))
	}
	return err
}

// noteRemaining tells the later stages which changes of this one would not be made.
func (c *comparison) noteRemaining(stage converge.Stage) {
	remaining := c.namespace().remainingWithin
	if c.isNamespace() {
		remaining = c.namespace().remaining
	}
	for i, f := range c.forecasts {
		if f.Stage != stage || c.Changes[i].Held == "" && c.Changes[i].Waits == "" {
			continue
		}
		if _, earlier := remaining[f.Policy.Row.Name]; !earlier {
			remaining[f.Policy.Row.Name] = stage
		}
	}
}

// conclude gives the one acceptLoss line that covers all of the resource's risky changes, if one is not accepted yet.
func (c *comparison) conclude() {
	var risky []converge.Change
	var needed, stuck bool
	for i, f := range c.forecasts {
		if shown := c.Changes[i]; shown.Risk != "" && f.Stage != converge.StageLoosen {
			risky, needed, stuck = append(risky, f.Change), needed || !shown.Accepted, stuck || shown.Held+shown.Waits != ""
		}
	}
	if needed {
		c.AcceptLoss = converge.AcceptLoss(risky...)
	}
	for i, f := range c.forecasts {
		if stuck && f.Follows && !f.Refused() && c.Changes[i].Held == "" {
			c.Changes[i].Waits = "the resource's other changes, before which the broker refuses it"
		}
	}
}
