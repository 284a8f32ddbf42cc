package converge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// A Restorer puts a topic's partitions, subscriptions and grants back, from a record that outlasts a crash.
type Restorer struct {
	Topic      pulsar.Name
	Partitions int
	// Record points to the resource's status.restore.
	Record **v1alpha1.Restore

	checkpoint func(context.Context) error
}

// Restorer returns the Restorer of a topic with so many partitions.
func (s *Subject) Restorer(topic pulsar.Name, partitions int, record **v1alpha1.Restore) Restorer {
	return Restorer{topic, partitions, record, s.Checkpoint}
}

const (
	// maxRecord leaves most of an object's size limit to its spec and the rest of its status.
	maxRecord = 128 << 10
	// lateDelete is how long after it was sent a delete may still take effect. It is twice a call's deadline.
	lateDelete = time.Minute
)

var errTooLarge = errors.New("the topic has too many subscriptions and grants to save them in the resource's status")

// SavedSubscriptions returns the durable subscriptions of a topic's partitions, in order. Pulsar makes its compactor's itself.
func SavedSubscriptions(partitions []pulsar.PartitionStats) (all []v1alpha1.SavedSubscription) {
	byName, existing := map[string]v1alpha1.SavedSubscription{}, 0
	for i, p := range partitions {
		if !p.Missing {
			existing++
		}
		for name, s := range p.Subscriptions {
			if s.Durable && name != pulsar.Compactor {
				byName[name] = v1alpha1.SavedSubscription{Name: name, Replicated: s.Replicated, Properties: s.Properties, Partitions: append(byName[name].Partitions, i)}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		s := byName[name]
		if len(s.Partitions) == existing {
			s.Partitions = nil
		}
		all = append(all, s)
	}
	return all
}

// Save stores a record in the API server, unless it is empty or there already.
func (r Restorer) Save(ctx context.Context, record v1alpha1.Restore) error {
	fits := func() bool { text, _ := json.Marshal(record); return len(text) <= maxRecord }
	if !fits() {
		// The names alone are enough to keep messages.
		for i := range record.Subscriptions {
			record.Subscriptions[i].Properties, record.Subscriptions[i].Positions = nil, nil
		}
	}
	if !fits() {
		return Blocked(errTooLarge, "Delete some of them, or set deletionGuard: None")
	}
	if record.Subscriptions == nil && record.Grants == nil {
		return nil
	}
	if last := *r.Record; last != nil && last.Until != nil && time.Until(last.Until.Time) > lateDelete*3/4 {
		if record.Until = last.Until; equality.Semantic.DeepEqual(last, &record) {
			return nil
		}
	}
	record.Until = &metav1.Time{Time: time.Now().Add(lateDelete)}
	*r.Record = &record
	return r.checkpoint(ctx)
}

// Restore puts back what the record has and the broker lacks, and removes the record once no delete can still
// be under way. The caller holds the namespace's lock.
func (r Restorer) Restore(ctx context.Context, w *Writer) error {
	record := *r.Record
	if record == nil {
		return nil
	}
	lingering := record.Until != nil && time.Now().Before(record.Until.Time)
	metadata, err := pulsar.Require[struct{ Deleted bool }](ctx, w, r.Topic.Path("partitions"))
	switch {
	case pulsar.IsNotFound(err):
		*r.Record = nil
		return nil
	case err == nil && metadata.Deleted && lingering:
		return reason.New(v1alpha1.ReasonBrokerError, "the broker is still busy with a delete of %s", r.Topic)
	case err == nil:
		// Grants come last, since a partition's need it to exist. They do not wait for what else fails.
		err = errors.Join(r.restorePartitions(ctx, w, record.Subscriptions), r.restoreGrants(ctx, w, record.Grants))
	}
	if err != nil {
		return fmt.Errorf("cannot restore partitions, subscriptions and grants yet: %w", err)
	}
	if !lingering {
		*r.Record = nil
	}
	return nil
}

// Undo is Restore for a caller that has no lock, and has not counted the topic's partitions.
func (s *Subject) Undo(ctx context.Context, w *Writer, topic pulsar.Name, record **v1alpha1.Restore) error {
	count, err := w.PartitionCount(ctx, topic)
	if err != nil {
		return pulsar.IgnoreNotFound(err)
	}
	return w.Locked(ctx, topic, func() error { return s.Restorer(topic, count, record).Restore(ctx, w) })
}

func (r Restorer) restorePartitions(ctx context.Context, w *Writer, saved []v1alpha1.SavedSubscription) error {
	if r.Topic.Domain != pulsar.Persistent {
		return nil
	}
	partitions, err := w.Stats(ctx, r.Topic, r.Partitions)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(partitions, func(p pulsar.PartitionStats) bool { return p.Missing }) {
		if _, err := w.Do(ctx, pulsar.Call{Method: http.MethodPost, Path: r.Topic.Path("createMissedPartitions")}); err != nil {
			return err
		}
		// A delete that was still under way would leave these partitions with no topic, and they would hold their namespace.
		if _, err := w.PartitionCount(ctx, r.Topic); pulsar.IsNotFound(err) {
			return pulsar.Each(ctx, r.Partitions, func(ctx context.Context, i int) error { return w.Delete(ctx, r.Topic.Partition(i).Path()) })
		}
	}
	return pulsar.Each(ctx, len(partitions), func(ctx context.Context, i int) error {
		for _, s := range saved {
			_, listed := slices.BinarySearch(s.Partitions, i)
			if now := partitions[i].Subscriptions[s.Name]; now.Durable && (now.Replicated || !s.Replicated) || s.Partitions != nil && !listed {
				continue
			}
			start := pulsar.NewSubscription{Earliest: true, Replicated: s.Replicated, Properties: s.Properties}
			if i < len(s.Positions) {
				start.After = s.Positions[i]
			}
			if err := w.Subscribe(ctx, partitions[i].Name, s.Name, start); err != nil {
				return err
			}
		}
		return nil
	})
}

func (r Restorer) restoreGrants(ctx context.Context, w *Writer, saved []v1alpha1.SavedGrant) error {
	if len(saved) == 0 {
		return nil
	}
	now, err := w.Document(ctx, r.Topic)
	for _, grant := range saved {
		topic := r.Topic
		if topic.Topic = grant.Topic; err == nil && len(now.Auth.Topics[topic.String()][grant.Role]) == 0 {
			err = pulsar.Send(ctx, w.Client, http.MethodPost, topic.Path("permissions", grant.Role), grant.Actions)
		}
	}
	return err
}
