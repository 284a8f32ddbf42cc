package converge

import (
	"cmp"
	"slices"
	"time"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// Guards are the settings in force that stand between a manifest and a loss. One that a kind lacks is empty.
type Guards struct {
	Change        v1alpha1.ChangeGuard
	Deletion      v1alpha1.DeletionGuard
	DeletionDelay v1alpha1.Duration
}

// ConfigGuards returns those that a config gives to its resources.
func ConfigGuards(config v1alpha1.Safeguards) Guards {
	return Guards{Change: cmp.Or(config.ChangeGuard, v1alpha1.ChangeGuardNone), DeletionDelay: *cmp.Or(config.DeletionDelay, v1alpha1.NewDuration("0"))}
}

// GuardsOf returns those of a resource, given its config's.
func GuardsOf(mg v1alpha1.Resource, config v1alpha1.Safeguards) Guards {
	inherited := ConfigGuards(config)
	g := Guards{DeletionDelay: *cmp.Or(mg.Identity().DeletionDelay, &inherited.DeletionDelay)}
	if mg, ok := mg.(interface{ GetChanges() v1alpha1.Changes }); ok {
		g.Change = cmp.Or(mg.GetChanges().ChangeGuard, inherited.Change)
	}
	if mg, ok := mg.(interface{ GetDeletionGuard() v1alpha1.DeletionGuard }); ok {
		g.Deletion = cmp.Or(mg.GetDeletionGuard(), v1alpha1.GuardMessages)
	}
	return g
}

// Delay returns the deletionDelay.
func (g Guards) Delay() (time.Duration, error) {
	seconds, err := policy.ParseDuration(g.DeletionDelay, policy.Seconds)
	if err != nil {
		return 0, reason.New(v1alpha1.ReasonInvalidSpec, "deletionDelay: %s is too long; to delete nothing, take Delete out of managementPolicies", g.DeletionDelay.Text)
	}
	return time.Duration(seconds) * time.Second, nil
}

// DelayWith returns how long a deleted resource waits. One with no deletionDelay of its own waits as long as any of
// the grants and subscriptions that would be deleted with it. Those of another Kubernetes namespace have no say.
func DelayWith(mg v1alpha1.Resource, inside []v1alpha1.Resource, configOf func(v1alpha1.Resource) v1alpha1.Safeguards) (time.Duration, error) {
	longest, err := GuardsOf(mg, configOf(mg)).Delay()
	if err != nil || mg.Identity().DeletionDelay != nil {
		return longest, err
	}
	for _, other := range inside {
		if other.GetNamespace() == mg.GetNamespace() {
			delay, _ := GuardsOf(other, configOf(other)).Delay() // That resource reports its own fault.
			longest = max(longest, delay)
		}
	}
	return longest, nil
}

// Lowered describes each guard that is weaker in next. The changes have nothing to apply.
func (g Guards) Lowered(next Guards) (changes []Change) {
	add := func(lower bool, field, found, wanted, danger string) {
		if lower {
			changes = append(changes, Change{Field: field, Found: found, Wanted: wanted, Danger: "the guard is lowered, so " + danger})
		}
	}
	change := []v1alpha1.ChangeGuard{v1alpha1.ChangeGuardNone, v1alpha1.ChangeGuardMessages, v1alpha1.ChangeGuardAlways}
	add(slices.Index(change, next.Change) < slices.Index(change, g.Change),
		"changeGuard", string(g.Change), string(next.Change), "changes that it holds now would be made")
	deletion := []v1alpha1.DeletionGuard{v1alpha1.GuardNone, v1alpha1.GuardClients, v1alpha1.GuardMessages}
	add(slices.Index(deletion, next.Deletion) < slices.Index(deletion, g.Deletion),
		"deletionGuard", string(g.Deletion), string(next.Deletion), "a deletion that it holds now would go ahead")
	before, _ := g.Delay()
	after, err := next.Delay()
	add(err == nil && after < before, "deletionDelay", g.DeletionDelay.Text, next.DeletionDelay.Text, "there is less time to undo a deletion")
	return changes
}
