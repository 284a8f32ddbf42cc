package topic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/converge/loss"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

const adviceDiscard = "Set deletionGuard: Clients to discard the messages"

// contents are the messages and clients of a topic's partitions.
type contents struct {
	partitions []pulsar.PartitionStats
	ledgers    []ledger
	// retained says why stored messages count, even if all are acknowledged.
	retained *obstacle
}

// A ledger is what one partition stores.
type ledger struct {
	// Entries includes those that are acknowledged and only wait to be trimmed.
	Entries   int64                   `json:"numberOfEntries"`
	Compacted struct{ Entries int64 } `json:"compactedLedger"`
	Cursors   map[string]struct{}     `json:"cursors"`
}

// An obstacle is a cause for a deletion to wait, with advice on how to remove it.
type obstacle struct {
	cause  error
	advice string
}

// readContents reads the backlog last. Unless messages matter, it does without what cannot be read of the ledgers.
func readContents(ctx context.Context, c pulsar.Direct, topic pulsar.Name, count int, messagesMatter bool) (found contents, err error) {
	var unread error
	if topic.Domain == pulsar.Persistent {
		found.ledgers = make([]ledger, max(count, 1))
		unread = pulsar.Each(ctx, len(found.ledgers), func(ctx context.Context, i int) (err error) {
			found.ledgers[i], err = pulsar.Require[ledger](ctx, c, topic.PartitionOf(count, i).Path("internalStats"))
			return pulsar.IgnoreNotFound(err)
		})
	}
	if messagesMatter && slices.ContainsFunc(found.ledgers, func(l ledger) bool { return l.Entries > 0 }) {
		if kept, err := loss.RetentionInForce(ctx, c, topic); err != nil {
			found.retained = &obstacle{fmt.Errorf("messages are stored and the retention in force cannot be read: %w", err), adviceDiscard}
		} else if kept != (policy.Retention{}) {
			found.retained = &obstacle{errors.New("messages are stored under the retention in force"), "Wait for them to expire, or set deletionGuard: Clients to discard them"}
		}
	}
	if found.partitions, err = c.Stats(ctx, topic, count); messagesMatter {
		err = cmp.Or(err, unread)
	}
	return found, err
}

// messages finds a message that the broker would keep.
func (c contents) messages() *obstacle {
	var compacted *obstacle
	if slices.ContainsFunc(c.ledgers, func(l ledger) bool { return l.Compacted.Entries > 0 }) ||
		slices.ContainsFunc(c.partitions, func(p pulsar.PartitionStats) bool { return p.Subscriptions[pulsar.Compactor].Backlog > 0 }) {
		compacted = &obstacle{errors.New("the topic holds compacted data"), adviceDiscard}
	}
	return cmp.Or(c.backlog(), compacted, c.retained)
}

func (c contents) backlog() *obstacle {
	var subscriptions, clusters []string
	for _, p := range c.partitions {
		for name, s := range p.Subscriptions {
			if s.Backlog > 0 && s.Durable && name != pulsar.Compactor {
				subscriptions = append(subscriptions, name)
			}
		}
		for cluster, replicator := range p.Replication {
			if replicator.Backlog > 0 {
				clusters = append(clusters, cluster)
			}
		}
	}
	switch {
	case subscriptions != nil:
		return &obstacle{fmt.Errorf("there is backlog on subscription %s", converge.Some(subscriptions)), converge.AdviceDrain}
	case clusters != nil:
		return &obstacle{fmt.Errorf("there is backlog not yet replicated to %s", converge.Some(clusters)),
			"Let replication catch up, or take the cluster out of replicationClusters, with allowClusterRemoval: true, to discard it"}
	}
	return nil
}

// clients finds what would make the broker refuse.
func (c contents) clients() *obstacle {
	var clusters []string
	for _, p := range c.partitions {
		for cluster := range p.Replication {
			clusters = append(clusters, cluster)
		}
	}
	switch {
	case clusters != nil:
		return &obstacle{fmt.Errorf("the topic is replicated to %s", converge.Some(clusters)), converge.AdviceUnreplicate}
	case slices.ContainsFunc(c.partitions, func(p pulsar.PartitionStats) bool { return slices.ContainsFunc(p.Publishers, isClient) }):
		return &obstacle{errors.New("a producer is connected"), converge.AdviceDisconnect}
	}
	return c.consumers()
}

func (c contents) consumers() *obstacle {
	var consumed []string
	for _, p := range c.partitions {
		for name, s := range p.Subscriptions {
			switch {
			case len(s.Consumers) == 0:
			case s.Durable:
				consumed = append(consumed, "subscription "+name)
			default:
				// A reader's subscription has a new name at each connection.
				consumed = append(consumed, "a non-durable subscription")
			}
		}
	}
	if consumed == nil {
		return nil
	}
	return &obstacle{fmt.Errorf("a consumer is connected (%s)", converge.Some(consumed)), converge.AdviceDisconnect}
}
