package topic

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

const adviceDiscard = "Set deletionGuard: Clients to discard the messages"

// A ledger is what one partition stores.
type ledger struct {
	// Entries includes those that are acknowledged and only wait to be trimmed.
	Entries   int64                   `json:"numberOfEntries"`
	Compacted struct{ Entries int64 } `json:"compactedLedger"`
}

// checkMessages waits while a persistent topic holds a message that the broker would keep.
func checkMessages(ctx context.Context, c pulsar.Direct, topic pulsar.Name, partitions []pulsar.PartitionStats) error {
	var subscriptions, clusters []string
	var compacting bool
	for _, p := range partitions {
		for name, s := range p.Subscriptions {
			switch {
			case s.Backlog <= 0 || !s.Durable:
			case name == pulsar.Compactor:
				compacting = true
			default:
				subscriptions = append(subscriptions, name)
			}
		}
		for cluster, replicator := range p.Replication {
			if replicator.Backlog > 0 {
				clusters = append(clusters, cluster)
			}
		}
	}
	if subscriptions != nil {
		return converge.Blocked(fmt.Errorf("there is backlog on subscription %s", converge.Some(subscriptions)), converge.AdviceDrain)
	}
	if clusters != nil {
		return converge.Blocked(fmt.Errorf("there is backlog not yet replicated to %s", converge.Some(clusters)),
			"Let replication catch up, or take the cluster out of replicationClusters, with allowClusterRemoval: true, to discard it")
	}

	ledgers := make([]ledger, len(partitions))
	err := pulsar.Each(ctx, len(partitions), func(ctx context.Context, i int) (err error) {
		ledgers[i], err = pulsar.Require[ledger](ctx, c, partitions[i].Name.Path("internalStats"))
		return err
	})
	switch {
	case err != nil:
		return converge.BlockedUnchecked(err)
	case compacting || slices.ContainsFunc(ledgers, func(l ledger) bool { return l.Compacted.Entries > 0 }):
		return converge.Blocked(errors.New("the topic holds compacted data"), adviceDiscard)
	case !slices.ContainsFunc(ledgers, func(l ledger) bool { return l.Entries > 0 }):
		return nil
	}

	kept, err := retentionInForce(ctx, c, topic)
	if err != nil {
		return converge.Blocked(fmt.Errorf("messages are stored and the retention in force cannot be read: %w", err), adviceDiscard)
	}
	if kept != (retention{}) {
		return converge.Blocked(errors.New("messages are stored under the retention in force"),
			"Wait for them to expire, or set deletionGuard: Clients to discard them")
	}
	return nil
}

type retention struct {
	Minutes int64 `json:"retentionTimeInMinutes"`
	MiB     int64 `json:"retentionSizeInMB"`
}

// retentionInForce asks each level in turn. applied=true alone would miss a geo-replicated topic policy.
func retentionInForce(ctx context.Context, c pulsar.Direct, topic pulsar.Name) (retention, error) {
	own := topic.Path("retention")
	for _, path := range []string{own, own + "?isGlobal=true", own + "?applied=true", topic.InNamespace().Path("retention")} {
		set, err := pulsar.Get[*retention](ctx, c, path)
		switch {
		case pulsar.Status(err) == http.StatusMethodNotAllowed: // Topic policies are off.
		case err != nil:
			return retention{}, err
		case set != nil:
			return *set, nil
		}
	}
	// Only a superuser may read this.
	broker, err := pulsar.Require[struct {
		Minutes int64 `json:"defaultRetentionTimeInMinutes,string"`
		MiB     int64 `json:"defaultRetentionSizeInMB,string"`
	}](ctx, c, pulsar.Path("brokers", "configuration", "runtime"))
	return retention(broker), err
}
