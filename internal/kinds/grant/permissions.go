package grant

import (
	"context"
	"slices"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/cache"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// roles maps a role to its actions.
type roles map[string][]string

// permissions are the grants in a namespace's document. A topic's own endpoint would mix in its namespace's.
type permissions struct {
	Auth struct {
		Namespace roles            `json:"namespace_auth"`
		Topics    map[string]roles `json:"destination_auth"`
	} `json:"auth_policies"`
	// partitions lists, for the full name of a topic, those of its partitions that have grants of their own.
	partitions map[string][]int
}

// on returns the grants on a topic, or those on the namespace if the name is empty.
func (p permissions) on(topic string) roles {
	if topic != "" {
		return p.Auth.Topics[topic]
	}
	return p.Auth.Namespace
}

// actions returns those of one role, in order.
func (p permissions) actions(topic, role string) []string { return converge.Sorted(p.on(topic)[role]) }

// readPermissions decodes a namespace's document once in a poll, however many grants it has.
func readPermissions(ctx context.Context, r *cache.Reader, name pulsar.Name) (permissions, error) {
	return cache.PerPoll(ctx, r, "permissions", func(ctx context.Context) (permissions, error) {
		all, err := pulsar.Require[permissions](ctx, r, name.InNamespace().Path())
		all.partitions = map[string][]int{}
		for full := range all.Auth.Topics {
			if topic, i, ok := pulsar.CutPartition(full); ok {
				all.partitions[topic] = append(all.partitions[topic], i)
			}
		}
		for _, indexes := range all.partitions {
			slices.Sort(indexes)
		}
		return all, err
	})
}
