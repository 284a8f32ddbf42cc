// Command provider is the Crossplane provider for Apache Pulsar.
package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/alecthomas/kong"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/customresourcesgate"
	corev1 "k8s.io/api/core/v1"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients"
	"github.com/provider-pulsar/provider-pulsar/internal/controller"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/config"
	"github.com/provider-pulsar/provider-pulsar/internal/version"
)

type flags struct {
	Poll             time.Duration `default:"1m" help:"How often each resource is checked for drift."`
	FullRead         time.Duration `default:"1h" help:"How often, at least, each policy is read although nothing suggests that it has changed."`
	MaxReconcileRate int           `default:"10" help:"How many resources of a kind are reconciled at once on one Pulsar cluster."`

	RiskyChangeDelay time.Duration `default:"5s" help:"How long a change that could lose messages waits for edits of related resources."`

	MaxAdminRate     float64       `default:"1000" help:"The most admin calls a second on one config."`
	MaxAdminInFlight int           `default:"16" help:"The most admin calls at once on one config."`
	AdminTimeout     time.Duration `default:"30s" help:"The deadline of one admin call."`

	LeaderElection          bool   `short:"l" env:"LEADER_ELECTION" default:"${inPod}" help:"Run only while holding a lease, so that two replicas never write at once. It is on by default in a pod."`
	LeaderElectionNamespace string `env:"POD_NAMESPACE" help:"The Kubernetes namespace of the lease. The default is the pod's."`
	MetricsBindAddress      string `default:":8080" help:"Where to serve metrics. 0 is off."`
	HealthProbeBindAddress  string `default:":8081" help:"Where to serve /healthz and /readyz. 0 is off."`
	PprofBindAddress        string `default:"0" help:"Where to serve Go's profiles, which ask for no credentials. 0 is off."`

	Debug   bool             `short:"d" help:"Log every reconcile."`
	Version kong.VersionFlag `help:"Print the version."`
}

// Validate is called by kong.
func (f *flags) Validate() error {
	if f.Poll <= 0 || f.FullRead <= 0 || f.MaxReconcileRate <= 0 || f.MaxAdminRate <= 0 || f.MaxAdminInFlight <= 0 || f.AdminTimeout <= 0 {
		return errors.New("--poll, --full-read, --admin-timeout and the --max flags must be above 0")
	}
	return nil
}

func main() {
	// Even one replica overlaps with the next during a rolling update. The kubelet sets the first variable, and Crossplane the second.
	inPod := os.Getenv("KUBERNETES_SERVICE_HOST") != "" || os.Getenv("POD_NAMESPACE") != ""
	var f flags
	cli := kong.Parse(&f, kong.Name("provider"), kong.Description("The Crossplane provider for Apache Pulsar."), kong.Vars{"version": version.Version, "inPod": strconv.FormatBool(inPod)})
	cli.FatalIfErrorf(run(f))
}

func run(f flags) error {
	logger := zap.New(zap.UseDevMode(f.Debug))
	ctrl.SetLogger(logger)
	klog.SetLogger(logger)

	kube, err := ctrl.GetConfig()
	if err != nil {
		return fmt.Errorf("cannot find the API server; set KUBECONFIG: %w", err)
	}
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), extv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return err
	}
	byObject := config.CacheOptions()
	byObject[&extv1.CustomResourceDefinition{}] = cache.ByObject{Transform: customresourcesgate.TransformStripCRDSchema}

	options := ctrl.Options{
		Scheme: scheme,
		Cache:  cache.Options{DefaultTransform: cache.TransformStripManagedFields(), ByObject: byObject},
		// A reconcile must see the pin and the record of owned fields that the one before it wrote.
		Client:                 client.Options{Cache: &client.CacheOptions{EnableReadYourWritesConsistency: new(true)}},
		Metrics:                metrics.Options{BindAddress: f.MetricsBindAddress},
		HealthProbeBindAddress: f.HealthProbeBindAddress,
		PprofBindAddress:       f.PprofBindAddress,
	}
	var lease *controller.Lease
	if f.LeaderElection {
		if lease, err = controller.Elect(kube, f.LeaderElectionNamespace, &options); err != nil {
			return err
		}
	}
	mgr, err := ctrl.NewManager(kube, options)
	if err != nil {
		return err
	}
	err = errors.Join(
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("ping", healthz.Ping),
		controller.Setup(mgr, controller.Options{
			Log: logging.NewLogrLogger(logger), Poll: f.Poll, FullRead: f.FullRead, Concurrency: f.MaxReconcileRate,
			RiskyChangeDelay: f.RiskyChangeDelay, Lease: lease,
			Limits: clients.Limits{Rate: f.MaxAdminRate, InFlight: f.MaxAdminInFlight, Timeout: f.AdminTimeout},
		}),
	)
	if err != nil {
		return err
	}
	return mgr.Start(ctrl.SetupSignalHandler())
}
