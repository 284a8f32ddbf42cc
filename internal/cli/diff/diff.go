// Package diff says what applying manifests would do to a Pulsar cluster. It has no client that can write to it.
package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"golang.org/x/sync/errgroup"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/files"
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
	files.Filter
	Concurrency int
	// Review also finds what the changes would lose and which would be held, for which topics are loaded.
	Review bool
}

// A run is one comparison of a set of files.
type run struct {
	Differ
	base, files *files.Set
	release     pulsar.Release
	reads       *cache.Cache
	// created has the things that the files would create if they were missing.
	created map[pulsar.Name]bool
	// namespaces has an entry for each Pulsar namespace that a resource is, or is in.
	namespaces map[pulsar.Name]*namespace
	// inside has the resources of the base that stand for a grant or a subscription, by its topic and by its namespace.
	inside map[pulsar.Name][]api.Resource
}

// Run compares the provider's resources among documents, which take the place of those in base. It fails only
// if none can be compared: the report has what is wrong with a single one.
func (d Differ) Run(ctx context.Context, base, documents []manifest.Document) (Report, error) {
	r := &run{Differ: d, base: files.Load(ctx, base), reads: cache.ForOneRun(), created: map[pulsar.Name]bool{}, namespaces: map[pulsar.Name]*namespace{}}
	r.files = r.base.Edit(ctx, documents)
	if r.Review && len(base)+len(documents) == 0 {
		// So it is in the pull request that adds the check.
		return Report{Resources: []Entry{}, Warnings: []string{"there are no manifests"}}, nil
	}
	if err := r.checkChoice(); err != nil {
		return Report{}, err
	}
	version, _ := r.Broker.Version(ctx) // If this fails, so will a later call, which can say for what.
	r.release = pulsar.Release(version)

	comparisons := r.prepare()
	// Parents go first, since a namespace's changes decide what its topics would inherit.
	for _, kind := range kinds.All {
		if err := r.each(ctx, comparisons, func(c *comparison) bool { return c.Kind == kind.Name && c.Action != Failed }, (*comparison).compare); err != nil {
			return Report{}, err
		}
	}
	checkTotals(comparisons)
	if r.Review {
		if err := r.review(ctx, comparisons); err != nil {
			return Report{}, err
		}
	}

	report := Report{Resources: []Entry{}, Warnings: append(r.warnings(comparisons), uncheckedLimits(comparisons)...)}
	for _, refusal := range r.files.Refused {
		entry := newEntry(refusal.Document)
		entry.fail(refusal.Err)
		report.Resources = append(report.Resources, entry)
	}
	report.Resources = slices.Concat(report.Resources, r.malformedConfigs(), r.loweredConfigs(), r.unseen(base, documents))
	for _, c := range comparisons {
		report.Resources = append(report.Resources, c.Entry)
	}
	report.summarise()
	return report, nil
}

// each runs a step for the comparisons that it picks, several at once.
func (r *run) each(ctx context.Context, comparisons []*comparison, picks func(*comparison) bool, step func(*comparison, context.Context) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(r.Concurrency)
	for _, c := range comparisons {
		if picks(c) && ctx.Err() == nil {
			group.Go(func() error { return step(c, ctx) })
		}
	}
	return group.Wait()
}

// checkChoice fails unless the resources that pass the filter are meant for one cluster, and there is something to report.
func (r *run) checkChoice() error {
	_, err := r.Choose(slices.Concat(r.files.Resources, r.files.Removed))
	switch composites := slices.Concat(r.files.Composites, r.base.Composites); {
	case !errors.Is(err, files.ErrNoResource):
		return err
	case len(r.files.Refused)+len(r.files.Vanished) > 0, r.Review && len(composites)+len(r.files.Configs) > 0:
		return nil
	case len(composites) > 0:
		return fmt.Errorf("%s: %s", composites[0], notRendered)
	}
	return err
}

const notRendered = "a composite resource is not compared; to compare its parts, pipe them in: " +
	"crossplane render XR COMPOSITION FUNCTIONS | pulsar-crossplane diff -"

// warnings says what the report leaves out.
func (r *run) warnings(comparisons []*comparison) (warnings []string) {
	for _, composite := range r.files.Composites {
		warnings = append(warnings, fmt.Sprintf("%s: %s", composite, notRendered))
	}
	objects := map[[3]string]manifest.Document{}
	for _, c := range comparisons {
		d := c.resource.Document
		id := [3]string{d.Kind, d.Namespace, d.Name}
		if first, repeated := objects[id]; repeated && d.Name != "" {
			warnings = append(warnings, fmt.Sprintf("%s: it has the same metadata.name as %s, so one Kubernetes namespace can hold only one of them", d, first))
		} else {
			objects[id] = d
		}
	}
	for _, refusal := range r.base.Refused {
		warnings = append(warnings, fmt.Sprintf("%s: in the base, it is taken as never applied: %v", refusal.Document, refusal.Err))
	}
	if i := slices.IndexFunc(comparisons, func(c *comparison) bool { return c.AcceptLoss != "" && c.config == nil }); i >= 0 {
		warnings = append(warnings, fmt.Sprintf("%s is not among the files, so what its changeGuard would hold is not shown", comparisons[i].resource.ConfigRef()))
	}
	return warnings
}

// prepare returns a comparison for each resource that is applied or deleted, and finds those that name one thing.
func (r *run) prepare() (comparisons []*comparison) {
	claimants := map[converge.Thing][]*comparison{}
	for _, resource := range r.files.Resources {
		if !r.Picks(resource) {
			continue
		}
		c := r.newComparison(r.files, resource)
		comparisons = append(comparisons, c)
		if resource.Unnamed != nil {
			c.fail(resource.Unnamed)
			continue
		}
		if mg, it := resource.Object, (converge.Thing{Kind: c.Kind, Name: resource.Name}); !converge.IsObserver(mg) {
			claimants[it] = append(claimants[it], c)
			r.created[it.Name] = r.created[it.Name] || converge.May(mg, xpv2.ManagementActionCreate) && !meta.IsPaused(mg)
		}
	}
	for _, all := range claimants {
		// The one that was there before keeps the name.
		owner := all[max(0, slices.IndexFunc(all, func(c *comparison) bool { return c.resource.Base != nil }))]
		for _, c := range all {
			if c != owner {
				c.fail(fmt.Errorf("it names the same %s as %s", strings.ToLower(c.Kind), owner.resource.Document))
			}
		}
	}
	r.inside = map[pulsar.Name][]api.Resource{}
	for _, resource := range r.base.Resources {
		if name := resource.Name; name.Local != "" && r.Picks(resource) && !converge.IsObserver(resource.Object) {
			for _, container := range slices.Compact([]pulsar.Name{name.Parent(), name.InNamespace()}) {
				r.inside[container] = append(r.inside[container], resource.Object)
			}
		}
	}
	for _, resource := range r.files.Removed {
		if r.Picks(resource) && !handOver(resource, claimants[converge.Thing{Kind: resource.Document.Kind, Name: resource.Name}]) {
			c := r.newComparison(r.base, resource)
			c.Action = Delete
			comparisons = append(comparisons, c)
		}
	}
	return comparisons
}

// broker returns a view of the cluster for one comparison.
func (r *run) broker(c *comparison) converge.Broker {
	b := converge.Broker{Cache: r.reads.Reader("", r.Broker, c.resource.Name), Direct: r.Broker, Release: r.release, ClusterName: r.ClusterName}
	// A run is one poll, so a namespace's document and lists are read once, however many resources are in it.
	b.Cache.StartPolling()
	if c.config != nil {
		b.ClusterName = cmp.Or(b.ClusterName, c.config.ClusterName)
	}
	return b
}
