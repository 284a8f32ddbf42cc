package pulsar

import (
	"context"
	"slices"
)

// SubscriptionRoles has the roles that may attach to each subscription name. A list covers that name on every topic
// of its namespace. It only restricts: a listed role still needs consume, and admins need not be listed.
type SubscriptionRoles map[string][]string

// Open reports whether every role with consume may attach to a subscription. An empty list admits them as no list does.
func (all SubscriptionRoles) Open(subscription string) bool { return len(all[subscription]) == 0 }

// Of returns the list of one subscription, in order.
func (all SubscriptionRoles) Of(subscription string) []string {
	return slices.Sorted(slices.Values(all[subscription]))
}

type rolesDocument struct {
	Auth struct {
		Roles SubscriptionRoles `json:"subscription_auth_roles"`
	} `json:"auth_policies"`
}

// ReadSubscriptionRoles reads them from the document of the namespace that a name is, or is in.
func ReadSubscriptionRoles(ctx context.Context, r Reader, name Name) (SubscriptionRoles, error) {
	document, err := Require[rolesDocument](ctx, r, name.InNamespace().Path())
	return document.Auth.Roles, err
}

// DecodeSubscriptionRoles finds them in a namespace's document.
func DecodeSubscriptionRoles(body []byte) (SubscriptionRoles, error) {
	var document rolesDocument
	err := decode(body, &document)
	return document.Auth.Roles, err
}

// FitsPath reports whether a role or a name that came from the broker can be a segment of a path. A server resolves . and ..
// even when they are escaped, so the call to revoke the role .. would delete the namespace.
func FitsPath(segment string) bool { return text("", segment) == nil }
