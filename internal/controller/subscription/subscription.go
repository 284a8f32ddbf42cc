// Package subscription converges durable subscriptions.
package subscription

import (
	"context"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/lifecycle"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/guard"
)

// Kind is Subscription.
var Kind = lifecycle.Kind[*v1alpha1.Subscription]{
	Name:    v1alpha1.SubscriptionKind,
	Connect: func(p *lifecycle.Pass, mg *v1alpha1.Subscription) lifecycle.External { return &external{p, mg} },
}

type external struct {
	*lifecycle.Pass
	subscription *v1alpha1.Subscription
}

func (e *external) Observe(ctx context.Context) (converge.Plan, error) {
	plan, seen, err := e.Session.Subscription(ctx, e.Name, &e.subscription.Spec.ForProvider, e.Options())
	if err == nil {
		e.subscription.Status.AtProvider = seen
	}
	return plan, err
}

func (e *external) Create(ctx context.Context) error {
	return e.Session.CreateSubscription(ctx, e.Name, &e.subscription.Spec.ForProvider)
}

func (e *external) Delete(ctx context.Context) error {
	return guard.DeleteSubscription(ctx, e.Session.Client, e.Name, e.subscription.Spec.ForProvider.DeletionGuard)
}
