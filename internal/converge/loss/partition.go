package loss

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// A partition is one of a topic's, or a topic that has none, as far as it has been read.
type partition struct {
	reader pulsar.Reader
	name   pulsar.Name
	topic  *wholeTopic
	cut    policy.Cut
	// oldest is the time before which the cut's Age spares no message.
	oldest time.Time

	metadata metadata
	ledgers  ledgers
	stats    stats
}

type stats struct {
	// Received counts the messages since the partition was loaded.
	Received      int64      `json:"msgInCounter"`
	Publishers    []struct{} `json:"publishers"`
	Subscriptions map[string]struct {
		pulsar.SubscriptionStats

		// Oldest is when the first message of the backlog was published, in Unix milliseconds.
		Oldest int64 `json:"earliestMsgPublishTimeInBacklog"`
	} `json:"subscriptions"`
	Replication map[string]struct {
		Backlog int64 `json:"replicationBacklog"`
	} `json:"replication"`
}

// spared reports whether the metadata alone shows that nothing is lost, so that the partition need not be loaded.
func (p *partition) spared() bool {
	switch p.cut.Of {
	case policy.Unacknowledged, policy.Backlog, policy.Unattended:
		return len(p.metadata.Cursors) == 0
	case policy.Unsubscribed:
		return slices.ContainsFunc(slices.Collect(maps.Keys(p.metadata.Cursors)), func(cursor string) bool { return !strings.HasPrefix(cursor, "pulsar.") })
	case policy.Stored:
		return p.cut.Age > 0 && p.cut.Bytes == 0 && p.metadata.createdAfter(p.oldest)
	}
	return false
}

// measure returns what the partition would lose, once its ledgers are read.
func (p *partition) measure(ctx context.Context) (loss Loss, err error) {
	held := max(p.ledgers.Entries, p.ledgers.Compacted.Entries)
	if p.cut.Of == policy.Copies {
		// Another cluster may still hold what this one has trimmed.
		held = max(held, p.ledgers.everHeld())
	}
	if held <= 0 {
		return loss, nil
	}
	query := fmt.Sprintf("?getPreciseBacklog=true&subscriptionBacklogSize=false&getEarliestTimeInBacklog=%t", p.cut.Age > 0 && p.cut.Of != policy.Stored)
	if p.stats, err = pulsar.Require[stats](ctx, p.reader, p.name.Path("stats")+query); err != nil {
		return loss, err
	}

	switch p.cut.Of {
	case policy.Stored:
		loss.Entries, err = p.outside(ctx)
	case policy.Unsubscribed, policy.CaughtUp:
		// With no retention time, the broker keeps an idle topic, unless all that it holds is compacted.
		if p.idle() && (p.ledgers.Entries == 0 || p.topic.retention().Minutes >= 0) {
			loss.Entries = held
		}
	case policy.Copies:
		loss = p.copies(held)
	default:
		loss, err = p.backlog(ctx)
	}
	// The counters give the size of a batch only if they have seen all that is stored.
	if added := p.ledgers.Added; added >= held && p.stats.Received >= added {
		loss.Messages = int64(float64(loss.Entries) * float64(p.stats.Received) / float64(added))
	}
	return loss, err
}

// outside counts the entries, from the oldest on, that the cut's age and size do not spare.
func (p *partition) outside(ctx context.Context) (entries int64, err error) {
	if p.cut.Age == 0 && p.cut.Bytes == 0 {
		return p.ledgers.Entries, nil
	}
	if p.cut.Age > 0 && p.ledgers.Entries > 0 {
		entries, err = p.olderThan(ctx, p.oldest)
	}
	if p.cut.Bytes > 0 {
		entries = max(entries, p.ledgers.beyond(p.cut.Bytes))
	}
	return entries, err
}

// A cursor is that of a subscription or a replicator.
type cursor struct {
	name string
	// done counts the stored entries before the first that it has not acknowledged.
	done, backlog int64
}

// exposed returns the cursors whose backlog the cut may reach.
func (p *partition) exposed() (cursors []cursor) {
	closed := p.ledgers.before(p.metadata.closedBefore(p.oldest))
	for encoded, at := range p.ledgers.Cursors {
		name, err := url.QueryUnescape(encoded)
		if err != nil {
			name = encoded
		}
		done := p.ledgers.before(at.Acknowledged.next())
		r := cursor{"subscription " + name, done, p.ledgers.Entries - done}
		s, subscribed := p.stats.Subscriptions[name]
		switch {
		case name == pulsar.Deduplicator, name == pulsar.Compactor && p.cut.Of != policy.Backlog, subscribed && !s.Durable:
			continue
		case p.cut.Of == policy.Unattended && (!subscribed || len(s.Consumers) > 0 || s.Replicated):
			continue
		case p.cut.Age > 0 && s.Oldest >= p.oldest.UnixMilli() && closed <= done:
			// This is exact even on a compacted topic, where a search by time skips what compaction has left out.
			continue
		case subscribed:
			r.backlog = min(r.backlog, s.Backlog)
		case strings.HasPrefix(name, pulsar.ReplicatorPrefix):
			r.name = "replication to " + strings.TrimPrefix(name, pulsar.ReplicatorPrefix)
		}
		if r.backlog > 0 {
			cursors = append(cursors, r)
		}
	}
	return cursors
}

func (p *partition) backlog(ctx context.Context) (loss Loss, err error) {
	cursors := p.exposed()
	if len(cursors) == 0 {
		return loss, nil
	}
	outside, err := p.outside(ctx)
	if err != nil {
		return loss, err
	}
	if p.cut.Bytes > 0 && slices.ContainsFunc(cursors, func(r cursor) bool { return r.done < outside }) {
		// Once a quota is exceeded, the broker evicts down to nine tenths of it.
		outside = p.ledgers.beyond(p.cut.Bytes - p.cut.Bytes/10)
	}
	for _, r := range cursors {
		if r.done < outside {
			loss.Entries = max(loss.Entries, min(outside-r.done, r.backlog))
			loss.From = append(loss.From, r.name)
		}
	}
	return loss, nil
}

// idle reports whether the broker would count the partition as inactive now.
func (p *partition) idle() bool {
	for _, s := range p.stats.Subscriptions {
		if s.Durable && (p.cut.Of == policy.Unsubscribed || s.Backlog > 0) {
			return false
		}
	}
	return len(p.stats.Publishers) == 0
}

// copies returns what is still to be replicated to the cut's clusters. With nothing on its way, it takes each
// copy to hold what this one does, since another cluster cannot be read from here.
func (p *partition) copies(held int64) (loss Loss) {
	for _, cluster := range p.cut.Clusters {
		if backlog := p.stats.Replication[cluster].Backlog; backlog > 0 {
			loss.Entries = max(loss.Entries, backlog)
			loss.From = append(loss.From, "replication to "+cluster)
		} else {
			loss.Entries = max(loss.Entries, held)
			loss.From = append(loss.From, "the copy on "+cluster)
		}
	}
	return loss
}
