package guard

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

// DeleteTopic deletes a topic with all its partitions, once the guard lets it. It passes its writes,
// but not its checks, to locked, which runs them under the caller's lock.
func DeleteTopic(ctx context.Context, c *pulsar.Client, topic pulsar.Name, g v1alpha1.DeletionGuard, locked func(write func() error) error) error {
	count, err := c.PartitionCount(ctx, topic)
	if err != nil {
		return pulsar.IgnoreNotFound(err)
	}
	path := topic.Path()
	if count > 0 {
		path = topic.Path("partitions")
	}
	if g == v1alpha1.GuardNone {
		return locked(func() error { return c.Delete(ctx, path+"?force=true") })
	}

	// The broker deletes partitions one by one and stops for none, so all are checked first.
	partitions, err := c.Stats(ctx, topic, count)
	if err != nil {
		return unreadable(err)
	}
	partitions = slices.DeleteFunc(partitions, func(p pulsar.PartitionStats) bool { return p.Missing })
	if g != v1alpha1.GuardClients && topic.Domain == pulsar.Persistent {
		if err := checkMessages(ctx, c, topic, partitions); err != nil {
			return err
		}
	}
	if err := checkUnused(partitions); err != nil {
		return err
	}

	return locked(func() error {
		err := c.Delete(ctx, path)
		if count > 0 && topic.Domain == pulsar.Persistent && pulsar.IsRefusal(err) {
			return errors.Join(refusedTopic(err), restore(ctx, c, topic, partitions))
		}
		return refusedTopic(err)
	})
}

func refusedTopic(err error) error {
	return refused(err, "Stop its clients, its shadow topics and replication from other clusters, or set deletionGuard: None to force it")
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
		return Blocked(fmt.Errorf("the topic is replicated to %s", some(clusters)), unreplicate)
	case producers:
		return Blocked(errors.New("a producer is connected"), disconnect)
	case consumed != nil:
		return Blocked(fmt.Errorf("a consumer is connected (%s)", some(consumed)), disconnect)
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

// restore brings back the idle partitions that a refused delete has already removed. Their
// subscriptions come back too, or what is published there next would be kept for nobody.
func restore(ctx context.Context, c *pulsar.Client, topic pulsar.Name, before []pulsar.PartitionStats) error {
	_, err := c.Do(ctx, pulsar.Call{Method: http.MethodPost, Path: topic.Path("createMissedPartitions")})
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
	if err != nil {
		return fmt.Errorf("cannot restore the idle partitions that the broker removed: %w", err)
	}
	return nil
}
