package guard

import (
	"context"
	"fmt"
	"net/http"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

// DeleteTenant deletes a tenant once it has no namespace.
func DeleteTenant(ctx context.Context, c *pulsar.Client, tenant pulsar.Name) error {
	namespaces, err := pulsar.Require[[]string](ctx, c, pulsar.Path("namespaces", tenant.Tenant))
	if err != nil {
		return pulsar.IgnoreNotFound(err)
	}
	if len(namespaces) > 0 {
		return Blocked(fmt.Errorf("the tenant still has namespaces: %s", some(namespaces)), deleteInside)
	}
	return refused(c.Delete(ctx, tenant.Path()), "Empty the tenant first")
}

// DeleteNamespace deletes a namespace once it has no topic and is on this cluster alone.
func DeleteNamespace(ctx context.Context, c *pulsar.Client, namespace pulsar.Name) error {
	// A namespace that lists only another cluster redirects to it, and the delete would happen there.
	ctx = pulsar.WithoutRedirects(ctx)
	document, err := pulsar.Require[struct {
		Clusters []string `json:"replication_clusters"`
	}](ctx, c, namespace.Path())
	if err != nil {
		return pulsar.IgnoreNotFound(err)
	}
	if len(document.Clusters) > 1 {
		return Blocked(fmt.Errorf("the namespace is replicated between %s", some(document.Clusters)), unreplicate)
	}
	topics, err := c.Topics(ctx, namespace)
	if len(topics) > 0 {
		return Blocked(fmt.Errorf("the namespace still has topics: %s", some(topics)), deleteInside)
	}
	// Such a namespace also refuses to list its topics, unless allowedClusters has this cluster.
	elsewhere := pulsar.Status(err) == http.StatusPreconditionFailed
	if err == nil {
		err = c.Delete(ctx, namespace.Path())
	}
	if elsewhere || pulsar.Status(err) == http.StatusTemporaryRedirect {
		return Blocked(fmt.Errorf("the namespace is served by %s alone, and a delete would happen there", some(document.Clusters)),
			"First set replicationClusters to this cluster, with allowClusterRemoval: true")
	}
	return refused(pulsar.IgnoreNotFound(err), "Empty the namespace first")
}
