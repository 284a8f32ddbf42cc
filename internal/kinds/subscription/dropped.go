package subscription

import (
	"context"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// Dropped reports whether the Topic that owns the subscription's topic lists it in dropSubscriptions.
func (s *subscription) Dropped(ctx context.Context) (bool, error) {
	topics, err := s.PeersIfAny(ctx, converge.PeerQuery{Kind: v1alpha1.TopicKind, Deciding: true, Matches: func(mg v1alpha1.Resource) bool {
		return slices.Contains(mg.(*v1alpha1.Topic).Spec.ForProvider.DropSubscriptions, s.Name.Local)
	}})
	return slices.ContainsFunc(topics, func(topic converge.Peer) bool {
		return topic.Name == s.Name.Parent() && converge.May(topic, xpv2.ManagementActionUpdate) && !meta.IsPaused(topic)
	}), err
}

// guardInForce returns the deletionGuard, which no longer keeps the backlog of a subscription that is dropped.
func (s *subscription) guardInForce(ctx context.Context) (v1alpha1.DeletionGuard, error) {
	guard := s.spec.DeletionGuard
	if guard == v1alpha1.GuardNone || guard == v1alpha1.GuardClients {
		return guard, nil
	}
	dropped, err := s.Dropped(ctx)
	if dropped {
		guard = v1alpha1.GuardClients
	}
	return guard, err
}
