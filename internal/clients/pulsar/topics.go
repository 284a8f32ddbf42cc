package pulsar

import (
	"context"
	"maps"
	"slices"
	"strings"
)

// Topics returns the full names of a namespace's topics, of all four kinds, without system topics.
// A partition is among them only if its topic is not.
func (c Direct) Topics(ctx context.Context, namespace Name) ([]string, error) {
	listed := map[string]bool{}
	for _, domain := range []string{Persistent, NonPersistent} {
		base := Path(domain, namespace.Tenant, namespace.Namespace)
		for _, path := range []string{base + "/partitioned", base} {
			names, err := Require[[]string](ctx, c, path)
			if err != nil {
				return nil, err
			}
			for _, name := range names {
				if topic, _, _ := CutPartition(name); !listed[topic] && !IsSystemTopic(name[strings.LastIndex(name, "/")+1:]) {
					listed[name] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(listed)), nil
}
