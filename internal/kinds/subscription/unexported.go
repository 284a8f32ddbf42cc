package subscription

import (
	"context"
	"maps"
	"slices"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// unexported lists the roles that a namespace admits to its subscriptions, and the rates of a topic's subscriptions.
func unexported(ctx context.Context, site *converge.Site) (all []converge.Unexported, err error) {
	if site.IsNamespace() {
		return unexportedRoles(ctx, site)
	}
	records, err := site.Records(ctx)
	if err != nil {
		return nil, err
	}
	// One subscription's rate has the form of the rate that a topic gives to each.
	row := policy.Topic.Row("subscriptionDispatchRate")
	for _, name := range namesIn(site.Name, records) {
		for _, level := range []struct{ query, field string }{{"", "its own dispatchRate"}, {converge.Global, "its own global dispatchRate"}} {
			body, err := site.Direct.Read(ctx, site.Name.Path(name.Local, "dispatchRate")+level.query)
			if site.Unavailable(row, err) {
				return all, nil
			} else if err != nil {
				return all, err
			}
			if rate, err := row.Decode(body); err != nil {
				return all, err
			} else if rate != "" {
				all = append(all, converge.Unexported{Name: name, Field: level.field, Value: row.Describe(rate)})
			}
		}
	}
	return all, nil
}

func unexportedRoles(ctx context.Context, site *converge.Site) (all []converge.Unexported, err error) {
	document, err := pulsar.Require[struct {
		Auth struct {
			Roles map[string][]string `json:"subscription_auth_roles"`
		} `json:"auth_policies"`
	}](ctx, site.Shared, site.Name.Path())
	name := site.Name
	for _, name.Local = range slices.Sorted(maps.Keys(document.Auth.Roles)) {
		// An empty list admits every role, as no list does.
		if roles := document.Auth.Roles[name.Local]; len(roles) > 0 {
			all = append(all, converge.Unexported{Name: name, Field: "the subscription's list of roles", Value: converge.List(converge.Sorted(roles))})
		}
	}
	return all, err
}
