package converge

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

// permissions are the grants in a namespace's document. A topic's own endpoint would mix in its namespace's.
type permissions struct {
	Auth struct {
		Namespace map[string][]string            `json:"namespace_auth"`
		Topics    map[string]map[string][]string `json:"destination_auth"`
	} `json:"auth_policies"`
}

// of returns the sorted actions of a grant.
func (p permissions) of(grant pulsar.Name) []string {
	if grant.Topic != "" {
		return Sorted(p.Auth.Topics[grant.Parent().String()][grant.Local])
	}
	return Sorted(p.Auth.Namespace[grant.Local])
}

func granted(ctx context.Context, r pulsar.Reader, grant pulsar.Name) ([]string, error) {
	document, err := pulsar.Require[permissions](ctx, r, grant.InNamespace().Path())
	return document.of(grant), pulsar.IgnoreNotFound(err)
}

// Grant compares a grant with its spec, and returns what to show of it.
func (s *Session) Grant(ctx context.Context, name pulsar.Name, spec *v1alpha1.GrantParameters) (Plan, v1alpha1.GrantObservation, error) {
	found, err := granted(ctx, s, name)
	if err != nil || len(found) == 0 {
		return Plan{}, v1alpha1.GrantObservation{}, err
	}
	plan := Plan{Exists: true}
	if wanted := Sorted(spec.Actions); !slices.Equal(found, wanted) {
		plan.Changes = []Change{{
			Field: "actions", Found: List(found), Wanted: List(wanted),
			Apply: func(ctx context.Context) error { return s.SetGrant(ctx, name, spec) },
		}}
	}
	return plan, v1alpha1.GrantObservation{Name: name.String(), Actions: found}, nil
}

// SetGrant replaces a role's actions in one call, so that none that it keeps is ever missing.
func (s *Session) SetGrant(ctx context.Context, name pulsar.Name, spec *v1alpha1.GrantParameters) error {
	actions := Sorted(spec.Actions)
	return s.WriteDocument(ctx, name, false, func() error {
		if err := pulsar.Send(ctx, s.Client, http.MethodPost, name.Path("permissions", name.Local), actions); err != nil {
			return err
		}
		return s.confirmGrant(ctx, name, actions)
	})
}

// Revoke takes all of a role's actions on one target away. It succeeds if the target is gone.
func (s *Session) Revoke(ctx context.Context, name pulsar.Name) error {
	return s.WriteDocument(ctx, name, false, func() error {
		// Pulsar 3.0 refuses to revoke on a topic what is not granted.
		if found, err := granted(ctx, s.Client, name); err != nil || len(found) == 0 {
			return err
		}
		if _, err := s.Do(ctx, pulsar.Call{Method: http.MethodDelete, Path: name.Path("permissions", name.Local)}); err != nil {
			return pulsar.IgnoreNotFound(err)
		}
		return pulsar.IgnoreNotFound(s.confirmGrant(ctx, name, nil))
	})
}

func (s *Session) confirmGrant(ctx context.Context, name pulsar.Name, actions []string) error {
	return s.Confirm(ctx, name.InNamespace().Path(), func(body []byte) bool {
		var document permissions
		return json.Unmarshal(body, &document) == nil && slices.Equal(document.of(name), actions)
	})
}
