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
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// A Differ compares manifests with one cluster.
type Differ struct {
	Client *pulsar.Client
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
	inheritance
	brokerVersion string
}

// Run compares the provider's resources among documents. It fails only if none can be compared: the report
// has what is wrong with a single one.
func (d Differ) Run(ctx context.Context, documents []manifest.Document) (Report, error) {
	r := run{Differ: d, files: files{byKind: map[string][]resource{}}, created: map[pulsar.Name]bool{}}
	r.inheritance = inheritance{planned: map[pulsar.Name]policy.Values{}, broker: sync.OnceValues(func() (policy.Values, error) {
		return brokerDefaults(ctx, d.Client)
	})}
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

	r.brokerVersion, _ = d.Client.Version(ctx) // A later call would fail too, and say for what.
	comparisons := r.prepare(resources)
	// Namespaces go first, since their changes decide what topics would inherit.
	for _, first := range []bool{true, false} {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(d.Concurrency)
		for _, c := range comparisons {
			if c.Action != Failed && (c.Kind == api.NamespaceKind) == first {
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
func (r *run) prepare(resources []resource) []*comparison {
	type thing struct {
		kind string
		name pulsar.Name
	}
	owners := map[thing]manifest.Document{}
	comparisons := make([]*comparison, len(resources))
	for i, mg := range resources {
		session := &converge.Session{Client: r.Client, ClusterName: cmp.Or(r.ClusterName, r.clusterName(mg)), BrokerVersion: r.brokerVersion}
		c := &comparison{run: r, Entry: newEntry(mg.document), mg: mg, session: session}
		comparisons[i] = c
		var err error
		if c.name, err = r.name(mg); err != nil {
			c.fail(err)
			continue
		}
		c.PulsarName = c.name.String()
		if owner, taken := owners[thing{c.Kind, c.name}]; taken && mg.writes() {
			c.fail(fmt.Errorf("it names the same %s as %s", strings.ToLower(c.Kind), owner))
		} else if mg.writes() {
			owners[thing{c.Kind, c.name}] = mg.document
		}
		if mg.may(xpv2.ManagementActionCreate) {
			r.created[c.name] = true
		}
	}
	return comparisons
}

// A comparison fills in the entry of one resource.
type comparison struct {
	Entry
	run     *run
	mg      resource
	name    pulsar.Name
	session *converge.Session
}

// compare returns only an error that every other resource would meet too.
func (c *comparison) compare(ctx context.Context) error {
	plan, err := c.plan(ctx)
	if err == nil {
		err = c.judge(ctx, plan)
	}
	for _, problem := range append(plan.Problems, err) {
		switch {
		case problem == nil, errors.Is(problem, errNoSecret):
		case converge.Reason(problem) == api.ReasonNotRunning:
			c.Notes = append(c.Notes, "not all of its instances are known to run")
		case converge.Hopeless(problem):
			return fmt.Errorf("%s: %w", c.mg.document, problem)
		case errors.Is(problem, converge.ErrNoClusterName):
			c.fail(fmt.Errorf("%w, or give --cluster-name", problem))
		default:
			c.fail(problem)
		}
	}
	return nil
}

// judge says what the provider would do with a plan, given what the resource allows it.
func (c *comparison) judge(ctx context.Context, plan converge.Plan) error {
	pinned := c.mg.GetAnnotations()[api.AnnotationPinnedName] != ""
	switch {
	case meta.IsPaused(c.mg):
		c.Notes = append(c.Notes, "it is paused, so nothing would change")
		return nil
	case !plan.Exists && !c.mg.may(xpv2.ManagementActionCreate):
		return errors.New("it does not exist in Pulsar, and the resource may not create it")
	case !plan.Exists:
		c.Action = Create
		if !c.run.created[c.name.Parent()] {
			if err := c.session.RequireParent(ctx, c.name); err != nil {
				return err
			}
		}
	case c.mg.Identity().Adoption == api.AdoptionFail && !pinned && c.mg.writes():
		return errors.New("it exists in Pulsar, and adoptionPolicy is Fail")
	case !c.mg.may(xpv2.ManagementActionUpdate):
		for _, change := range plan.Changes {
			c.Notes = append(c.Notes, change.String()+"; the resource may not update it")
		}
		return nil
	case len(plan.Changes) > 0:
		c.Action = Update
	}
	c.run.record(c.name, plan.Changes)
	for _, change := range plan.Changes {
		shown := Change{Field: change.Field, Wanted: change.Wanted}
		if plan.Exists {
			shown.Found = change.Found
			if err := c.weigh(ctx, change.Policy, &shown); err != nil {
				return err
			}
		}
		if change.Field == policy.InactiveRow && c.protects(change) {
			shown.Note = "keeps the broker from deleting the topic while it is idle"
		}
		c.Changes = append(c.Changes, shown)
	}
	return nil
}

// protects reports whether a change is the provider's own, and not one that the spec asks for.
func (c *comparison) protects(change converge.Change) bool {
	topic, ok := c.mg.Resource.(*api.Topic)
	return ok && topic.Spec.ForProvider.InactiveTopicPolicies == nil && change.Policy.Wanted == policy.KeepIdle
}
