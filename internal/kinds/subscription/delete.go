package subscription

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// Delete deletes the subscription from all partitions of its topic, once the guard lets it.
func (s *subscription) Delete(ctx context.Context, w *converge.Writer) error {
	topic, name, g := s.Name.Parent(), s.Name.Local, s.spec.DeletionGuard
	count, err := w.PartitionCount(ctx, topic)
	if err != nil {
		return pulsar.IgnoreNotFound(err)
	}
	forced := g == v1alpha1.GuardNone
	if !forced {
		partitions, err := w.Stats(ctx, topic, count)
		switch {
		case err != nil:
			return converge.BlockedUnchecked(err)
		case g != v1alpha1.GuardClients && slices.ContainsFunc(partitions, func(p pulsar.PartitionStats) bool { return p.Subscriptions[name].Backlog > 0 }):
			return converge.Blocked(errors.New("the subscription has backlog"), converge.AdviceDrain)
		case slices.ContainsFunc(partitions, func(p pulsar.PartitionStats) bool { return len(p.Subscriptions[name].Consumers) > 0 }):
			return converge.Blocked(errors.New("a consumer is connected"), converge.AdviceDisconnect)
		}
	}
	// One call for the whole topic answers 404 if any partition lacks the subscription, whatever became of the others.
	return converge.BlockedIfRefused(pulsar.Each(ctx, max(count, 1), func(ctx context.Context, i int) error {
		partition := topic
		if count > 0 {
			partition = topic.Partition(i)
		}
		return w.Delete(ctx, partition.SubscriptionPath(name)+"?force="+strconv.FormatBool(forced))
	}), converge.AdviceDisconnect)
}
