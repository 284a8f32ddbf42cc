package namespace

import (
	"context"
	"fmt"
	"net/http"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// Delete deletes the namespace once it has no topic and is on this cluster alone.
func (n *namespace) Delete(ctx context.Context, w *converge.Writer) error {
	// A namespace that lists only another cluster redirects to it, and the delete would happen there.
	ctx = pulsar.WithoutRedirects(ctx)
	document, err := pulsar.Require[struct {
		Clusters []string `json:"replication_clusters"`
	}](ctx, w, n.Name.Path())
	if err != nil {
		return pulsar.IgnoreNotFound(err)
	}
	if len(document.Clusters) > 1 {
		return converge.Blocked(fmt.Errorf("the namespace is replicated between %s", converge.Some(document.Clusters)), converge.AdviceUnreplicate)
	}
	topics, err := w.Topics(ctx, n.Name)
	// These are only read to be named, since the broker refuses to delete a namespace that has one.
	scalable, _ := n.ScalableTopics(ctx, n.Name)
	if topics = append(topics, scalable...); len(topics) > 0 {
		return converge.Blocked(fmt.Errorf("the namespace still has topics: %s", converge.Some(topics)), converge.AdviceEmpty)
	}
	// Such a namespace also refuses to list its topics, unless allowedClusters has this cluster.
	elsewhere := pulsar.Status(err) == http.StatusPreconditionFailed
	if err == nil {
		err = w.Delete(ctx, n.Name.Path())
	}
	if elsewhere || pulsar.Status(err) == http.StatusTemporaryRedirect {
		return converge.Blocked(fmt.Errorf("the namespace is served by %s alone, and a delete would happen there", converge.Some(document.Clusters)),
			"First set replicationClusters to this cluster, with allowClusterRemoval: true")
	}
	return converge.BlockedIfRefused(pulsar.IgnoreNotFound(err), "Empty the namespace first")
}
