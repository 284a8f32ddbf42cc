package pulsar

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// PartitionStats is the state of one partition, or of a non-partitioned topic.
type PartitionStats struct {
	Name Name `json:"-"`
	// Missing is true for a partition that was never made, or that the broker collected while idle.
	Missing bool `json:"-"`

	Publishers    []Publisher                  `json:"publishers"`
	Subscriptions map[string]SubscriptionStats `json:"subscriptions"`
	// Replication has an entry for each other cluster.
	Replication map[string]struct {
		Backlog int64 `json:"replicationBacklog"`
	} `json:"replication"`
}

// A Publisher is a connected producer.
type Publisher struct {
	Name string `json:"producerName"`
}

// PartitionOf returns the name of one of a topic's count partitions, or of the topic if it has none.
func (n Name) PartitionOf(count, i int) Name {
	if count == 0 {
		return n
	}
	return n.Partition(i)
}

// SubscriptionStats is the state of a subscription on one partition.
type SubscriptionStats struct {
	Backlog    int64             `json:"msgBacklog"`
	Consumers  []struct{}        `json:"consumers"`
	Replicated bool              `json:"replicated"`
	Durable    bool              `json:"durable"`
	Properties map[string]string `json:"subscriptionProperties"`
}

// Without getPreciseBacklog, a backlog is the difference of two counters, which can be wrong either way.
const statsQuery = "?getPreciseBacklog=true&subscriptionBacklogSize=false"

// MaxPartitions is the most that a Topic can declare. Memory and calls grow with the count, so no more is believed.
const MaxPartitions = 100_000

// PartitionCount returns 0 for a non-partitioned topic. It never creates or loads the topic.
func (c Direct) PartitionCount(ctx context.Context, topic Name) (int, error) {
	return ReadPartitions(ctx, c, topic)
}

// ReadPartitions is PartitionCount for any Reader.
func ReadPartitions(ctx context.Context, r Reader, topic Name) (int, error) {
	metadata, err := Require[struct{ Partitions int }](ctx, r, topic.Path("partitions"))
	if count := metadata.Partitions; count < 0 || count > MaxPartitions {
		return 0, &Error{Status: http.StatusOK, Reason: fmt.Sprintf("the broker counts %d partitions of %s, and the provider handles 0 to %d", count, topic, MaxPartitions)}
	}
	return metadata.Partitions, err
}

// maxStats bounds what is kept of the stats of partitions that are read one by one.
const maxStats = 64 << 20

// Stats returns an entry for every one of a topic's partitions, or one for the topic if it has none.
func (c Direct) Stats(ctx context.Context, topic Name, partitions int) ([]PartitionStats, error) {
	if partitions == 0 {
		stats, err := c.partitionStats(ctx, topic)
		return []PartitionStats{stats}, err
	}
	summary, err := Get[struct{ Partitions map[string]PartitionStats }](ctx, c, topic.Path("partitioned-stats")+statsQuery+"&perPartition=true")
	if IgnoreNotFound(err) != nil && !errors.Is(err, ErrTooLarge) {
		return nil, err
	}
	all := make([]PartitionStats, partitions)
	var size atomic.Int64
	return all, Each(ctx, partitions, func(ctx context.Context, i int) (err error) {
		name, listed := topic.Partition(i), false
		if all[i], listed = summary.Partitions[name.String()]; listed {
			all[i].Name = name
			return nil
		}
		// The summary silently leaves out a partition that it could not read, as it does a missing one.
		all[i], err = c.partitionStats(ctx, name)
		if kept, _ := json.Marshal(all[i]); size.Add(int64(len(kept))) > maxStats {
			return &Error{Status: http.StatusOK, Reason: fmt.Sprintf("the stats of %s are too large: the limit is %d MiB", topic, maxStats>>20)}
		}
		return err
	})
}

func (c Direct) partitionStats(ctx context.Context, name Name) (PartitionStats, error) {
	stats, err := Require[PartitionStats](ctx, c, name.Path("stats")+statsQuery)
	stats.Name, stats.Missing = name, IsNotFound(err)
	return stats, IgnoreNotFound(err)
}

// Require is Get for a path that always has a value, so that an empty reply is not taken for "nothing there".
func Require[T any](ctx context.Context, r Reader, path string) (value T, err error) {
	found, err := Get[*T](ctx, r, path)
	if err != nil {
		return value, err
	}
	if found == nil {
		return value, &Error{Status: http.StatusOK, Reason: "the reply to " + path + " is empty"}
	}
	return *found, nil
}

// Each calls f for 0 to n-1, a few at a time. It stops at the first error, and returns it.
func Each(ctx context.Context, n int, f func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	var failed atomic.Bool
	for i := 0; i < n && !failed.Load(); i++ {
		group.Go(func() error {
			err := f(ctx, i)
			failed.CompareAndSwap(false, err != nil)
			return err
		})
	}
	return group.Wait()
}
