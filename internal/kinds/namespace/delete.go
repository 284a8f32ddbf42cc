package namespace

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// Delete deletes the namespace once it has no topic left and is on this cluster alone.
func (n *namespace) Delete(ctx context.Context, w *converge.Writer) error {
	if n.Name.InSystemNamespace() {
		// The broker counts such a namespace as empty, and deletes its topics by force.
		return converge.Blocked(errors.New("the namespace is one of Pulsar's own"), "The brokers need it")
	}
	// A namespace that lists only another cluster redirects to it, and the delete would happen there.
	ctx = pulsar.WithoutRedirects(ctx)
	document, err := w.Document(ctx, n.Name)
	if err != nil {
		return pulsar.IgnoreNotFound(err)
	}
	elsewhere := converge.Blocked(fmt.Errorf("the namespace is served by %s alone, and a delete would happen there", converge.Some(document.Replicated)),
		"First set replicationClusters to this cluster, with allowClusterRemoval: true")
	switch clusters := document.Clusters(); {
	case len(document.Replicated) > 1:
		return converge.Blocked(fmt.Errorf("the namespace is replicated between %s", converge.Some(document.Replicated)), converge.AdviceUnreplicate)
	case len(clusters) > 1:
		// With a shared configuration store it is one namespace for all of them, and each sees only its own topics.
		return converge.Blocked(fmt.Errorf("the namespace allows topics on %s", converge.Some(clusters)),
			"First shrink allowedClusters to this cluster, with allowClusterRemoval: true")
	case len(clusters) == 1:
		// A Pulsar proxy follows the redirect itself. A role that cannot learn the local name has only the redirect to go by.
		if local, err := n.LocalCluster(ctx); err == nil && local != clusters[0] {
			return elsewhere
		} else if err != nil && !errors.Is(err, converge.ErrNoClusterName) {
			return err
		}
	}

	if err := n.deleteTopics(ctx, w); err != nil {
		return err
	}
	topics, err := w.Occupants(ctx, n.Name)
	// These are only read to be named, since the broker refuses to delete a namespace that has one.
	scalable, _ := n.ScalableTopics(ctx, n.Name)
	if topics = append(topics, scalable...); len(topics) > 0 {
		return converge.Blocked(fmt.Errorf("the namespace still has topics: %s", converge.Some(topics)), converge.AdviceEmpty)
	}
	// A namespace that is served elsewhere refuses to list its topics. One that is half deleted answers 404.
	if pulsar.Status(err) == http.StatusPreconditionFailed {
		return elsewhere
	}
	if err == nil || document.Deleted && pulsar.IsNotFound(err) {
		err = w.Delete(ctx, n.Name.Path())
	}
	if pulsar.Status(err) == http.StatusTemporaryRedirect {
		return elsewhere
	}
	return converge.BlockedIfRefused(pulsar.IgnoreNotFound(err), "Empty the namespace first")
}
