// Package topic converges Pulsar topics.
package topic

import (
	"context"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/lifecycle"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/guard"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// Kind is Topic.
var Kind = lifecycle.Kind[*v1alpha1.Topic]{
	Name:     v1alpha1.TopicKind,
	Mentions: mentions,
	Connect:  func(p *lifecycle.Pass, mg *v1alpha1.Topic) lifecycle.External { return &external{p, mg} },
}

// shadowSource is the property that makes a topic serve another's messages.
const shadowSource = "PULSAR.SHADOW_SOURCE"

func mentions(_ context.Context, _ *lifecycle.Pass, mg *v1alpha1.Topic) ([]pulsar.Name, error) {
	names, err := policy.ShadowTopics(&mg.Spec.ForProvider.TopicPolicies)
	if err != nil {
		return nil, reason.New(v1alpha1.ReasonInvalidSpec, "%w", err)
	}
	if text, ok := mg.Spec.ForProvider.Properties[shadowSource]; ok {
		source, err := pulsar.ParseTopic(text)
		if err != nil {
			return nil, reason.New(v1alpha1.ReasonInvalidSpec, "properties: %s: %w", shadowSource, err)
		}
		names = append(names, source)
	}
	return names, nil
}

type external struct {
	*lifecycle.Pass
	topic *v1alpha1.Topic
}

func (e *external) Observe(ctx context.Context) (converge.Plan, error) {
	spec := e.topic.Spec.ForProvider
	o := e.PolicyOptions(ctx, &spec.SharedPolicies, spec.Replication)
	return e.Session.Topic(ctx, e.Name, &spec, &e.topic.Status.AtProvider, o)
}

func (e *external) Create(ctx context.Context) error {
	return e.Session.CreateTopic(ctx, e.Name, &e.topic.Spec.ForProvider)
}

func (e *external) Delete(ctx context.Context) error {
	// The broker drops the topic's grants from the namespace's document.
	return guard.DeleteTopic(ctx, e.Session.Client, e.Name, e.topic.Spec.ForProvider.DeletionGuard, func(write func() error) error {
		return e.Session.WriteDocument(ctx, e.Name, false, write)
	})
}
