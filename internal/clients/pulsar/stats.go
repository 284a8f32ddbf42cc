package pulsar

import (
	"context"
	"net/http"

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

// PartitionCount returns 0 for a non-partitioned topic. It never creates or loads the topic.
func (c Direct) PartitionCount(ctx context.Context, topic Name) (int, error) {
	metadata, err := Require[struct{ Partitions int }](ctx, c, topic.Path("partitions"))
	return metadata.Partitions, err
}

// Stats returns an entry for every one of a topic's partitions, or one for the topic if it has none.
func (c Direct) Stats(ctx context.Context, topic Name, partitions int) ([]PartitionStats, error) {
	if partitions == 0 {
		stats, err := c.partitionStats(ctx, topic)
		return []PartitionStats{stats}, err
	}
	summary, err := Get[struct{ Partitions map[string]PartitionStats }](ctx, c, topic.Path("partitioned-stats")+statsQuery+"&perPartition=true")
	if IgnoreNotFound(err) != nil {
		return nil, err
	}
	all := make([]PartitionStats, partitions)
	return all, Each(ctx, partitions, func(ctx context.Context, i int) (err error) {
		name, listed := topic.Partition(i), false
		if all[i], listed = summary.Partitions[name.String()]; listed {
			all[i].Name = name
			return nil
		}
		// The summary silently leaves out a partition that it could not read, as it does a missing one.
		all[i], err = c.partitionStats(ctx, name)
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

// Each calls f for 0 to n-1, a few at a time, and returns the first error.
func Each(ctx context.Context, n int, f func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for i := range n {
		group.Go(func() error { return f(ctx, i) })
	}
	return group.Wait()
}
