package topic

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

const shadowSource, shadowTopics = pulsar.ShadowSource, "shadowTopics"

// parseSource parses a value of shadowSource, which may also name one partition.
func parseSource(text string) (pulsar.Name, error) {
	whole, index, isPartition := pulsar.CutPartition(text)
	source, err := pulsar.ParseTopic(whole)
	if isPartition {
		source = source.Partition(index)
	}
	return source, err
}

// sourceOf returns the full name of the topic that a topic is a shadow of, or "".
func sourceOf(ctx context.Context, b converge.Broker, name pulsar.Name) (string, error) {
	if name.Domain != pulsar.Persistent {
		return "", nil
	}
	v, err := b.Policy(ctx, policy.Topic.Row(policy.PropertiesRow), name, "")
	var properties map[string]string
	_ = json.Unmarshal([]byte(v), &properties) // No properties are no source.
	return fullSource(properties[shadowSource]), err
}

func fullSource(text string) string {
	if source, err := parseSource(text); err == nil {
		return source.String()
	}
	return text
}

// observeShadow finds out whether the topic is a shadow, or is to be created as one. It adjusts the
// policies that are compared, and returns what is wrong with the spec.
func (t *topic) observeShadow(ctx context.Context, exists bool, policies *v1alpha1.TopicPolicies) (problem error) {
	declared := fullSource(policies.Properties[shadowSource])
	// Only a create can set the property, so it is never owned, written or removed.
	policies.Properties = maps.Clone(policies.Properties)
	delete(policies.Properties, shadowSource)
	t.Owned = slices.DeleteFunc(slices.Clone(t.Owned), func(entry string) bool { return entry == policy.PropertiesRow+"/"+shadowSource })

	last := t.mg.Status.AtProvider
	switch {
	case !exists:
		t.source = cmp.Or(declared, t.remembered().ShadowSource)
	case t.Created:
	case declared == "" && len(policies.Properties) == 0 && last.Name != "":
		t.source = last.ShadowSource
	default:
		found, err := sourceOf(ctx, t.Broker, t.Name)
		// A shadow that has lost the property still lists its source's ledgers. A topic that was missing never was one.
		if t.source = found; last.Name != "" {
			t.source = cmp.Or(found, t.remembered().ShadowSource)
		}
		if declared != "" && err != nil {
			problem = fmt.Errorf("properties: %w", err)
		} else if declared != "" && declared != found {
			problem = reason.New(v1alpha1.ReasonRefused, "properties: %s takes effect only when a topic is created, and this one exists with %s; remove the key, or declare a new topic",
				shadowSource, cmp.Or(found, "none"))
		}
	}

	if idle := policies.InactiveTopicPolicies; t.source != "" && converge.MayWrite(t.mg) && idle != nil && ptr.Deref(idle.DeleteWhileInactive, false) {
		problem = reason.New(v1alpha1.ReasonInvalidSpec,
			"inactiveTopicPolicies: deleteWhileInactive must be false on a shadow topic, since Pulsar would delete the ledgers of %s with it", t.source)
		policies.InactiveTopicPolicies = idle.DeepCopy()
		policies.InactiveTopicPolicies.DeleteWhileInactive = new(false)
	}
	retains := policies.RetentionTime != nil || policies.RetentionSize != nil
	if t.source == "" || !converge.MayWrite(t.mg) || exists && declared == "" && !retains && !t.Owned.Has("retention") {
		return problem
	}
	// With no limit, a shadow lets go of a ledger only after its source has.
	const unlimited = "-1"
	time, size := v1alpha1.NewDuration(unlimited), v1alpha1.NewSize(unlimited)
	limited := cmp.Or(policies.RetentionTime, time).Text != unlimited || cmp.Or(policies.RetentionSize, size).Text != unlimited
	if limited {
		problem = reason.New(v1alpha1.ReasonInvalidSpec,
			"retentionTime and retentionSize: must be -1 or absent on a shadow topic, since Pulsar deletes what it trims there from the source too; set them on %s", t.source)
	}
	if limited || !retains {
		policies.RetentionTime, policies.RetentionSize = time, size
	}
	return problem
}

// planShadow shows the source, and keeps shadowTopics from being written with a topic that is no shadow of this one.
// The broker would accept that, and then fail to replicate to it, as fast as it can and without end.
func (t *topic) planShadow(plan *converge.Plan, seen *v1alpha1.TopicObservation) {
	seen.ShadowSource = t.source
	if declared, ok := t.spec.Properties[shadowSource]; ok && !plan.Exists {
		plan.Changes = append(plan.Changes, converge.Change{Field: policy.PropertiesRow, Wanted: fmt.Sprintf("{%q:%q}", shadowSource, declared)})
	} else if ok && fullSource(declared) == t.source {
		if seen.Properties == nil {
			seen.Properties = map[string]string{}
		}
		seen.Properties[shadowSource] = declared
	}
	for i, change := range plan.Changes {
		if change.Field != shadowTopics {
			continue
		}
		plan.Changes[i].Apply = func(ctx context.Context, w *converge.Writer) error {
			names, _ := policy.ShadowTopics(&t.spec.TopicPolicies) // Mentions has checked them.
			for _, name := range names {
				source, err := sourceOf(ctx, t.Broker, name)
				switch {
				case pulsar.IsNotFound(err):
					return reason.New(v1alpha1.ReasonRefused, "%s does not exist; declare it with the property %s: %s", name, shadowSource, t.Name)
				case err != nil:
					return fmt.Errorf("cannot read %s: %w", name, err)
				case source != t.Name.String():
					return reason.New(v1alpha1.ReasonRefused, "%s is not a shadow of this topic; a shadow must be created with the property %s: %s", name, shadowSource, t.Name)
				}
			}
			return change.Apply(ctx, w)
		}
	}
}
