package cache

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

// A listing has a namespace's persistent topics, by their short names.
type listing map[string]listed

type listed struct {
	partitioned bool
	// seen is one more than the highest partition that exists. Idle partitions may have been collected.
	seen int32
	// present counts the partitions that exist.
	present int32
}

func list(ctx context.Context, r pulsar.Reader, namespace pulsar.Name) (listing, error) {
	const withSystem = "?includeSystemTopic=true"
	base := pulsar.Path(pulsar.Persistent, namespace.Tenant, namespace.Namespace)
	partitioned, err := pulsar.Get[[]string](ctx, r, base+"/partitioned"+withSystem)
	if err != nil {
		return nil, err
	}
	all, err := pulsar.Get[[]string](ctx, r, base+withSystem)
	if err != nil {
		return nil, err
	}
	short := func(full string) string { return strings.Clone(full[strings.LastIndex(full, "/")+1:]) }
	topics := make(listing, len(all))
	for _, full := range partitioned {
		topics[short(full)] = listed{partitioned: true}
	}
	for _, full := range all {
		name, index, isPartition := pulsar.CutPartition(short(full))
		if topic, ok := topics[name]; !isPartition {
			topics[name] = topic
		} else if ok {
			topic.seen = max(topic.seen, int32(min(index, pulsar.MaxPartitions))+1)
			topic.present++
			topics[name] = topic
		} else {
			topics[name+strays] = listed{}
		}
	}
	return topics, nil
}

// strays follows the name of a topic that does not exist, and that has partitions all the same. No name has a slash.
const strays = "/strays"

// HasStrayPartitions reports whether this poll's list has partitions of a topic that it does not have.
func (r *Reader) HasStrayPartitions(ctx context.Context, topic pulsar.Name) bool {
	_, found := r.listing(ctx)[topic.Topic+strays]
	return found
}

// LacksPartition reports whether one of a persistent topic's partitions does not exist. It costs no call of its
// own while this poll's list has them all. Unless it is polling, it reads the list again before it says yes.
func (r *Reader) LacksPartition(ctx context.Context, topic pulsar.Name, partitions int32) (bool, error) {
	lacks := func(topics listing) bool {
		return topics[topic.Topic].partitioned && topics[topic.Topic].present < partitions
	}
	if suspected := lacks(r.listing(ctx)); !suspected || r.polling {
		return suspected, nil
	}
	now, err := list(ctx, r.broker, topic)
	return lacks(now), err
}

// size returns about how many bytes of memory the listing takes.
func (l listing) size() (bytes int) {
	for name := range l {
		bytes += len(name) + 64
	}
	return bytes
}

// ChangeLog is the topic in which brokers keep a namespace's topic policies.
const ChangeLog = "__change_events"

// readToken returns a change token: the position of the last entry in a namespace's change log, or "" if it cannot be
// read. It moves whenever a topic policy changes. lastMessageId would not do: after a compaction it can hide a change.
func readToken(ctx context.Context, r pulsar.Reader, namespace pulsar.Name, topics listing) (string, error) {
	type ledger struct {
		Last string `json:"lastConfirmedEntry"`
	}
	entry, ok := topics[ChangeLog]
	if !ok {
		return "", nil
	}
	events := pulsar.Name{Domain: pulsar.Persistent, Tenant: namespace.Tenant, Namespace: namespace.Namespace, Topic: ChangeLog}
	if !entry.partitioned {
		stats, err := pulsar.Get[ledger](ctx, r, events.Path("internalStats"))
		return Digest([]byte(stats.Last)), err
	}
	stats, err := pulsar.Get[struct {
		Partitions map[string]ledger `json:"partitions"`
	}](ctx, r, events.Path("partitioned-internalStats"))
	// The broker leaves out a partition that it could not ask.
	if err != nil || entry.seen == 0 || len(stats.Partitions) < int(entry.seen) {
		return "", err
	}
	return Digest(fmt.Append(nil, stats.Partitions)), nil
}

// Digest returns a short hash of data, or "" if it is empty.
func Digest(data []byte) string {
	if len(data) == 0 {
		return ""
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}
