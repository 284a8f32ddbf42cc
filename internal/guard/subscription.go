package guard

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

// DeleteSubscription deletes a subscription from all partitions of its topic, once the guard lets it.
func DeleteSubscription(ctx context.Context, c *pulsar.Client, subscription pulsar.Name, g v1alpha1.DeletionGuard) error {
	topic, name := subscription.Parent(), subscription.Local
	count, err := c.PartitionCount(ctx, topic)
	if err != nil {
		return pulsar.IgnoreNotFound(err)
	}
	forced := g == v1alpha1.GuardNone
	if !forced {
		partitions, err := c.Stats(ctx, topic, count)
		switch {
		case err != nil:
			return unreadable(err)
		case g != v1alpha1.GuardClients && slices.ContainsFunc(partitions, func(p pulsar.PartitionStats) bool { return p.Subscriptions[name].Backlog > 0 }):
			return Blocked(errors.New("the subscription has backlog"), drain)
		case slices.ContainsFunc(partitions, func(p pulsar.PartitionStats) bool { return len(p.Subscriptions[name].Consumers) > 0 }):
			return Blocked(errors.New("a consumer is connected"), disconnect)
		}
	}
	// One call for the whole topic answers 404 if any partition lacks the subscription, whatever became of the others.
	return refused(pulsar.Each(ctx, max(count, 1), func(ctx context.Context, i int) error {
		partition := topic
		if count > 0 {
			partition = topic.Partition(i)
		}
		return c.Delete(ctx, partition.SubscriptionPath(name)+"?force="+strconv.FormatBool(forced))
	}), disconnect)
}
