package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/pulsar-client-go/pulsaradmin/pkg/admin/config"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// Delete waits while anything replicates to the cluster. The broker would not, and topics would then fail to load.
func (e *entry) Delete(ctx context.Context, w *converge.Writer) error {
	local, err := e.LocalCluster(ctx)
	if err != nil {
		return err
	}
	if local == e.Name.Local {
		return converge.Blocked(fmt.Errorf("%s is the cluster that the config reaches", local), "Its brokers need the entry")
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
	if err := e.checkList(ctx, "namespace", namespace); err != nil {
		return err
	}
	list := pulsar.Path(pulsar.Persistent, namespace.Tenant, namespace.Namespace)
	var topics []pulsar.Name
	for _, path := range []string{list, list + "/partitioned"} {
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
		return ignoreRefusal(e.checkList(ctx, "topic", topics[i]))
	})
}

func (e *entry) checkList(ctx context.Context, noun string, name pulsar.Name) error {
	clusters, err := pulsar.Get[[]string](ctx, e.Direct, name.Path("replication"))
	if slices.Contains(clusters, e.Name.Local) {
		return converge.Blocked(fmt.Errorf("the %s %s replicates to %s", noun, name, e.Name),
			"Take the cluster out of its list, with allowClusterRemoval: true")
	}
	return err
}

// ignoreRefusal passes over topics that are gone, are served by another cluster, or can have no policies.
func ignoreRefusal(err error) error {
	if pulsar.IsRefusal(err) && !pulsar.IsForbidden(err) {
		return nil
	}
	return err
}
