package topic

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// noTopicPolicies is what a refused write shows about a broker with systemTopicEnabled=false, whose reads all succeed.
const noTopicPolicies = "topic policies cannot be written"

// planIdleProtection keeps the broker from deleting a declared topic, with its policies and schema,
// when the spec does not say whether it may.
func (t *topic) planIdleProtection(ctx context.Context, c *converge.Comparison, plan *converge.Plan, seen *v1alpha1.TopicObservation) (err error) {
	row := policy.Topic.Row(policy.InactiveRow)
	if t.spec.InactiveTopicPolicies != nil || !t.Protect && !t.ShowAll {
		return nil
	}
	var own policy.Value
	if plan.Exists {
		if own, err = t.Policy(ctx, row, t.Name, ""); t.Unavailable(row, err) || errors.Is(err, converge.ErrDormant) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %w", row.Name, t.Explain(row, t.Name, err))
		}
	}
	if seen.IdleProtection = own != "" && !policy.DeletesIdle(own); seen.IdleProtection {
		row.Show(own, policy.OfTopic(&seen.TopicPolicies))
	}
	isUnset := func(change converge.Change) bool { return change.Field == row.Name }
	// The provider plans again once it has created the topic, so only diff needs to know beforehand.
	if !t.Protect || own != "" && !slices.ContainsFunc(plan.Changes, isUnset) || !plan.Exists && !t.Preview || t.Cache.Knows(noTopicPolicies) {
		return nil
	}

	now, upcoming, err := t.Inherited(ctx, row, own != "")
	if err != nil {
		return fmt.Errorf("%s: %w", row.Name, t.Explain(row, t.Name, err))
	}
	// A default that cannot be read may be the stock one, which deletes.
	deletes := func(v policy.Value) bool { return v == "" && plan.Exists || policy.DeletesIdle(v) }
	if !deletes(upcoming) && (!deletes(now) || !plan.Exists) {
		return nil
	}
	// Protection takes the place of an un-set, so that the topic is never without it.
	plan.Changes = slices.DeleteFunc(plan.Changes, isUnset)
	if own == policy.KeepIdle {
		plan.Owned = slices.DeleteFunc(plan.Owned, func(entry string) bool { return entry == row.Name })
		return nil
	}
	protect := c.Change(policy.Change{Row: row, Found: own, Wanted: policy.KeepIdle})
	protect.Note = "keeps the broker from deleting the topic while it is idle"
	write := protect.Apply
	protect.Apply = func(ctx context.Context, w *converge.Writer) error {
		err := write(ctx, w)
		if reason.Of(err) == v1alpha1.ReasonTopicPoliciesDisabled {
			t.Cache.Learn(noTopicPolicies)
			return converge.ErrMoot
		}
		return err
	}
	plan.Changes = slices.Insert(plan.Changes, 0, protect)
	return nil
}
