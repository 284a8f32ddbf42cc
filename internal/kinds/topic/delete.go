package topic

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// Delete deletes the topic with all its partitions, once the guard lets it. It takes the namespace's lock,
// since the broker also drops the topic's grants from the namespace's document.
func (t *topic) Delete(ctx context.Context, w *converge.Writer) error {
	if err := t.checkNotMigrated(ctx); err != nil {
		return err
	}
	c, topic, g := w.Client, t.Name, t.spec.DeletionGuard
	count, err := c.PartitionCount(ctx, topic)
	if err != nil {
		return pulsar.IgnoreNotFound(err)
	}
	path := topic.Path()
	if count > 0 {
		path = topic.Path("partitions")
	}
	if g == v1alpha1.GuardNone {
		return w.Locked(ctx, topic, func() error { return c.Delete(ctx, path+"?force=true") })
	}

	partitions, err := checkTopic(ctx, c.Direct, topic, count, g)
	if err != nil {
		return err
	}
	checked := time.Now()
	return w.Locked(ctx, topic, func() error {
		if time.Since(checked) > staleAfter {
			if partitions, err = checkTopic(ctx, c.Direct, topic, count, g); err != nil {
				return err
			}
		}
		err := c.Delete(ctx, path)
		// A call that timed out may still be deleting, and would leave restored partitions with no topic.
		timedOut := errors.Is(err, context.DeadlineExceeded) || pulsar.Status(err) == http.StatusGatewayTimeout
		if err != nil && !timedOut && count > 0 && topic.Domain == pulsar.Persistent {
			return errors.Join(refusedTopic(err), restore(ctx, c, topic, partitions))
		}
		return refusedTopic(err)
	})
}

// staleAfter is how long a delete may wait for its lock before the topic is checked again.
const staleAfter = 50 * time.Millisecond

// checkTopic returns the partitions that exist, if all may go. The broker deletes them one by one, and stops for none.
func checkTopic(ctx context.Context, c pulsar.Direct, topic pulsar.Name, count int, g v1alpha1.DeletionGuard) ([]pulsar.PartitionStats, error) {
	partitions, err := c.Stats(ctx, topic, count)
	if err != nil {
		return nil, converge.BlockedUnchecked(err)
	}
	partitions = slices.DeleteFunc(partitions, func(p pulsar.PartitionStats) bool { return p.Missing })
	if g != v1alpha1.GuardClients && topic.Domain == pulsar.Persistent {
		if err := checkMessages(ctx, c, topic, partitions); err != nil {
			return nil, err
		}
	}
	return partitions, checkUnused(partitions)
}

func refusedTopic(err error) error {
	return converge.BlockedIfRefused(err, "Stop its clients, its shadow topics and replication from other clusters, or set deletionGuard: None to force it")
}

// checkUnused waits for what would make the broker refuse.
func checkUnused(partitions []pulsar.PartitionStats) error {
	var producers bool
	var consumed, clusters []string
	for _, p := range partitions {
		producers = producers || len(p.Publishers) > 0
		for name, s := range p.Subscriptions {
			if len(s.Consumers) > 0 {
				consumed = append(consumed, subscriber(name, s))
			}
		}
		for cluster := range p.Replication {
			clusters = append(clusters, cluster)
		}
	}
	switch {
	case clusters != nil:
		return converge.Blocked(fmt.Errorf("the topic is replicated to %s", converge.Some(clusters)), converge.AdviceUnreplicate)
	case producers:
		return converge.Blocked(errors.New("a producer is connected"), converge.AdviceDisconnect)
	case consumed != nil:
		return converge.Blocked(fmt.Errorf("a consumer is connected (%s)", converge.Some(consumed)), converge.AdviceDisconnect)
	}
	return nil
}

// subscriber names a subscription, unless it is a reader's, whose name is new at each connection.
func subscriber(name string, s pulsar.SubscriptionStats) string {
	if s.Durable {
		return "subscription " + name
	}
	return "a non-durable subscription"
}

// restore brings back the idle partitions that a failed delete has already removed. Their
// subscriptions come back too, or what is published there next would be kept for nobody.
func restore(ctx context.Context, c *pulsar.Client, topic pulsar.Name, before []pulsar.PartitionStats) error {
	// Only its reply may have been lost.
	_, err := c.PartitionCount(ctx, topic)
	if err == nil {
		_, err = c.Do(ctx, pulsar.Call{Method: http.MethodPost, Path: topic.Path("createMissedPartitions")})
	}
	if err == nil {
		err = pulsar.Each(ctx, len(before), func(ctx context.Context, i int) error {
			for name, s := range before[i].Subscriptions {
				if !s.Durable || name == pulsar.Compactor {
					continue
				}
				start := pulsar.NewSubscription{Earliest: true, Replicated: s.Replicated, Properties: s.Properties}
				if err := c.Subscribe(ctx, before[i].Name, name, start); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if pulsar.IgnoreNotFound(err) != nil {
		return fmt.Errorf("cannot restore any idle partitions that the broker removed: %w", err)
	}
	return nil
}
