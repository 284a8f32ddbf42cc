package converge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"k8s.io/utils/ptr"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

type topicMetadata struct {
	Partitions int32 `json:"partitions"`
}

// Topic compares a topic with its spec, and rewrites status, which holds what was seen before.
// On an error, status is left as it was.
func (s *Session) Topic(ctx context.Context, name pulsar.Name, spec *v1alpha1.TopicParameters, status *v1alpha1.TopicObservation, o Options) (Plan, error) {
	partitions, err := s.Partitions(ctx, name)
	if pulsar.IgnoreNotFound(err) != nil {
		return Plan{}, err
	}
	c := comparison{
		Options: o, session: s, table: policy.Topic, target: name,
		spec: policy.OfTopic(&spec.TopicPolicies), mayDrop: spec.AllowClusterRemoval,
	}
	plan, err := c.plan(ctx, err == nil)
	if err != nil {
		return plan, err
	}

	var seen v1alpha1.TopicObservation
	var idle, effective, schema error
	if plan.Exists {
		seen.Name, seen.Partitions = name.String(), &partitions
		c.show(policy.OfTopic(&seen.TopicPolicies))
		s.planPartitions(&plan, name, partitions, spec.Partitions)
		idle = c.planIdleProtection(ctx, &plan, &seen)
		if spec.ReportEffectivePolicies {
			seen.Effective, effective = s.effective(ctx, name)
		}
	}
	// Last, since schemaCompatibilityStrategy decides whether the schema is accepted.
	seen.SchemaInfo, schema = s.planSchema(ctx, &plan, name, spec.SchemaInfo, status.SchemaInfo, o.Observer)
	for _, err := range []error{idle, effective, schema} {
		if pulsar.IsForbidden(err) {
			plan.Problems = append(plan.Problems, err)
		} else if err != nil {
			return Plan{Exists: plan.Exists}, err
		}
	}
	*status = seen
	return plan, nil
}

// Partitions returns a topic's number of partitions, 0 if it is not partitioned, or the broker's 404.
func (s *Session) Partitions(ctx context.Context, topic pulsar.Name) (int32, error) {
	path := topic.Path("partitions")
	if s.polling && topic.Domain == pulsar.Persistent {
		topics, _ := s.Snapshot.current(ctx).listing()
		if entry, ok := topics[topic.Topic]; ok {
			if !entry.partitioned {
				return 0, nil
			}
			// Growing a topic creates its new partitions, so the count holds while the same ones are listed.
			body, _ := s.Snapshot.keep(path, func() ([]byte, error) { return s.Read(ctx, path) }, stamp{value: strconv.Itoa(int(entry.seen))})
			var kept topicMetadata
			if json.Unmarshal(body, &kept) == nil && kept.Partitions >= max(entry.seen, 1) {
				return kept.Partitions, nil
			}
			s.Snapshot.forget(path)
		}
	}
	metadata, err := pulsar.Require[topicMetadata](ctx, s, path)
	return metadata.Partitions, err
}

// topicProperties reads a topic's properties without loading it. Their own path loads a non-partitioned
// topic, and the broker may then delete it as idle.
func (s *Session) topicProperties(ctx context.Context, topic pulsar.Name, path string) ([]byte, error) {
	if _, read := s.seen[path]; read || topic.Domain == pulsar.NonPersistent {
		return s.Read(ctx, path)
	}
	partitions, err := s.Partitions(ctx, topic)
	if err != nil {
		return nil, err
	}
	if partitions > 0 {
		return s.Read(ctx, path)
	}
	ledger, err := pulsar.Get[struct {
		Properties json.RawMessage `json:"properties"`
	}](ctx, s, topic.Path("internal-info"))
	if pulsar.Status(err) == http.StatusInternalServerError {
		// It fails for want of the topic's offloader, which a topic that is loaded already does not need.
		return s.Read(ctx, path)
	}
	return ledger.Properties, err
}

// CreateTopic creates a topic with no policy.
func (s *Session) CreateTopic(ctx context.Context, name pulsar.Name, spec *v1alpha1.TopicParameters) error {
	partitions := ptr.Deref(spec.Partitions, 0)
	var err error
	if partitions > 0 {
		err = pulsar.Send(ctx, s.Client, http.MethodPut, name.Path("partitions"), partitions)
	} else {
		err = pulsar.Send(ctx, s.Client, http.MethodPut, name.Path(), struct{}{})
	}
	if pulsar.IsNotFound(err) {
		return ParentMissing(name.Parent())
	}
	if err != nil {
		return err
	}
	if name.Domain == pulsar.NonPersistent {
		// One that was lost with its broker's memory comes back with its old policies.
		return s.Confirm(ctx, name.Path("partitions"), Exists)
	}
	// A new topic has no policy, so only the writes need reading back.
	s.assume(name.Path("partitions"), fmt.Appendf(nil, `{"partitions":%d}`, partitions))
	for _, row := range policy.Topic {
		s.assume(row.ReadPath(name), nil)
	}
	return nil
}

func (s *Session) planPartitions(plan *Plan, name pulsar.Name, found int32, declared *int32) {
	wanted := ptr.Deref(declared, found)
	switch {
	case wanted == found:
	case found == 0:
		plan.Problems = append(plan.Problems, reason.New(v1alpha1.ReasonPartitionMismatch,
			"partitions: the topic is not partitioned, and Pulsar cannot make it so; remove the field or set it to 0"))
	case wanted < found:
		plan.Problems = append(plan.Problems, reason.New(v1alpha1.ReasonPartitionMismatch,
			"partitions: the topic has %d, and Pulsar cannot make them %d; remove the field or set it to %[1]d", found, wanted))
	default:
		path := name.Path("partitions")
		plan.Changes = append(plan.Changes, Change{
			Field: "partitions", Found: fmt.Sprint(found), Wanted: fmt.Sprint(wanted),
			Apply: func(ctx context.Context) error {
				if err := pulsar.Send(ctx, s.Client, http.MethodPost, path, wanted); err != nil {
					return err
				}
				return s.Confirm(ctx, path, func(body []byte) bool {
					var now topicMetadata
					return json.Unmarshal(body, &now) == nil && now.Partitions >= wanted
				})
			},
		})
	}
}

// planIdleProtection keeps the broker from deleting a declared topic, with its policies and schema,
// when nobody has said whether it may.
func (c *comparison) planIdleProtection(ctx context.Context, plan *Plan, seen *v1alpha1.TopicObservation) error {
	row := policy.Topic.Row(policy.InactiveRow)
	if c.spec.InactiveTopicPolicies != nil || !c.Protect && !c.Observer {
		return nil
	}
	own, err := c.session.policy(ctx, row, c.target, "")
	if err == nil && own != "" {
		if seen.IdleProtection = !policy.DeletesIdle(own); seen.IdleProtection {
			row.Show(own, policy.OfTopic(&seen.TopicPolicies))
		}
		return nil
	}
	var inherited policy.Value
	if err == nil && c.Protect {
		inherited, err = c.session.policy(ctx, row, c.target, applied)
	}
	if err != nil && !c.session.unavailable(row, err) && !errors.Is(err, errDormant) {
		return fmt.Errorf("%s: %w", row.Name, c.session.explain(row, c.target, err))
	}
	if policy.DeletesIdle(inherited) {
		plan.Changes = slices.Insert(plan.Changes, 0, c.change(policy.Change{Row: row, Wanted: policy.KeepIdle}))
	}
	return nil
}

func (s *Session) effective(ctx context.Context, topic pulsar.Name) (map[string]v1alpha1.EffectivePolicy, error) {
	rows := slices.DeleteFunc(slices.Clone(policy.Topic), func(r *policy.Row) bool { return r.Name == policy.PropertiesRow })
	own, err := s.policies(ctx, rows, topic, "")
	if err != nil {
		return nil, err
	}
	inherited, err := s.policies(ctx, policy.Inherited(), topic.InNamespace(), "")
	if err != nil {
		return nil, err
	}
	inForce, err := s.policies(ctx, slices.DeleteFunc(rows, func(r *policy.Row) bool { return r.Unapplied }), topic, applied)
	if err != nil {
		return nil, err
	}
	return policy.Effective(own, inherited, inForce), nil
}
