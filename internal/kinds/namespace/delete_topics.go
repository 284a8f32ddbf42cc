package namespace

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// deleteTopics deletes the topics that are left, if deletionGuard lets it. It deletes none while any is still wanted,
// so a namespace that is deleted alone, by mistake, loses nothing.
func (n *namespace) deleteTopics(ctx context.Context, w *converge.Writer) error {
	guard := cmp.Or(n.mg.GetDeletionGuard(), v1alpha1.GuardMessages)
	if guard == v1alpha1.GuardMessages {
		return nil
	}
	left, err := w.Occupants(ctx, n.Name)
	if err != nil || len(left) == 0 {
		return nil //nolint:nilerr // Delete lists them again, and knows what each failure means.
	}
	peers, err := n.PeersIfAny(ctx, converge.PeerQuery{Kind: v1alpha1.TopicKind, Latest: true})
	if err != nil {
		return err
	}
	wanted := slices.DeleteFunc(peers, func(p converge.Peer) bool {
		return !slices.Contains(left, p.Name.String()) || p.GetNamespace() == n.mg.GetNamespace() && converge.WaitsForGuard(p)
	})
	if len(wanted) > 0 {
		names := make([]string, len(wanted))
		for i, peer := range wanted {
			names[i] = peer.Name.String()
		}
		return converge.Blocked(fmt.Errorf("the namespace still has topics that Topic resources keep: %s", converge.Some(names)),
			"Delete those resources, and let their deletionDelay pass")
	}

	var failed error
	for _, full := range left {
		name, err := pulsar.ParseTopic(full)
		if err == nil {
			standIn := &v1alpha1.Topic{}
			standIn.Spec.ForProvider.DeletionGuard = guard
			err = n.DeleteAs(ctx, w, standIn, name)
		}
		// A topic that waits may be waiting for one of the others, as a source does for its shadow.
		if err != nil && failed == nil {
			failed = fmt.Errorf("%s: %w", full, err)
		}
	}
	return failed
}
