package subscription

import (
	"context"
	"errors"
	"strconv"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

var errConsumer = errors.New("a consumer is connected")

// Delete deletes the subscription from all partitions and segments of its topic, once the guard lets it.
func (s *subscription) Delete(ctx context.Context, w *converge.Writer) error {
	migrated, err := s.MigratedNow(ctx)
	if err != nil {
		return err
	}
	topic := s.Name.Parent()
	count, err := w.PartitionCount(ctx, topic)
	if err != nil && (!migrated || !pulsar.IsNotFound(err)) {
		return pulsar.IgnoreNotFound(err)
	}
	forced := s.spec.DeletionGuard == v1alpha1.GuardNone
	if !forced {
		if err := s.check(ctx, count, migrated); err != nil {
			return err
		}
	}
	// One call for the whole topic answers 404 if any partition lacks the subscription, whatever became of the others.
	err = pulsar.Each(ctx, max(count, 1), func(ctx context.Context, i int) error {
		partition := topic
		if count > 0 {
			partition = topic.Partition(i)
		}
		return w.Delete(ctx, partition.SubscriptionPath(s.Name.Local)+"?force="+strconv.FormatBool(forced))
	})
	if err == nil && migrated && s.unreachable() == nil {
		err = s.deleteMigrated(ctx, w)
	}
	return converge.BlockedIfRefused(err, converge.AdviceDisconnect)
}

// check waits for the backlog and the consumers that the guard protects.
func (s *subscription) check(ctx context.Context, count int, migrated bool) error {
	partitions, err := s.Direct.Stats(ctx, s.Name.Parent(), count)
	if err != nil {
		return converge.BlockedUnchecked(err)
	}
	var backlog, consumers bool
	note := func(stats pulsar.SubscriptionStats) {
		backlog, consumers = backlog || stats.Backlog > 0, consumers || len(stats.Consumers) > 0
	}
	for _, p := range partitions {
		note(p.Subscriptions[s.Name.Local])
	}
	if migrated {
		if err := s.unreachable(); err != nil {
			return converge.BlockedUnchecked(err)
		}
		found, err := s.Direct.ScalableSubscription(ctx, s.Name.Namesake(), s.Name.Local)
		if err != nil {
			return converge.BlockedUnchecked(err)
		}
		if found != nil {
			note(found.SubscriptionStats)
		}
	}
	switch {
	case backlog && s.spec.DeletionGuard != v1alpha1.GuardClients:
		return converge.Blocked(errors.New("the subscription has backlog"), converge.AdviceDrain)
	case consumers:
		return converge.Blocked(errConsumer, converge.AdviceDisconnect)
	}
	return nil
}
