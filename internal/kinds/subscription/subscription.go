// Package subscription is the kind Subscription.
package subscription

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"k8s.io/utils/ptr"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// Kind is Subscription.
var Kind = &converge.Kind{
	Name:          v1alpha1.SubscriptionKind,
	Parse:         pulsar.ParseSubscription,
	IsShort:       func(name string) bool { return !pulsar.HasScheme(name) },
	KeepsMessages: true,
	SecretKey:     "subscription",
	Bind: func(s *converge.Subject) converge.External {
		mg := s.Resource.(*v1alpha1.Subscription)
		return &subscription{s, mg, &mg.Spec.ForProvider}
	},
	Export: export,
}

type subscription struct {
	*converge.Subject
	mg   *v1alpha1.Subscription
	spec *v1alpha1.SubscriptionParameters
}

const (
	replicatedField = "replicated"
	earliest        = "Earliest"
)

// A cursor is a subscription on one partition. Each has its own settings.
type cursor struct {
	pulsar.SubscriptionStats
	partition pulsar.Name
}

// readCursors returns those that the subscription has, and whether every partition has one.
func (s *subscription) readCursors(ctx context.Context) (found []cursor, complete bool, err error) {
	name := s.Name
	count, err := s.Direct.PartitionCount(ctx, name.Parent())
	if err != nil {
		return nil, false, pulsar.IgnoreNotFound(err)
	}
	partitions, err := s.Direct.Stats(ctx, name.Parent(), count)
	for _, p := range partitions {
		if stats := p.Subscriptions[name.Local]; stats.Durable {
			found = append(found, cursor{stats, p.Name})
		}
	}
	return found, len(found) == len(partitions), err
}

// Observe compares the subscription on every partition with the spec.
func (s *subscription) Observe(ctx context.Context) (converge.Plan, error) {
	if s.Name.Local == pulsar.Compactor {
		return converge.Plan{}, reason.New(v1alpha1.ReasonInvalidSpec, "name: %s is Pulsar's own subscription", s.Name.Local)
	}
	cursors, complete, err := s.readCursors(ctx)
	if pulsar.Status(err) == http.StatusInternalServerError {
		// Stats that cannot be read must not keep deletionGuard from deciding.
		if names, unlisted := pulsar.Require[[]string](ctx, s.Direct, s.Name.Path("subscriptions")); unlisted == nil {
			if slices.Contains(names, s.Name.Local) {
				return converge.Plan{Exists: true}, err
			}
			cursors, err = nil, nil
		}
	}
	if err != nil {
		return converge.Plan{}, err
	}
	c := comparison{subscription: s, cursors: cursors, plan: converge.Plan{Exists: len(cursors) > 0}}
	if c.plan.Exists && !complete {
		c.plan.Changes = []converge.Change{{
			Field: "partitions", Found: "the subscription on some", Wanted: "it on all",
			// The subscription exists, so what these partitions hold was meant for it.
			Apply: func(ctx context.Context, w *converge.Writer) error { return s.subscribe(ctx, w, true) },
		}}
	}
	seen := v1alpha1.SubscriptionObservation{Name: s.Name.String(), Replicated: c.replicated(), Properties: c.properties()}
	if s.mg.Status.AtProvider = seen; !c.plan.Exists {
		s.mg.Status.AtProvider = v1alpha1.SubscriptionObservation{}
	}
	return c.plan, nil
}

func (s *subscription) Create(ctx context.Context, w *converge.Writer) error {
	return s.subscribe(ctx, w, s.spec.Position == earliest)
}

// subscribe creates the subscription on each partition that lacks it.
func (s *subscription) subscribe(ctx context.Context, w *converge.Writer, fromEarliest bool) error {
	topic, start := s.Name.Parent(), pulsar.NewSubscription{Earliest: fromEarliest, Replicated: ptr.Deref(s.spec.Replicated, false)}
	if policy.CheckProperties(s.spec.Properties) == nil {
		start.Properties = s.spec.Properties
	}
	// Subscribing would create a missing topic. Topics are deleted under this lock, so none of ours goes after the check.
	err := w.Locked(ctx, topic, func() error {
		if _, err := w.PartitionCount(ctx, topic); pulsar.IsNotFound(err) {
			return converge.ParentMissing(topic)
		} else if err != nil {
			return err
		}
		return w.Subscribe(ctx, topic, s.Name.Local, start)
	})
	if err != nil {
		return err
	}
	_, complete, err := s.readCursors(ctx)
	if err == nil && !complete {
		return reason.New(v1alpha1.ReasonRefused, "the broker made no durable subscription %s; a reader may be using that name", s.Name.Local)
	}
	return err
}

// A comparison holds the settings of a subscription's cursors against the spec.
type comparison struct {
	*subscription
	cursors []cursor
	plan    converge.Plan
}

// replicated plans that field, and returns what to show of it.
func (c *comparison) replicated() *bool {
	declared := c.spec.Replicated != nil
	wanted := declared && *c.spec.Replicated
	differs := func(at cursor) bool { return at.Replicated != wanted }
	drifted := slices.ContainsFunc(c.cursors, differs)
	found := wanted != drifted
	if !declared && (!drifted || !c.Owned.Has(replicatedField)) {
		if c.ShowAll {
			return &found
		}
		return nil
	}
	c.plan.Owned = append(c.plan.Owned, replicatedField)
	if drifted {
		c.change(replicatedField, strconv.FormatBool(found), strconv.FormatBool(wanted), differs, func(ctx context.Context, w *converge.Writer, at cursor) error {
			return pulsar.Send(ctx, w.Client, http.MethodPost, at.partition.SubscriptionPath(c.Name.Local, "replicatedSubscriptionStatus"), wanted)
		})
	}
	return &found
}

// properties plans that field, and returns what to show of it.
func (c *comparison) properties() map[string]string {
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
	keys = converge.Sorted(keys)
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
		c.change(policy.PropertiesRow, describeProperties(only(true, shown)), describeProperties(c.spec.Properties), differs, func(ctx context.Context, w *converge.Writer, at cursor) error {
			// The call replaces them all.
			all := only(false, at)
			maps.Copy(all, c.spec.Properties)
			return pulsar.Send(ctx, w.Client, http.MethodPut, at.partition.SubscriptionPath(c.Name.Local, "properties"), all)
		})
	}
	if c.ShowAll {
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
func (c *comparison) change(field, found, wanted string, differs func(cursor) bool, write func(context.Context, *converge.Writer, cursor) error) {
	c.plan.Changes = append(c.plan.Changes, converge.Change{Field: field, Found: found, Wanted: wanted, Apply: func(ctx context.Context, w *converge.Writer) error {
		err := pulsar.Each(ctx, len(c.cursors), func(ctx context.Context, i int) error {
			if !differs(c.cursors[i]) {
				return nil
			}
			return write(ctx, w, c.cursors[i])
		})
		if err != nil {
			return err
		}
		// The broker that took a write also serves the stats, so they show it at once.
		now, _, err := c.readCursors(ctx)
		if err == nil && slices.ContainsFunc(now, differs) {
			return converge.ErrNotStored
		}
		return err
	}})
}
