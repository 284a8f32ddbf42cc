package converge

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

const (
	replicatedField = "replicated"
	earliest        = "Earliest"
)

// A cursor is a subscription on one partition. Each has its own settings.
type cursor struct {
	pulsar.SubscriptionStats
	partition pulsar.Name
}

// cursors returns those that a subscription has, and whether every partition has one.
func (s *Session) cursors(ctx context.Context, name pulsar.Name) (found []cursor, complete bool, err error) {
	count, err := s.PartitionCount(ctx, name.Parent())
	if err != nil {
		return nil, false, pulsar.IgnoreNotFound(err)
	}
	partitions, err := s.Stats(ctx, name.Parent(), count)
	for _, p := range partitions {
		if stats := p.Subscriptions[name.Local]; stats.Durable {
			found = append(found, cursor{stats, p.Name})
		}
	}
	return found, len(found) == len(partitions), err
}

// Subscription compares a subscription, on every partition, with its spec, and returns what to show of it.
func (s *Session) Subscription(ctx context.Context, name pulsar.Name, spec *v1alpha1.SubscriptionParameters, o Options) (Plan, v1alpha1.SubscriptionObservation, error) {
	var seen v1alpha1.SubscriptionObservation
	if name.Local == pulsar.Compactor {
		return Plan{}, seen, reason.New(v1alpha1.ReasonInvalidSpec, "name: %s is Pulsar's own subscription", name.Local)
	}
	cursors, complete, err := s.cursors(ctx, name)
	if pulsar.Status(err) == http.StatusInternalServerError {
		// Stats that cannot be read must not keep deletionGuard from deciding.
		if names, unlisted := pulsar.Require[[]string](ctx, s.Client, name.Path("subscriptions")); unlisted == nil {
			if slices.Contains(names, name.Local) {
				return Plan{Exists: true}, seen, err
			}
			cursors, err = nil, nil
		}
	}
	if err != nil {
		return Plan{}, seen, err
	}
	c := subscriptionComparison{Options: o, session: s, name: name, spec: spec, cursors: cursors, plan: Plan{Exists: len(cursors) > 0}}
	if c.plan.Exists && !complete {
		c.plan.Changes = []Change{{
			Field: "partitions", Found: "the subscription on some", Wanted: "it on all",
			Apply: func(ctx context.Context) error {
				// The subscription exists, so what these partitions hold was meant for it.
				fromStart := *spec
				fromStart.Position = earliest
				return s.CreateSubscription(ctx, name, &fromStart)
			},
		}}
	}
	replicated, properties := c.replicated(), c.properties()
	if c.plan.Exists {
		seen = v1alpha1.SubscriptionObservation{Name: name.String(), Replicated: replicated, Properties: properties}
	}
	return c.plan, seen, nil
}

// CreateSubscription creates a subscription on each partition that lacks it.
func (s *Session) CreateSubscription(ctx context.Context, name pulsar.Name, spec *v1alpha1.SubscriptionParameters) error {
	start := pulsar.NewSubscription{Earliest: spec.Position == earliest, Replicated: spec.Replicated != nil && *spec.Replicated}
	if policy.CheckProperties(spec.Properties) == nil {
		start.Properties = spec.Properties
	}
	// Subscribing would create a missing topic. Topics are deleted under this lock, so none of ours goes after the check.
	err := s.WriteDocument(ctx, name, false, func() error {
		if _, err := s.PartitionCount(ctx, name.Parent()); pulsar.IsNotFound(err) {
			return ParentMissing(name.Parent())
		} else if err != nil {
			return err
		}
		return s.Subscribe(ctx, name.Parent(), name.Local, start)
	})
	if err != nil {
		return err
	}
	_, complete, err := s.cursors(ctx, name)
	if err == nil && !complete {
		return reason.New(v1alpha1.ReasonRefused, "the broker made no durable subscription %s; a reader may be using that name", name.Local)
	}
	return err
}

type subscriptionComparison struct {
	Options
	session *Session
	name    pulsar.Name
	spec    *v1alpha1.SubscriptionParameters
	cursors []cursor
	plan    Plan
}

// replicated plans that field, and returns what to show of it.
func (c *subscriptionComparison) replicated() *bool {
	declared := c.spec.Replicated != nil
	wanted := declared && *c.spec.Replicated
	differs := func(at cursor) bool { return at.Replicated != wanted }
	drifted := slices.ContainsFunc(c.cursors, differs)
	found := wanted != drifted
	if !declared && (!drifted || !c.Owned.Has(replicatedField)) {
		if c.Observer {
			return &found
		}
		return nil
	}
	c.plan.Owned = append(c.plan.Owned, replicatedField)
	if drifted {
		c.change(replicatedField, strconv.FormatBool(found), strconv.FormatBool(wanted), differs, func(ctx context.Context, at cursor) error {
			return pulsar.Send(ctx, c.session.Client, http.MethodPost, at.partition.SubscriptionPath(c.name.Local, "replicatedSubscriptionStatus"), wanted)
		})
	}
	return &found
}

// properties plans that field, and returns what to show of it.
func (c *subscriptionComparison) properties() map[string]string {
	if err := policy.CheckProperties(c.spec.Properties); err != nil {
		c.plan.Problems = append(c.plan.Problems, reason.New(v1alpha1.ReasonInvalidSpec, "%w", err))
		c.plan.Owned = append(c.plan.Owned, c.Owned.Of(policy.PropertiesRow)...)
		return nil
	}
	keys := slices.Collect(maps.Keys(c.spec.Properties))
	for _, key := range c.Owned.Keys(policy.PropertiesRow) {
		if slices.ContainsFunc(c.cursors, func(at cursor) bool { _, ok := at.Properties[key]; return ok }) {
			keys = append(keys, key)
		}
	}
	keys = Sorted(keys)
	for _, key := range keys {
		c.plan.Owned = append(c.plan.Owned, policy.PropertiesRow+"/"+key)
	}
	if len(c.cursors) == 0 {
		return nil
	}

	// only returns the properties that are ours, or those that are not.
	only := func(ours bool, at cursor) map[string]string {
		part := map[string]string{}
		for key, value := range at.Properties {
			if _, found := slices.BinarySearch(keys, key); found == ours {
				part[key] = value
			}
		}
		return part
	}
	differs := func(at cursor) bool { return !maps.Equal(only(true, at), c.spec.Properties) }
	shown := c.cursors[0]
	if i := slices.IndexFunc(c.cursors, differs); i >= 0 {
		shown = c.cursors[i]
		c.change(policy.PropertiesRow, describeProperties(only(true, shown)), describeProperties(c.spec.Properties), differs, func(ctx context.Context, at cursor) error {
			// The call replaces them all.
			all := only(false, at)
			maps.Copy(all, c.spec.Properties)
			return pulsar.Send(ctx, c.session.Client, http.MethodPut, at.partition.SubscriptionPath(c.name.Local, "properties"), all)
		})
	}
	if c.Observer {
		return shown.Properties
	}
	return only(true, shown)
}

func describeProperties(properties map[string]string) string {
	if len(properties) == 0 {
		return "unset"
	}
	text, _ := json.Marshal(properties) // Strings always encode.
	return string(text)
}

// change plans a write to each cursor that differs.
func (c *subscriptionComparison) change(field, found, wanted string, differs func(cursor) bool, write func(context.Context, cursor) error) {
	c.plan.Changes = append(c.plan.Changes, Change{Field: field, Found: found, Wanted: wanted, Apply: func(ctx context.Context) error {
		err := pulsar.Each(ctx, len(c.cursors), func(ctx context.Context, i int) error {
			if !differs(c.cursors[i]) {
				return nil
			}
			return write(ctx, c.cursors[i])
		})
		if err != nil {
			return err
		}
		// The broker that took a write also serves the stats, so they show it at once.
		now, _, err := c.session.cursors(ctx, c.name)
		if err == nil && slices.ContainsFunc(now, differs) {
			return reason.New(v1alpha1.ReasonNotStored, "the broker accepted the value and does not hold it")
		}
		return err
	}})
}
