// Package lifecycle runs every kind on crossplane-runtime's managed reconciler, and adds what the kinds
// share: names and pins, conflicts, adoption, the ownership record, conditions, events and polling.
package lifecycle

import (
	"context"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/crossplane-runtime/v2/pkg/statemetrics"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/record"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/config"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/queue"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// A Kind is what is particular to one kind of managed resource.
type Kind[M v1alpha1.Resource] struct {
	Name string
	// Mentions, if set, returns the Pulsar names in a spec beside the resource's own. The config must
	// allow them all. It runs before there is a Session.
	Mentions func(ctx context.Context, p *Pass, mg M) ([]pulsar.Name, error)
	// Connect returns the client for one pass over a resource.
	Connect func(p *Pass, mg M) External
}

// An External acts on the thing in Pulsar that one resource stands for.
type External interface {
	// Observe compares it with the spec, and fills status.atProvider. It also runs after Create and
	// after changes, where reads through the Session cost nothing. Updating is applying the plan's changes.
	// Beside an error, the plan's Exists may say that it is safe to go on to Delete.
	Observe(ctx context.Context) (converge.Plan, error)
	// Create creates it. What Create leaves out, the next plan's changes add.
	Create(ctx context.Context) error
	// Delete deletes it, or says with ReasonDeletionBlocked what it waits for.
	Delete(ctx context.Context) error
}

// Env is what the controllers of all kinds share.
type Env struct {
	Manager ctrl.Manager
	Configs *config.Configs
	Log     logging.Logger
	Metrics *Metrics
	Waiters *Waiters
	// Snapshots also holds the poll interval.
	Snapshots *converge.Snapshots
	// Concurrency is how many resources of a kind are reconciled at once on one Pulsar cluster.
	Concurrency int

	locks sync.Map // clusterID to *converge.Locks
}

const (
	// lanes is how many Pulsar clusters can hang before the others have to wait for a worker.
	lanes = 16
	// passTimeout leaves room for a namespace with every policy on a slow broker.
	passTimeout     = 3 * time.Minute
	firstRetry      = 500 * time.Millisecond
	metricsInterval = 5 * time.Second
)

// A reconciler is the controller of one kind.
type reconciler[M v1alpha1.Resource] struct {
	*Env
	kind     Kind[M]
	kube     client.Client
	events   record.EventRecorder
	managed  *managed.Reconciler
	queue    *queue.Lanes[reconcile.Request]
	attempts attempts
	// claims holds the names that are being pinned just now, and who by.
	claims sync.Map
	// published holds each resource's connection Secret as it was last written or checked.
	published sync.Map
}

// Setup starts the kind's controller.
func (k Kind[M]) Setup(ctx context.Context, env *Env) error {
	mgr, gvk := env.Manager, v1alpha1.SchemeGroupVersion.WithKind(k.Name)
	name := managed.ControllerName(gvk.GroupKind().String())
	r := &reconciler[M]{Env: env, kind: k, kube: mgr.GetClient()}
	// Crossplane grants providers only the core events API.
	r.events = mgr.GetEventRecorderFor(name)

	r.managed = managed.NewReconciler(passManager{mgr, passClient[M]{r.kube, r}}, resource.ManagedKind(gvk),
		managed.WithTypedExternalConnector[M](r),
		managed.WithManagementPolicies(),
		managed.WithReconcilerSupportedManagementPolicies(supportedPolicies()),
		// The pin is stored before anything is created, so an interrupted create just goes on.
		managed.WithDeterministicExternalName(true),
		managed.WithCreationGracePeriod(0),
		// Names and references are resolved in Connect, on a copy, and the finalizer comes with the pin.
		managed.WithInitializers(),
		managed.WithReferenceResolver(managed.ReferenceResolverFn(func(context.Context, resource.Managed) error { return nil })),
		managed.WithFinalizer(resource.FinalizerFns{
			AddFinalizerFn:    func(context.Context, resource.Object) error { return nil },
			RemoveFinalizerFn: r.finalize,
		}),
		managed.WithProviderConfigUsageCleaner(env.Configs),
		managed.WithPollInterval(env.Snapshots.Poll),
		managed.WithMinPollInterval(time.Second),
		managed.WithTimeout(passTimeout),
		managed.WithLogger(env.Log.WithValues("controller", name)),
		managed.WithRecorder(runtimeEvents{r.events}),
		managed.WithMetricRecorder(env.Metrics.runtime),
	)

	if err := r.index(ctx); err != nil {
		return err
	}
	list, err := newList(mgr.GetScheme(), k.Name)
	if err != nil {
		return err
	}
	if err := mgr.Add(statemetrics.NewMRStateRecorder(uncopied{r.kube}, env.Log, env.Metrics.state, list, metricsInterval)); err != nil {
		return err
	}
	env.Metrics.blocked.WithLabelValues(k.Name)

	return ctrl.NewControllerManagedBy(mgr).Named(name).
		Watches(r.newResource(), watcher{}).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: lanes * env.Concurrency,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](firstRetry, min(env.Snapshots.Poll, time.Minute)),
			NewQueue: func(name string, limiter workqueue.TypedRateLimiter[reconcile.Request]) workqueue.TypedRateLimitingInterface[reconcile.Request] {
				inner := priorityqueue.New(name, func(o *priorityqueue.Opts[reconcile.Request]) { o.RateLimiter = limiter })
				r.queue = queue.NewLanes(inner, env.Concurrency, func(req reconcile.Request) string { return r.lane(ctx, req) })
				return r.queue
			},
		}).
		Complete(r)
}

func (r *reconciler[M]) newResource() M {
	return resource.MustCreateObject(v1alpha1.SchemeGroupVersion.WithKind(r.kind.Name), r.kube.Scheme()).(M)
}

// lane returns the URL that a resource's calls go to. clusterID would not do: anyone can claim any.
func (r *reconciler[M]) lane(ctx context.Context, req reconcile.Request) string {
	mg := r.newResource()
	if r.kube.Get(ctx, req.NamespacedName, mg, client.UnsafeDisableDeepCopy, client.DisableReadYourWritesConsistency) != nil {
		return ""
	}
	cfg, err := r.Configs.Get(ctx, mg)
	if err != nil {
		return ""
	}
	return cfg.WebServiceURL
}

// supportedPolicies are all combinations that can observe. The runtime's own list lacks some, such as
// Observe, Update and Delete.
func supportedPolicies() []sets.Set[xpv2.ManagementAction] {
	all := []sets.Set[xpv2.ManagementAction]{sets.New(xpv2.ManagementActionObserve)}
	for _, action := range []xpv2.ManagementAction{
		xpv2.ManagementActionCreate, xpv2.ManagementActionUpdate, xpv2.ManagementActionDelete, xpv2.ManagementActionLateInitialize,
	} {
		for _, without := range all {
			all = append(all, without.Clone().Insert(action))
		}
	}
	return append(all, sets.New(xpv2.ManagementActionAll), sets.New[xpv2.ManagementAction]())
}
