package diff

import (
	"context"
	"errors"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/files"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/ownership"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// A comparison fills in the entry of one resource.
type comparison struct {
	Entry
	run      *run
	resource *files.Resource
	// config is nil if it is not among the files.
	config *files.Config
	// predecessor is the removed resource that hands its external resource over to this one, if any.
	predecessor *files.Resource
	// goes is true if the external resource would be deleted at once.
	goes bool
	room room

	// subject and forecasts are kept only for a review of changes to something that exists. Changes[i] shows forecasts[i].
	subject   *converge.Subject
	forecasts []*converge.Forecast
}

func (r *run) newComparison(set *files.Set, resource *files.Resource) *comparison {
	c := &comparison{run: r, Entry: newEntry(resource.Document), resource: resource, config: r.files.ConfigOf(resource)}
	if c.config == nil {
		c.config = set.ConfigOf(resource)
	}
	if resource.Name != (pulsar.Name{}) {
		c.PulsarName = resource.Name.String()
	}
	if name := resource.Name.InNamespace(); r.namespaces[name] == nil {
		r.namespaces[name] = &namespace{}
	}
	return c
}

// safeguards returns those of the resource's config, as far as the files show them.
func (c *comparison) safeguards() api.Safeguards {
	if c.config == nil {
		return api.Safeguards{}
	}
	return c.config.Safeguards
}

// A scope adds to the files what comparing them has shown so far.
type scope struct {
	converge.Scope
	c *comparison
}

func (s scope) Secret(ctx context.Context, field string, ref xpv2.LocalSecretKeySelector) (string, error) {
	value, err := s.Scope.Secret(ctx, field, ref)
	if err != nil {
		s.c.Notes = append(s.c.Notes, field+": "+err.Error())
	}
	return value, err
}

func (s scope) Upcoming(name pulsar.Name) policy.Values {
	if n := s.c.run.namespaces[name]; n != nil {
		return n.upcoming
	}
	return nil
}

// compare returns only an error that every other resource would meet too.
func (c *comparison) compare(ctx context.Context) error {
	if c.Action == Delete {
		return c.report(c.foreseeDeletion(ctx))
	}
	s := c.run.files.Subject(c.resource)
	s.Scope, s.Broker, s.Preview = scope{s.Scope, c}, c.run.broker(c), true
	var plan converge.Plan
	names, err := s.Admit(ctx)
	if err == nil && c.isGuest() {
		err = c.checkGuest()
	} else if err == nil {
		err = c.findLimits(s, names)
	}
	if err == nil {
		err = c.recallOwned(ctx, s)
	}
	if err == nil {
		plan, err = s.Bind().Observe(ctx)
	}
	if err == nil {
		err = c.judge(ctx, s, plan)
	}
	c.add(c.loweredGuards()...)
	c.add(c.withdrawnShares()...)
	if plan.Exists {
		c.add(c.moved()...)
	}
	c.Notes = append(c.Notes, plan.Warnings...)
	problems := append(plan.Problems, err)
	for _, f := range c.forecasts {
		problems = append(problems, f.Refusal)
	}
	if c.subject == nil {
		c.forecasts = nil // They hold all that was read.
	}
	return c.report(problems...)
}

// report puts problems into the entry, but returns one that every other resource would meet too.
func (c *comparison) report(problems ...error) error {
	for _, problem := range problems {
		switch {
		case problem == nil, errors.Is(problem, converge.ErrSecretUnknown):
		case converge.Reason(problem) == api.ReasonNotRunning:
			c.Notes = append(c.Notes, "not all of its instances are known to run")
		case converge.Hopeless(problem):
			return fmt.Errorf("%s: %w", c.resource.Document, problem)
		case errors.Is(problem, converge.ErrUnchecked):
			c.Notes = append(c.Notes, problem.Error())
		case errors.Is(problem, converge.ErrNoClusterName):
			c.fail(fmt.Errorf("%w, or give --cluster-name", problem))
		default:
			c.fail(problem)
		}
	}
	return nil
}

// judge says what the provider would do with a plan, given what the resource allows it.
func (c *comparison) judge(ctx context.Context, s *converge.Subject, plan converge.Plan) (err error) {
	mg := s.Resource
	_, unadoptable := claimOf(c.resource).Adopts(mg)
	if unadoptable != nil && plan.Exists && len(c.run.base.Resources) == 0 && metav1.GetControllerOf(mg) != nil {
		// A rendered part has no pin, even if its composite resource made the thing.
		c.Notes, unadoptable = append(c.Notes, "it exists in Pulsar and adoptionPolicy is Fail, so it is taken as applied before; --base would tell"), nil
	}
	switch {
	case meta.IsPaused(mg):
		c.Notes = append(c.Notes, "it is paused, so nothing would change")
		return c.foreseeUnsets(ctx, s, plan, "it is made once the resource is resumed")
	case !plan.Exists && !converge.May(mg, xpv2.ManagementActionCreate):
		return errors.New("it does not exist in Pulsar, and the resource may not create it")
	case !plan.Exists:
		c.Action = Create
		if !c.run.created[s.Name.Parent()] {
			if err := s.RequireParent(ctx); err != nil {
				return err
			}
		}
		if err := s.WithinLimits(ctx, plan.CreationAsks); err != nil {
			c.fail(err)
		}
	case unadoptable != nil && converge.MayWrite(mg):
		return errors.New("it exists in Pulsar, and adoptionPolicy is Fail")
	case !converge.May(mg, xpv2.ManagementActionUpdate):
		for _, change := range plan.Changes {
			c.Notes = append(c.Notes, change.String()+"; the resource may not update it")
		}
		return c.foreseeUnsets(ctx, s, plan, "it is made once the resource may update")
	}

	if c.forecasts, err = s.Foresee(ctx, plan); err != nil {
		return err
	}
	upcoming := policy.Values{}
	for _, f := range c.forecasts {
		if !plan.Exists {
			if f.Found, f.Warning = "", ""; !f.ReachesOthers {
				f.Danger = ""
			}
		}
		if f.Policy != nil && !f.Refused() {
			upcoming[f.Policy.Row.Name] = f.Policy.Wanted
		}
		c.add(f.Change)
		shown := &c.Changes[len(c.Changes)-1]
		shown.Accepted, shown.Refused = shown.Risk != "" && s.Accepts(f.Change), f.Refused()
	}
	if s.Name == s.Name.InNamespace() && s.Name.Namespace != "" && !converge.IsObserver(mg) {
		c.run.namespaces[s.Name].upcoming = upcoming
	}
	if c.run.Review && plan.Exists && len(c.forecasts) > 0 {
		c.subject = s
	}
	return nil
}

// add shows changes in the entry.
func (c *comparison) add(changes ...converge.Change) {
	for _, change := range changes {
		if !c.run.Review && change.Warning != "" {
			c.Notes, change.Warning = append(c.Notes, change.Field+": "+change.Warning), ""
		}
		c.Entry.add(change)
	}
}

// claimOf returns a resource's claim to its name. All resources of a run are on one cluster.
func claimOf(r *files.Resource) ownership.Claim {
	return ownership.Claim{Kind: kindOf(r), Name: r.Name, Cluster: ownership.PinnedCluster(r.Object), Credible: func(api.Resource) bool { return true }}
}
