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

// ReadSubscriptionRoles reads them from the document of the namespace that a name is, or is in.
func ReadSubscriptionRoles(ctx context.Context, r Reader, name Name) (SubscriptionRoles, error) {
	document, err := Require[struct {
		Auth struct {
			Roles SubscriptionRoles `json:"subscription_auth_roles"`
		} `json:"auth_policies"`
	}](ctx, r, name.InNamespace().Path())
	return document.Auth.Roles, err
}
