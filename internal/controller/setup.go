// Package controller starts the provider's controllers.
package controller

import (
	"context"
	"fmt"
	"time"

	xpcontroller "github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/gate"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/customresourcesgate"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/cluster"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/config"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/function"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/grant"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/lifecycle"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/namespace"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/subscription"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/tenant"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/topic"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

var kinds = map[string]func(context.Context, *lifecycle.Env) error{
	tenant.Kind.Name:       tenant.Kind.Setup,
	namespace.Kind.Name:    namespace.Kind.Setup,
	topic.Kind.Name:        topic.Kind.Setup,
	cluster.Kind.Name:      cluster.Kind.Setup,
	function.Sink.Name:     function.Sink.Setup,
	function.Source.Name:   function.Source.Setup,
	function.Function.Name: function.Function.Setup,
	grant.Kind.Name:        grant.Kind.Setup,
	subscription.Kind.Name: subscription.Kind.Setup,
}

// Options are the provider's settings.
type Options struct {
	Log            logging.Logger
	Poll, FullRead time.Duration
	Concurrency    int
	Limits         clients.Limits
}

// Setup starts the controllers of the configs, and that of each managed kind once its CRD is there.
// With safe-start, any of them may never be.
func Setup(mgr ctrl.Manager, o Options) error {
	waiters := &lifecycle.Waiters{}
	configs, err := config.Setup(mgr, config.Options{Poll: o.Poll, Limits: o.Limits, Log: o.Log, Changed: waiters.ConfigChanged})
	if err != nil {
		return err
	}
	metrics.Registry.MustRegister(clients.Collectors()...)
	env := &lifecycle.Env{
		Manager: mgr, Configs: configs, Log: o.Log, Waiters: waiters, Concurrency: o.Concurrency,
		Metrics:   lifecycle.NewMetrics(metrics.Registry),
		Snapshots: &converge.Snapshots{Poll: o.Poll, FullRead: o.FullRead},
	}

	crds := new(gate.Gate[schema.GroupVersionKind])
	for kind, setup := range kinds {
		established := make(chan struct{})
		crds.Register(func() { close(established) }, v1alpha1.SchemeGroupVersion.WithKind(kind))
		err := mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
			select {
			case <-ctx.Done():
				return nil
			case <-established:
			}
			// Discovery lists a kind some time after its CRD is established.
			err := wait.PollUntilContextCancel(ctx, time.Second, true, func(context.Context) (bool, error) {
				_, err := mgr.GetRESTMapper().RESTMapping(schema.GroupKind{Group: v1alpha1.Group, Kind: kind}, v1alpha1.SchemeGroupVersion.Version)
				return err == nil, nil
			})
			if err == nil {
				err = setup(ctx, env)
			}
			if err != nil && ctx.Err() == nil {
				return fmt.Errorf("cannot start the %s controller: %w", kind, err)
			}
			return nil
		}))
		if err != nil {
			return err
		}
	}
	return customresourcesgate.Setup(mgr, xpcontroller.Options{Logger: o.Log, Gate: crds, Groups: []string{v1alpha1.Group}})
}
