package topic

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"k8s.io/utils/ptr"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// remembered returns the topic as this resource last saw it on this cluster.
func (t *topic) remembered() v1alpha1.TopicObservation {
	if !t.WasOwner {
		return v1alpha1.TopicObservation{}
	}
	return t.mg.Status.AtProvider
}

// Create creates the topic with no policy. What only a create can set, and the spec leaves open, is as it was before.
func (t *topic) Create(ctx context.Context, w *converge.Writer) (err error) {
	last := t.remembered().Partitions
	wanted, properties := t.initial, map[string]string{}
	if t.source != "" {
		properties[shadowSource] = cmp.Or(t.spec.Properties[shadowSource], t.source)
		if wanted, err = t.readySource(ctx, wanted); err != nil {
			return err
		}
	}
	partitions := ptr.Deref(wanted, 0)
	// The broker takes in the partitions that are left of a topic whose metadata is gone.
	t.TookIn = partitions > 0 && t.Name.Domain == pulsar.Persistent && t.Cache.HasStrayPartitions(ctx, t.Name)
	metadata, _ := json.Marshal(struct { // Numbers and strings always encode.
		Partitions int32             `json:"partitions"`
		Properties map[string]string `json:"properties,omitempty"`
	}{partitions, properties})
	switch {
	case partitions == 0:
		err = pulsar.Send(ctx, w.Client, http.MethodPut, t.Name.Path(), properties)
	case t.source == "":
		err = pulsar.Send(ctx, w.Client, http.MethodPut, t.Name.Path("partitions"), partitions)
	default:
		_, err = w.Do(ctx, pulsar.Call{Method: http.MethodPut, Path: t.Name.Path("partitions"), Body: metadata, ContentType: "application/vnd.partitioned-topic-metadata+json"})
	}
	switch {
	case pulsar.IsNotFound(err):
		return converge.ParentMissing(t.Name.Parent())
	case err != nil:
		return err
	case t.Name.Domain == pulsar.NonPersistent, t.TookIn:
		// Such a topic may come back with its old policies.
		return w.Confirm(ctx, t.Name.Path("partitions"), converge.Exists)
	}
	if last != nil {
		t.Lost = "it is empty: its messages are gone, and so are the subscriptions, grants, schema and policies that nothing declares"
	}
	// A new topic has no policy, so only the writes need reading back.
	t.Cache.Remember(t.Name.Path("partitions"), metadata)
	for _, row := range policy.Topic {
		t.Cache.Remember(row.ReadPath(t.Name), nil)
		t.Cache.Remember(row.ReadPath(t.Name)+converge.Global, nil)
	}
	return nil
}

// readySource loads the source of a new shadow, which then has a ledger to share. It returns the source's
// partitions, since each of the shadow's serves the one with the same number.
func (t *topic) readySource(ctx context.Context, wanted *int32) (*int32, error) {
	source, err := parseSource(t.source)
	var count int
	if err == nil {
		count, err = t.Direct.PartitionCount(ctx, source)
	}
	if err == nil {
		_, err = t.Direct.Stats(ctx, source, count)
	}
	switch partitions := int32(count); {
	case pulsar.IsNotFound(err):
		return nil, converge.ParentMissing(source)
	case err != nil:
		return nil, fmt.Errorf("properties: cannot read the source %s: %w", t.source, err)
	case ptr.Deref(wanted, partitions) != partitions:
		return nil, reason.New(v1alpha1.ReasonPartitionMismatch, "partitions: a shadow needs the %d of its source %s; remove the field or set it to %[1]d", count, source)
	default:
		return &partitions, nil
	}
}
