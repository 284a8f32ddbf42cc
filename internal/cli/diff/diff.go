// Package diff says what applying manifests would do to a Pulsar cluster. It never writes to it.
package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"golang.org/x/sync/errgroup"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/cache"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/kinds"
)

// A Differ compares manifests with one cluster.
type Differ struct {
	Broker pulsar.Direct
	// ClusterName is the local cluster's name, if it is known.
	ClusterName string
	// Config and Namespace, if set, limit the comparison to the resources that use the one and are in the other.
	Config      manifest.Config
	Namespace   string
	Concurrency int
}

// A run is one comparison of a set of files.
type run struct {
	Differ
	files
	// created has the things that the files would create if they were missing.
	created map[pulsar.Name]bool
	// upcoming maps each namespace to the policy.Values that the files would change in it.
	upcoming sync.Map
}

// Run compares the provider's resources among documents. It fails only if none can be compared: the report
// has what is wrong with a single one.
func (d Differ) Run(ctx context.Context, documents []manifest.Document) (Report, error) {
	r := run{Differ: d, files: files{byKind: map[string][]resource{}}, created: map[pulsar.Name]bool{}}
	var refused []Entry
	for _, document := range documents {
		if err := r.add(document); err != nil {
			entry := newEntry(document)
			entry.fail(err)
			refused = append(refused, entry)
		}
	}
	resources, err := r.chosen()
	if err != nil && (refused == nil || r.resources != nil) {
		return Report{}, err
	}

	comparisons := r.prepare(ctx, resources)
	// Parents go first, since a namespace's changes decide what its topics would inherit.
	for _, kind := range kinds.All {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(d.Concurrency)
		for _, c := range comparisons {
			if c.Kind == kind.Name && c.Action != Failed {
				group.Go(func() error { return c.compare(ctx) })
			}
		}
		if err := group.Wait(); err != nil {
			return Report{}, err
		}
	}
	report := Report{Resources: refused}
	for _, c := range comparisons {
		report.Resources = append(report.Resources, c.Entry)
	}
	report.summarise()
	return report, nil
}

// chosen returns the resources that are meant for this cluster.
func (r *run) chosen() ([]resource, error) {
	var chosen []resource
	configs, namespaces := map[string]bool{}, map[string]bool{}
	for _, mg := range r.resources {
		if r.Config != (manifest.Config{}) && r.Config != mg.config() || !sameNamespace(r.Namespace, mg.GetNamespace()) {
			continue
		}
		chosen, configs[mg.config().String()] = append(chosen, mg), true
		if mg.config().Kind == api.ProviderConfigKind && mg.GetNamespace() != "" {
			namespaces[mg.GetNamespace()] = true
		}
	}
	const several = "the resources use %s, which may be several clusters; choose one with %s: %s"
	switch {
	case len(configs) > 1:
		return nil, fmt.Errorf(several, "several configs", "--provider-config", strings.Join(slices.Sorted(maps.Keys(configs)), ", "))
	case len(namespaces) > 1:
		return nil, fmt.Errorf(several, "the configs of several Kubernetes namespaces", "--namespace", strings.Join(slices.Sorted(maps.Keys(namespaces)), ", "))
	case chosen == nil && r.resources != nil:
		return nil, errors.New("no resource matches --provider-config and --namespace")
	case chosen == nil:
		return nil, fmt.Errorf("the files hold no managed resource of %s; those of the StreamNative operator need convert first", api.Group)
	}
	return chosen, nil
}

// prepare names each resource, and finds those that name one thing.
func (r *run) prepare(ctx context.Context, resources []resource) []*comparison {
	type thing struct {
		kind string
		name pulsar.Name
	}
	version, _ := r.Broker.Version(ctx) // If this fails, so will a later call, which can say for what.
	owners, reads := map[thing]manifest.Document{}, cache.ForOneRun()
	comparisons := make([]*comparison, len(resources))
	for i, mg := range resources {
		c := r.newComparison(mg)
		comparisons[i] = c
		if err := c.resolveName(ctx); err != nil {
			c.fail(err)
			continue
		}
		name := c.subject.Name
		c.PulsarName = name.String()
		c.subject.Broker = converge.Broker{
			Cache: reads.Reader("", r.Broker, name), Direct: r.Broker,
			Release: pulsar.Release(version), ClusterName: cmp.Or(r.ClusterName, r.clusterName(mg)),
		}
		if owner, taken := owners[thing{c.Kind, name}]; taken && !converge.IsObserver(mg) {
			c.fail(fmt.Errorf("it names the same %s as %s", strings.ToLower(c.Kind), owner))
		} else if !converge.IsObserver(mg) {
			owners[thing{c.Kind, name}] = mg.document
		}
		if converge.May(mg, xpv2.ManagementActionCreate) && !meta.IsPaused(mg) {
			r.created[name] = true
		}
	}
	return comparisons
}
