package diff

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/utils/ptr"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/kinds/cluster"
	"github.com/provider-pulsar/provider-pulsar/internal/kinds/function"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// plan asks the provider's own planner.
func (c *comparison) plan(ctx context.Context) (plan converge.Plan, err error) {
	o := converge.Options{Protect: c.mg.writes(), Held: map[string]error{}, Secrets: map[xpv2.LocalSecretKeySelector]string{}}
	if c.mg.writes() {
		if o.Owned, err = policy.ParseOwned(c.mg.GetAnnotations()[api.AnnotationOwnedFields]); err != nil {
			return plan, fmt.Errorf("annotation %s: %w", api.AnnotationOwnedFields, err)
		}
	}
	switch mg := c.mg.Resource.(type) {
	case *api.Tenant:
		spec := mg.Spec.ForProvider
		o.Held[policy.AllowedRow] = c.clusters(ctx, spec.ClusterLinks(), &spec.AllowedClusters)
		plan, _, err = c.session.Tenant(ctx, c.name, &spec, o)
	case *api.Namespace:
		spec := mg.Spec.ForProvider
		c.references(ctx, &spec.SharedPolicies, spec.Replication, o)
		plan, _, err = c.session.Namespace(ctx, c.name, &spec, o)
	case *api.Topic:
		plan, err = c.topic(ctx, mg, o)
	case *api.Grant:
		if plan, _, err = c.session.Grant(ctx, c.name, &mg.Spec.ForProvider); !plan.Exists {
			plan.Changes = []converge.Change{{Field: "actions", Wanted: converge.List(converge.Sorted(mg.Spec.ForProvider.Actions))}}
		}
	case *api.Subscription:
		plan, _, err = c.session.Subscription(ctx, c.name, &mg.Spec.ForProvider, o)
	case *api.Cluster:
		plan, err = cluster.New(c.subject(o), mg).Observe(ctx)
	default:
		o.Observer = !c.mg.writes()
		// Mentions is the check of the spec.
		if _, err = function.Mentions(ctx, c.subject(o), mg); err == nil {
			plan, err = function.New(c.subject(o), mg).Observe(ctx)
		}
	}
	return plan, err
}

func (c *comparison) subject(o converge.Options) converge.Subject {
	return converge.Subject{Scope: scope{c, o}, Session: c.session, Name: c.name}
}

func (c *comparison) topic(ctx context.Context, mg *api.Topic, o converge.Options) (converge.Plan, error) {
	spec := mg.Spec.ForProvider
	c.references(ctx, &spec.SharedPolicies, spec.Replication, o)
	var status struct {
		Status struct {
			AtProvider api.TopicObservation `json:"atProvider"`
		} `json:"status"`
	}
	// Status can tie the schema to a version. One that does not decode ties none.
	_ = manifest.Unmarshal(c.mg.document.JSON, &status)
	plan, err := c.session.Topic(ctx, c.name, &spec, &status.Status.AtProvider, o)
	if err != nil {
		return plan, err
	}

	// The provider decides on protection once the topic exists, and again once its own policy or its namespace's has changed.
	row := policy.Topic.Row(policy.InactiveRow)
	_, namespaceChanges := c.run.plannedValue(c.name, row)
	if spec.InactiveTopicPolicies == nil && o.Protect && (!plan.Exists || namespaceChanges || o.Owned.Has(row.Name)) {
		if err := c.protect(ctx, row, &plan); err != nil {
			return plan, err
		}
	}
	if partitions := ptr.Deref(spec.Partitions, 0); !plan.Exists && partitions > 0 {
		plan.Changes = slices.Insert(plan.Changes, 0, converge.Change{Field: "partitions", Wanted: strconv.Itoa(int(partitions))})
	}
	return plan, nil
}

func (c *comparison) protect(ctx context.Context, row *policy.Row, plan *converge.Plan) error {
	change := policy.Change{Row: row, Wanted: policy.KeepIdle}
	planned := func(change converge.Change) bool { return change.Field == row.Name }
	if i := slices.IndexFunc(plan.Changes, planned); i >= 0 {
		// Protection follows an un-set in the same pass, so the two are shown as one.
		change.Found = plan.Changes[i].Policy.Found
	} else if own, err := c.read(ctx, row, c.name); plan.Exists && (err != nil || own != "") {
		return err
	}
	_, inherited, err := c.inherited(ctx, row)
	if policy.DeletesIdle(inherited) {
		found, wanted := change.Describe()
		plan.Changes = slices.Insert(slices.DeleteFunc(plan.Changes, planned), 0, converge.Change{Field: row.Name, Found: found, Wanted: wanted, Policy: &change})
	}
	return err
}

// references resolves the clusters and Secrets that policies refer to.
func (c *comparison) references(ctx context.Context, p *api.SharedPolicies, replication api.Replication, o converge.Options) {
	o.Held[policy.ReplicationRow] = c.clusters(ctx, replication.Links(), &p.ReplicationClusters)
	for _, ref := range policy.OffloadSecrets(p.OffloadPolicies) {
		if value, err := c.subject(o).Secret(ctx, policy.OffloadRow, ref); err == nil {
			o.Secrets[ref] = strings.TrimSpace(value)
		}
	}
	slices.Sort(c.Notes)
}

// clusters replaces a list with the clusters that links stand for and the local one, if the links are given.
func (c *comparison) clusters(ctx context.Context, links api.Links, list *[]string) error {
	if !links.Given() {
		return nil
	}
	names, err := c.run.resolveAll(c.mg, links)
	if err != nil {
		return err
	}
	local, err := c.session.LocalCluster(ctx)
	*list = []string{local}
	for _, name := range names {
		*list = append(*list, name.Local)
	}
	return err
}
