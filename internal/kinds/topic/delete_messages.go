package topic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/converge/loss"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

const adviceDiscard = "Set deletionGuard: Clients to discard the messages"

// contents are the messages and clients of a topic's partitions.
type contents struct {
	partitions []pulsar.PartitionStats
	// stores is true if a partition has entries, and compacted if one has compacted data.
	stores, compacted bool
	// fed has the shadows that the broker replicates to. It goes on with the last one of a list until the topic is unloaded.
	fed      sets.Set[string]
	fedBytes int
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

// maxFed bounds the bytes that are kept of the cursors of all partitions.
const maxFed = 32 << 20

// add counts in one partition.
func (c *contents) add(l ledger) error {
	c.stores, c.compacted = c.stores || l.Entries > 0, c.compacted || l.Compacted.Entries > 0
	for cursor := range l.Cursors {
		if escaped, ok := strings.CutPrefix(cursor, pulsar.ShadowPrefix); ok {
			if c.fedBytes += len(cursor) + 64; c.fedBytes > maxFed {
				return fmt.Errorf("the broker's list of shadows is too large: the limit is %d MiB", maxFed>>20)
			}
			name, _ := url.QueryUnescape(escaped) // The broker has escaped it.
			c.fed.Insert(fullSource(name))
		}
	}
	return nil
}

// An obstacle is a cause for a deletion to wait, with advice on how to remove it.
type obstacle struct {
	cause  error
	advice string
}

// readContents reads the backlog last. Unless messages matter, it does without what cannot be read of the ledgers.
func readContents(ctx context.Context, c pulsar.Direct, topic pulsar.Name, count int, messagesMatter bool) (found contents, err error) {
	var unread error
	found.fed = sets.Set[string]{}
	if topic.Domain == pulsar.Persistent {
		var mu sync.Mutex
		unread = pulsar.Each(ctx, max(count, 1), func(ctx context.Context, i int) error {
			l, err := pulsar.Require[ledger](ctx, c, topic.PartitionOf(count, i).Path("internalStats"))
			mu.Lock()
			defer mu.Unlock()
			return cmp.Or(pulsar.IgnoreNotFound(err), found.add(l))
		})
	}
	if messagesMatter && found.stores {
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
	if c.compacted || slices.ContainsFunc(c.partitions, func(p pulsar.PartitionStats) bool { return p.Subscriptions[pulsar.Compactor].Backlog > 0 }) {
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
