package cluster

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/apache/pulsar-client-go/pulsaradmin/pkg/admin/config"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// Delete waits while anything replicates to the cluster. The broker would delete it anyway, and those topics would then
// fail to load.
func (e *entry) Delete(ctx context.Context, w *converge.Writer) error {
	local, err := e.LocalCluster(ctx)
	if err != nil {
		return err
	}
	if local == e.Name.Local {
		return converge.Blocked(fmt.Errorf("%s is the cluster that the config reaches", local), "Its brokers need the entry")
	}
	if err := e.checkTopology(ctx, local); err != nil {
		return err
	}
	tenants, err := w.Admin(config.V2).Tenants().ListWithContext(ctx)
	if err != nil {
		return pulsar.Cause(err)
	}
	for _, tenant := range slices.Sorted(slices.Values(tenants)) {
		if err := pulsar.IgnoreNotFound(e.checkTenant(ctx, pulsar.Name{Tenant: tenant})); err != nil {
			return err
		}
	}
	return pulsar.IgnoreNotFound(pulsar.Cause(w.Admin(config.V2).Clusters().DeleteWithContext(ctx, e.Name.Local)))
}

// checkTopology waits for the failure domains that the broker would delete with the entry, and for a list of peers that needs it.
func (e *entry) checkTopology(ctx context.Context, local string) error {
	domains, err := pulsar.Get[map[string]struct{}](ctx, e.Direct, pulsar.Path("clusters", e.Name.Local, "failureDomains"))
	if len(domains) > 0 {
		return converge.Blocked(fmt.Errorf("the cluster has failure domains: %s", converge.Some(slices.Collect(maps.Keys(domains)))), converge.AdviceEmpty)
	} else if ignoreRefusal(err) != nil {
		return err
	}
	peers, err := pulsar.Get[[]string](ctx, e.Direct, pulsar.Path("clusters", local, "peers"))
	if slices.Contains(peers, e.Name.Local) {
		return converge.Blocked(fmt.Errorf("%s redirects clients to it", local), "Take it out of that cluster's peers")
	}
	return ignoreRefusal(err)
}

func (e *entry) checkTenant(ctx context.Context, tenant pulsar.Name) error {
	info, err := pulsar.Require[struct {
		AllowedClusters []string `json:"allowedClusters"`
	}](ctx, e.Direct, tenant.Path())
	if err != nil || !slices.Contains(info.AllowedClusters, e.Name.Local) {
		return err
	}
	namespaces, err := pulsar.Require[[]string](ctx, e.Direct, pulsar.Path("namespaces", tenant.Tenant))
	if err != nil {
		return err
	}
	for _, namespace := range slices.Sorted(slices.Values(namespaces)) {
		tenant.Namespace = strings.TrimPrefix(namespace, tenant.Tenant+"/")
		if err := pulsar.IgnoreNotFound(e.checkNamespace(ctx, tenant)); err != nil {
			return err
		}
	}
	return nil
}

func (e *entry) checkNamespace(ctx context.Context, namespace pulsar.Name) error {
	document, err := e.Direct.Document(ctx, namespace)
	switch {
	case err != nil:
		return err
	case slices.Contains(document.Replicated, e.Name.Local):
		return e.listed("namespace", namespace, "replicates to")
	case slices.Contains(document.Allowed, e.Name.Local):
		return e.listed("namespace", namespace, "allows")
	}
	list := pulsar.Path(pulsar.Persistent, namespace.Tenant, namespace.Namespace)
	var topics []pulsar.Name
	for _, path := range []string{list, list + "/partitioned", pulsar.Path(pulsar.NonPersistent, namespace.Tenant, namespace.Namespace, "partitioned")} {
		names, err := pulsar.Require[[]string](ctx, e.Direct, path)
		if err != nil {
			return ignoreRefusal(err)
		}
		for _, name := range names {
			// What does not parse is a partition or a system topic, and has no list of its own.
			if topic, err := pulsar.ParseTopic(name); err == nil {
				topics = append(topics, topic)
			}
		}
	}
	return pulsar.Each(ctx, len(topics), func(ctx context.Context, i int) error {
		for _, query := range []string{"", converge.Global} {
			clusters, err := pulsar.Get[[]string](ctx, e.Direct, topics[i].Path("replication")+query)
			if slices.Contains(clusters, e.Name.Local) {
				return e.listed("topic", topics[i], "replicates to")
			} else if ignoreRefusal(err) != nil {
				return err
			}
		}
		return nil
	})
}

func (e *entry) listed(noun string, name pulsar.Name, verb string) error {
	return converge.Blocked(fmt.Errorf("the %s %s %s %s", noun, name, verb, e.Name), "Take the cluster out of its list, with allowClusterRemoval: true")
}

// ignoreRefusal skips topics that are gone, are served by another cluster, or can have no policies.
func ignoreRefusal(err error) error {
	if pulsar.IsRefusal(err) && !pulsar.IsForbidden(err) {
		return nil
	}
	return err
}
