package lifecycle

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv/gitops"
)

// Every wait for Ready, in any suite, runs the health checks. These tests add the states that no other test waits for.

// expectWritten runs kubectl, and judges the object in its reply, which the provider cannot have seen yet.
func (s *scene) expectWritten(want gitops.Health, args ...string) {
	s.t.Helper()
	u := &unstructured.Unstructured{}
	testenv.Check(s.t, u.UnmarshalJSON([]byte(stack.Kubernetes.Kubectl(s.t, append(args, "--namespace", s.Name, "--output=json")...))))
	if err := testenv.HealthChecks(s.t).Expect(u, want); err != nil {
		s.t.Errorf("after kubectl %s: %v", args, err)
	}
}

func TestHealthFollowsATopicThroughItsEdits(t *testing.T) {
	s := newScene(t)
	edit := func(forProvider string) {
		t.Helper()
		s.expectWritten(gitops.Progressing, "patch", "ptopic/orders", "--type=merge", "--patch", "spec: {forProvider: {"+forProvider+"}}")
	}
	manifest := strings.ReplaceAll(testenv.Manifest("Topic", "orders", inShop+", partitions: 2"), "$NS", s.Name)
	s.expectWritten(gitops.Progressing, "create", "--filename", testenv.WriteFile(t, t.TempDir()+"/topic.yaml", "---\n"+manifest))
	topic := s.Object(testenv.APIVersion, "Topic", "orders").WaitHealth(gitops.Healthy)
	s.Managed("Topic", "observer", "name: "+s.orders, observeOnly).WaitHealth(gitops.Healthy)

	t.Log("A bad edit fails in Flux too, although an earlier generation was Ready.")
	edit("schemaInfo: {type: JSON, schema: '{'}")
	topic.WaitHealth(gitops.Degraded, "InvalidSpec: ", "schema")
	edit("schemaInfo: null")
	topic.WaitHealth(gitops.Healthy).WaitField("status.observedGeneration", "3")

	topic.Patch(`metadata: {annotations: {crossplane.io/paused: "true"}}`).WaitHealth(gitops.Healthy, "ReconcilePaused")
	edit("maxProducers: 3")
	topic.WaitFor("Ready=Unknown", "Paused")
	topic.Patch(`metadata: {annotations: {crossplane.io/paused: null}}`).WaitReady()
	s.admin.Expect(s.ordersPath+"/maxProducers", "3")

	t.Log("The API server refuses this name of a Secret.")
	topic.Patch("spec: {writeConnectionSecretToRef: {name: Not_A_Name}}").WaitFor("Ready=False", "ProviderError")
	topic.Delete().WaitGone()
}

func TestHealthOfAConfigFollowsItsEdits(t *testing.T) {
	s := newScene(t)
	s.proxy().InjectAll(testenv.HangUp)
	config := s.Object(testenv.APIVersion, "ProviderConfig", "proxy").Patch("spec: {clusterID: probe-again}")
	config.WaitHealth(gitops.Degraded, "BrokerUnreachable: webServiceURL")
	s.Managed("Topic", "orders", inShop, viaProxy).WaitHealth(gitops.Progressing, "BrokerUnreachable")

	s.expectWritten(gitops.Progressing, "patch", "providerconfig/proxy", "--type=merge", "--patch", "spec: {webServiceURL: '"+stack.Pulsar.URL+"'}")
	config.WaitHealth(gitops.Healthy)
	s.Object(testenv.APIVersion, "Topic", "orders").WaitHealth(gitops.Healthy)
	config.Delete().WaitFor("Terminating=True")
	config.WaitHealth(gitops.Progressing)
}

func TestADeletionThatIsUnderWayIsProgressing(t *testing.T) {
	s := newScene(t)
	proxy := s.proxy()
	tenant := s.Managed("Tenant", "leaving", "name: $NS-leaving", viaProxy).WaitReady()
	// The reconcile that would see the tenant gone gets no answer until the state before it has been judged.
	var deleted atomic.Bool
	judged := make(chan struct{})
	proxy.Inject(func(r *http.Request) testenv.Fault {
		if r.Method == http.MethodDelete {
			deleted.Store(true)
		} else if deleted.Load() {
			return testenv.Before(func() {
				select {
				case <-judged:
				case <-r.Context().Done():
				}
			})
		}
		return nil
	})
	tenant.Delete().WaitFor("Ready=False", "Deleting")
	close(judged)
	tenant.WaitGone()
}
