// Package grant is the kind Grant: what one role may do on one namespace or topic.
package grant

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/cache"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// Kind is Grant.
var Kind = &converge.Kind{
	Name:  v1alpha1.GrantKind,
	Parse: pulsar.ParseGrant,
	// A role may contain slashes, so it is never taken for a full name.
	IsShort: func(string) bool { return true },
	Bind:    func(s *converge.Subject) converge.External { return &grant{s, s.Resource.(*v1alpha1.Grant)} },
	Export:  export,
}

type grant struct {
	*converge.Subject
	mg *v1alpha1.Grant
}

// roles maps a role to its actions.
type roles map[string][]string

// permissions are the grants in a namespace's document. A topic's own endpoint would mix in its namespace's.
type permissions struct {
	Auth struct {
		Namespace roles            `json:"namespace_auth"`
		Topics    map[string]roles `json:"destination_auth"`
	} `json:"auth_policies"`
}

// on returns the grants on a namespace or topic.
func (p permissions) on(target pulsar.Name) roles {
	if target.Topic != "" {
		return p.Auth.Topics[target.String()]
	}
	return p.Auth.Namespace
}

// actions returns those of one grant, in order.
func (p permissions) actions(grant pulsar.Name) []string {
	return converge.Sorted(p.on(grant.Parent())[grant.Local])
}

// readPermissions decodes a namespace's document once in a poll, however many grants it has.
func readPermissions(ctx context.Context, r *cache.Reader, name pulsar.Name) (permissions, error) {
	return cache.PerPoll(ctx, r, "permissions", func(ctx context.Context) (permissions, error) {
		return pulsar.Require[permissions](ctx, r, name.InNamespace().Path())
	})
}

func (g *grant) Observe(ctx context.Context) (converge.Plan, error) {
	all, err := readPermissions(ctx, g.Cache, g.Name)
	if pulsar.IgnoreNotFound(err) != nil {
		return converge.Plan{}, err
	}
	found, wanted := all.actions(g.Name), converge.Sorted(g.mg.Spec.ForProvider.Actions)
	plan := converge.Plan{Exists: len(found) > 0}
	if !slices.Equal(found, wanted) {
		plan.Changes = []converge.Change{{Field: "actions", Found: converge.List(found), Wanted: converge.List(wanted), Apply: g.Create}}
	}
	if g.mg.Status.AtProvider = (v1alpha1.GrantObservation{}); plan.Exists {
		g.mg.Status.AtProvider = v1alpha1.GrantObservation{Name: g.Name.String(), Actions: found}
	}
	if plan.Exists && meta.WasDeleted(g.mg) && g.Name.Topic != "" {
		// A grant can outlive its topic in the namespace's document, and then no call can revoke it.
		_, err = g.Direct.PartitionCount(ctx, g.Name.Parent())
		plan.Exists = !pulsar.IsNotFound(err)
	}
	return plan, pulsar.IgnoreNotFound(err)
}

// Create replaces the role's actions in one call, so that none that it keeps is ever missing.
func (g *grant) Create(ctx context.Context, w *converge.Writer) error {
	actions := converge.Sorted(g.mg.Spec.ForProvider.Actions)
	return w.Locked(ctx, g.Name, func() error {
		if err := pulsar.Send(ctx, w.Client, http.MethodPost, g.Name.Path("permissions", g.Name.Local), actions); err != nil {
			return err
		}
		return g.confirm(ctx, w, actions)
	})
}

func (g *grant) confirm(ctx context.Context, w *converge.Writer, actions []string) error {
	return w.Confirm(ctx, g.Name.InNamespace().Path(), func(body []byte) bool {
		var all permissions
		return json.Unmarshal(body, &all) == nil && slices.Equal(all.actions(g.Name), actions)
	})
}
