package chaos

import (
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// riskyChangeDelay is shorter than the default, and still well above the time that one apply takes.
const riskyChangeDelay = 2 * time.Second

// replicas are two providers with leader election. The spare runs only while it takes over from a frozen leader.
type replicas struct {
	t             *testing.T
	leader, spare *testenv.Provider
	lease         *testenv.Object
	// reads is locked to hold up the providers' reads at the proxy.
	reads sync.RWMutex
}

// startReplicas starts Kubernetes and a leader, whose default config leads to a proxy.
func startReplicas(t *testing.T, proxy *testenv.Proxy) (*testenv.Kubernetes, *replicas) {
	flags := []string{"--poll=2s", "--debug", "--leader-election", "--leader-election-namespace=default", "--risky-change-delay=" + riskyChangeDelay.String()}
	stack := testenv.StartStack(t, &testenv.Pulsar{URL: proxy.URL}, flags...)
	r := &replicas{t: t, leader: stack.Provider, lease: stack.Kubernetes.In(t, "default").Object("coordination.k8s.io/v1", "Lease", "crossplane-leader-election-provider-pulsar")}
	testenv.Eventually(t, func() error {
		return r.lease.TryPatch("{}") // It fails until the leader has made the lease.
	})
	r.spare = testenv.StartProvider(t, stack.Kubernetes.ProviderKubeconfig, flags...)
	r.spare.Kill()
	return stack.Kubernetes, r
}

// gate adds to a proxy's faults the means to hold up reads.
func (r *replicas) gate(choose func(*http.Request) testenv.Fault) func(*http.Request) testenv.Fault {
	return func(request *http.Request) testenv.Fault {
		if request.Method == http.MethodGet {
			r.reads.RLock()
			defer r.reads.RUnlock()
		}
		return choose(request)
	}
}

// expireLease stands in for the minute that a silent leader's lease takes to run out.
func (r *replicas) expireLease() { r.lease.Patch(`spec: {holderIdentity: ""}`) }

// crash kills the leader and starts it again.
func (r *replicas) crash() {
	r.leader.Kill()
	r.expireLease()
	r.leader.Start(r.t)
}

// freeze lets the leader start on the edits that edit makes, freezes it, and has the spare take over. After wake both
// run, until retire.
//
// The leader is frozen while it waits for reads. Pulsar has no conditional write, so no provider could take back a
// write that it was in the very act of sending.
func (r *replicas) freeze(edit func()) (wake func() (retire func())) {
	old := r.leader
	func() {
		r.reads.Lock()
		defer r.reads.Unlock()
		edit()
		old.Freeze(r.t)
	}()
	r.leader, r.spare = r.spare, old
	r.expireLease()
	r.leader.Start(r.t)
	return func() func() {
		old.Thaw(r.t)
		return old.Kill
	}
}
