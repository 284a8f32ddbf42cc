package lifecycle

import (
	"errors"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// This test is not parallel, since all share the provider.
func TestAProviderThatWasFrozenWritesNoOldSpec(t *testing.T) {
	s := newSerialScene(t)
	proxy, frozen := s.proxy(), make(chan struct{})
	topic := s.Managed("Topic", "orders", inShop+", messageTTL: 1s, maxProducers: 1", viaProxy).WaitReady()

	// The provider stops in the middle of a reconcile, and its read is answered only after the other's writes.
	var first sync.Once
	applied := make(chan struct{})
	proxy.Inject(func(r *http.Request) (fault testenv.Fault) {
		if strings.HasSuffix(r.URL.Path, "/orders/partitions") {
			first.Do(func() {
				fault = testenv.Before(func() {
					stack.Provider.Freeze(t)
					close(frozen)
					<-applied
				})
			})
		}
		return fault
	})
	topic.Patch("metadata: {annotations: {crossplane.io/reconcile-requested-at: now}}")
	<-frozen
	thaw := sync.OnceFunc(func() {
		close(applied)
		stack.Provider.Thaw(t)
	})
	defer thaw()

	standby := testenv.StartProvider(t, stack.Kubernetes.ProviderKubeconfig)
	topic.Edit("messageTTL: 7d, maxProducers: 2").WaitReady()
	standby.Kill()
	s.addBacklog("orders", 8)

	before := len(s.admin.Writes(s.Name))
	thaw()
	topic.Reconcile(2).WaitReady()
	if writes := s.admin.Writes(s.Name)[before:]; len(writes) > 0 {
		t.Errorf("the provider woke and sent %v", writes)
	}
	s.expectUnread("orders", 8)
}

// This test is not parallel, since the provider that it starts would serve the others too.
func TestAProviderInAPodTakesALeaseUnasked(t *testing.T) {
	s := newSerialScene(t)
	testenv.StartProcess(t, testenv.Command{
		Name: "provider",
		Args: []string{testenv.Build(t, "./cmd/provider"), "--metrics-bind-address=0", "--health-probe-bind-address=0"},
		Env:  []string{"KUBECONFIG=" + stack.Kubernetes.ProviderKubeconfig, "KUBERNETES_SERVICE_HOST=127.0.0.1", "POD_NAMESPACE=" + s.Name},
	})
	lease := s.Object("coordination.k8s.io/v1", "Lease", "crossplane-leader-election-provider-pulsar")
	testenv.Eventually(t, func() error {
		if !lease.Exists() || lease.Field("spec.holderIdentity") == "" {
			return errors.New("nobody holds the lease")
		}
		return nil
	})
}
