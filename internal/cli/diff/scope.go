package diff

import (
	"context"
	"fmt"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// A comparison is the converge.Scope of its resource: the files stand in for the API server.

func (c *comparison) resolveName(ctx context.Context) error {
	s := c.subject
	pinned, err := s.Kind().Annotated(c.mg)
	if err != nil {
		return err
	}
	if err = s.ResolveName(ctx); err != nil && pinned != (pulsar.Name{}) && reason.Of(err) != api.ReasonNameMismatch {
		// A resource from a cluster has found its parent before, which need not be in the files.
		s.Name, err = s.Kind().FullName(c.mg, pinned.Parent())
	}
	return err
}

func (c *comparison) Find(ctx context.Context, q converge.Query) (names []pulsar.Name, err error) {
	what := fmt.Sprintf("the %s %q", q.Kind, q.Name)
	if q.Matches != nil {
		what = fmt.Sprintf("a %s that matches", q.Kind)
	}
	for _, r := range c.run.byKind[q.Kind] {
		if !sameNamespace(r.GetNamespace(), q.Namespace) || q.Matches == nil && r.GetName() != q.Name || q.Matches != nil && !q.Matches(r) {
			continue
		}
		other := c.run.newComparison(r)
		if unnamed := other.resolveName(ctx); unnamed != nil {
			err = fmt.Errorf("%s: %w", what, unnamed)
		} else {
			names = append(names, other.subject.Name)
		}
	}
	if names == nil && err == nil {
		err = fmt.Errorf("%s is not among the files", what)
	}
	return names, err
}

func (c *comparison) Secret(_ context.Context, field string, ref xpv2.LocalSecretKeySelector) (string, error) {
	value, found := c.run.secret(c.mg.GetNamespace(), ref)
	if !found {
		err := fmt.Errorf("the key %s of the Secret %s %w", ref.Key, ref.Name, converge.ErrSecretUnknown)
		c.Notes = append(c.Notes, field+": "+err.Error())
		return "", err
	}
	return value, nil
}

// Owners is asked only by a deletion, which diff does not plan.
func (c *comparison) Owners(context.Context, string, pulsar.Name) ([]api.Resource, error) {
	return nil, nil
}

func (c *comparison) Upcoming(namespace pulsar.Name) policy.Values {
	stored, _ := c.run.upcoming.Load(namespace)
	values, _ := stored.(policy.Values)
	return values
}
