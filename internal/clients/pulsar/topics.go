package pulsar

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Topics returns the full names of a namespace's topics, of all four kinds, without system topics.
// A partition is among them only if its topic is not.
func (c Direct) Topics(ctx context.Context, namespace Name) ([]string, error) {
	return c.topics(ctx, namespace, IsSystemTopic)
}

var housekeeping = regexp.MustCompile(`^(__change_events|__transaction_buffer_snapshot(_indexes|_segments)?)(-partition-\d+)?$`)

// Occupants is Topics with every topic but those in which the broker keeps notes on the others.
// Beside an error, it returns those that it has found so far.
func (c Direct) Occupants(ctx context.Context, namespace Name) ([]string, error) {
	return c.topics(ctx, namespace, housekeeping.MatchString)
}

func (c Direct) topics(ctx context.Context, namespace Name, skip func(short string) bool) ([]string, error) {
	listed := map[string]bool{}
	for _, domain := range []string{Persistent, NonPersistent} {
		base := Path(domain, namespace.Tenant, namespace.Namespace)
		for _, path := range []string{base + "/partitioned", base} {
			names, err := Require[[]string](ctx, c, path)
			if err != nil {
				return slices.Sorted(maps.Keys(listed)), err
			}
			for _, name := range names {
				if topic, _, _ := CutPartition(name); !listed[topic] && !skip(name[strings.LastIndex(name, "/")+1:]) {
					listed[name] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(listed)), nil
}

// ShadowSource is the property that makes a topic serve another's messages. The shadow has no storage of its own:
// it lists its source's ledgers, and the broker deletes them whenever it trims or deletes the shadow.
const ShadowSource = "PULSAR.SHADOW_SOURCE"
