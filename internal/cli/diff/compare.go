package diff

import (
	"context"
	"errors"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/kinds"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// A comparison fills in the entry of one resource.
type comparison struct {
	Entry
	run     *run
	mg      resource
	subject *converge.Subject
}

func (r *run) newComparison(mg resource) *comparison {
	c := &comparison{run: r, Entry: newEntry(mg.document), mg: mg}
	c.subject = converge.NewSubject(mg.Resource, kinds.All, c)
	c.subject.Preview = true
	return c
}

// compare returns only an error that every other resource would meet too.
func (c *comparison) compare(ctx context.Context) error {
	var plan converge.Plan
	_, err := c.subject.Admit(ctx)
	if err == nil {
		plan, err = c.subject.Kind().Bind(c.subject).Observe(ctx)
	}
	if err == nil {
		err = c.judge(ctx, plan)
	}
	for _, problem := range append(plan.Problems, err) {
		switch {
		case problem == nil, errors.Is(problem, converge.ErrSecretUnknown):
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
	s, pinned := c.subject, c.mg.GetAnnotations()[api.AnnotationPinnedName] != ""
	switch {
	case meta.IsPaused(c.mg):
		c.Notes = append(c.Notes, "it is paused, so nothing would change")
		return nil
	case !plan.Exists && !converge.May(c.mg, xpv2.ManagementActionCreate):
		return errors.New("it does not exist in Pulsar, and the resource may not create it")
	case !plan.Exists:
		c.Action = Create
		if !c.run.created[s.Name.Parent()] {
			if err := s.RequireParent(ctx); err != nil {
				return err
			}
		}
	case c.mg.Identity().Adoption == api.AdoptionFail && !pinned && converge.MayWrite(c.mg):
		return errors.New("it exists in Pulsar, and adoptionPolicy is Fail")
	case !converge.May(c.mg, xpv2.ManagementActionUpdate):
		for _, change := range plan.Changes {
			c.Notes = append(c.Notes, change.String()+"; the resource may not update it")
		}
		return nil
	case len(plan.Changes) > 0:
		c.Action = Update
	}

	upcoming := policy.Values{}
	for _, change := range plan.Changes {
		shown := Change{Field: change.Field, Wanted: change.Wanted, Note: change.Note}
		if plan.Exists {
			if err := s.Weigh(ctx, &change); err != nil {
				return fmt.Errorf("%s: %w", change.Field, err)
			}
			shown.Found, shown.Inherited, shown.Risk = change.Found, inherited(change), change.Effect.Risk
		}
		if change.Policy != nil {
			upcoming[change.Policy.Row.Name] = change.Policy.Wanted
		}
		c.Changes = append(c.Changes, shown)
	}
	if s.Name == s.Name.InNamespace() {
		c.run.upcoming.Store(s.Name, upcoming)
	}
	return nil
}

// inherited describes the value in force on the side of a change that is not set, if that is known.
func inherited(c converge.Change) string {
	switch {
	case c.Effect.Before != "" && c.Policy.Found == "":
		return c.Policy.Row.Describe(c.Effect.Before)
	case c.Effect.After != "" && c.Policy.Wanted == "":
		return c.Policy.Row.Describe(c.Effect.After)
	}
	return ""
}
