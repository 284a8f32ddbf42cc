// Package grant converges what one role may do on one namespace or topic.
package grant

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	kmeta "k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/lifecycle"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/guard"
)

// Kind is Grant.
var Kind = lifecycle.Kind[*v1alpha1.Grant]{
	Name:    v1alpha1.GrantKind,
	Connect: func(p *lifecycle.Pass, mg *v1alpha1.Grant) lifecycle.External { return &external{p, mg} },
}

type external struct {
	*lifecycle.Pass
	grant *v1alpha1.Grant
}

func (e *external) Observe(ctx context.Context) (converge.Plan, error) {
	plan, seen, err := e.Session.Grant(ctx, e.Name, &e.grant.Spec.ForProvider)
	if err != nil {
		return plan, err
	}
	e.grant.Status.AtProvider = seen
	if plan.Exists && meta.WasDeleted(e.grant) && e.Name.Topic != "" {
		// A grant can outlive its topic in the namespace's document, and then no call can revoke it.
		_, err = e.Session.PartitionCount(ctx, e.Name.Parent())
		plan.Exists = !pulsar.IsNotFound(err)
	}
	return plan, pulsar.IgnoreNotFound(err)
}

func (e *external) Create(ctx context.Context) error {
	return e.Session.SetGrant(ctx, e.Name, &e.grant.Spec.ForProvider)
}

func (e *external) Delete(ctx context.Context) error {
	if slices.Contains(e.grant.Spec.ForProvider.Actions, "consume") {
		if err := e.spareConsumers(ctx); err != nil {
			return err
		}
	}
	return e.Session.Revoke(ctx, e.Name)
}

// grace is how long the deletion of a grant's target may follow its own. kubectl and GitOps tools delete
// in any order, and so does the garbage collector, which can be slow to reach all the parts of one owner.
func grace(grant, target v1alpha1.Resource) time.Duration {
	if meta.HaveSameController(grant, target) {
		return 30 * time.Second
	}
	return 5 * time.Second
}

// spareConsumers waits while the target's own deletion may be waiting for this role to drain it.
func (e *external) spareConsumers(ctx context.Context) error {
	const wayOn = "To revoke the whole grant now, set actions to a list without consume, such as [produce]"
	kind := v1alpha1.NamespaceKind
	if e.Name.Topic != "" {
		kind = v1alpha1.TopicKind
	}
	targets, err := e.List(ctx, kind, client.InNamespace(e.grant.Namespace), client.MatchingFields{lifecycle.ByPin: e.Name.Parent().String()})
	// No match means that the kind is not activated.
	if err != nil && !kmeta.IsNoMatchError(err) {
		return err
	}
	for _, target := range targets {
		switch pin := target.GetPin(); {
		case pin == nil || !pin.Owner || pin.Cluster != e.grant.Annotations[v1alpha1.AnnotationPinnedCluster]:
		case meta.WasDeleted(target):
			return guard.Blocked(fmt.Errorf("%s %s is being deleted, and this role may have to drain it first", kind, target.GetName()), wayOn)
		case time.Since(e.grant.DeletionTimestamp.Time) < grace(e.grant, target):
			return guard.Blocked(fmt.Errorf("%s %s may be about to be deleted too, which will show within seconds", kind, target.GetName()), wayOn)
		}
	}
	return nil
}
