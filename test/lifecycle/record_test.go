package lifecycle

import (
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// kubectl runs kubectl with -f and a manifest, in the scene's namespace.
func (s *scene) kubectl(verb, manifest string) {
	s.t.Helper()
	// kubectl takes what starts with a brace for JSON.
	file := testenv.WriteFile(s.t, filepath.Join(s.t.TempDir(), "manifest.yaml"), "---\n"+strings.ReplaceAll(manifest, "$NS", s.Name))
	stack.Kubernetes.Kubectl(s.t, verb, "--namespace", s.Name, "--filename", file)
}

func (s *scene) topic(name string) *testenv.Object {
	return s.Object(testenv.APIVersion, "Topic", name)
}

func TestAFieldRemovedBehindAProxysErrorIsUnsetLater(t *testing.T) {
	for name, fault := range map[string]testenv.Fault{"405": testenv.Page(http.StatusMethodNotAllowed), "406": testenv.Page(http.StatusNotAcceptable)} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			proxy := s.proxy()
			topic := s.Managed("Topic", "orders", inShop+", messageTTL: 1h", viaProxy).WaitReady()
			proxy.Inject(func(r *http.Request) testenv.Fault {
				if strings.HasSuffix(r.URL.Path, "/messageTTL") {
					return fault
				}
				return nil
			})
			topic.Edit("messageTTL: null").WaitFor("Ready=False", name)
			proxy.Heal()
			topic.WaitReady()
			s.admin.Expect(s.ordersPath+"/messageTTL", "")
		})
	}
}

func TestAFieldDroppedByKubectlReplaceIsUnset(t *testing.T) {
	s := newScene(t)
	topic := s.Managed("Topic", "orders", inShop+", adoptionPolicy: Fail, maxProducers: 3, properties: {a: b}").WaitReady()
	s.kubectl("replace", testenv.Manifest("Topic", "orders", inShop+", adoptionPolicy: Fail"))
	topic.WaitReady()
	s.admin.Expect(s.ordersPath+"/maxProducers", "")
	s.admin.Expect(s.ordersPath+"/properties", "{}")
}

func TestAFieldWrittenJustAsKubectlReplaceDropsItIsUnset(t *testing.T) {
	s := newScene(t)
	proxy, replaced := s.proxy(), make(chan struct{})
	proxy.Inject(func(r *http.Request) testenv.Fault {
		if r.Method != http.MethodPost {
			return nil
		}
		proxy.Heal()
		return testenv.Before(func() {
			defer close(replaced)
			s.kubectl("replace", testenv.Manifest("Topic", "orders", inShop+", adoptionPolicy: Fail", viaProxy))
		})
	})
	topic := s.Managed("Topic", "orders", inShop+", adoptionPolicy: Fail, maxProducers: 3", viaProxy)
	<-replaced
	topic.WaitReady()
	s.admin.Expect(s.ordersPath+"/maxProducers", "")
}

func TestAFieldDroppedAfterADumpWasAppliedIsUnset(t *testing.T) {
	s := newScene(t)
	s.kubectl("apply", testenv.Manifest("Topic", "orders", inShop+", maxProducers: 3"))
	topic := s.topic("orders").WaitReady()
	// With these in its copy of the manifest, kubectl would refuse the next apply.
	generated := regexp.MustCompile(`(?m)^  (resourceVersion|uid|creationTimestamp|generation): .*\n`)
	s.kubectl("apply", generated.ReplaceAllString(stack.Kubernetes.Kubectl(t, "get", "ptopic", "orders", "--namespace", s.Name, "--output", "yaml"), ""))
	s.kubectl("apply", testenv.Manifest("Topic", "orders", inShop))
	topic.WaitReady()
	s.admin.Expect(s.ordersPath+"/maxProducers", "")
	topic.Delete().WaitGone()
}

func TestTheFinalizerReturnsAfterKubectlReplaceWithNoPollAndNoBroker(t *testing.T) {
	s := newScene(t)
	proxy := s.proxy()
	manifest := strings.Replace(testenv.Manifest("Topic", "orders", inShop, viaProxy), "metadata: {", "metadata: {annotations: {crossplane.io/poll-interval: 1h}, ", 1)
	topic := s.Apply(manifest).WaitReady()
	proxy.InjectAll(testenv.HangUp)
	s.kubectl("replace", manifest)
	topic.WaitField("metadata.finalizers", "[finalizer.managedresource.crossplane.io]")
	topic.WaitField("metadata.annotations["+testenv.Group+"/pinned-name]", "persistent://$NS/shop/orders")
}

func TestQuickRenamesKeepTheRecord(t *testing.T) {
	for _, pause := range []time.Duration{0, 20 * time.Millisecond, 200 * time.Millisecond} {
		t.Run(pause.String(), func(t *testing.T) {
			s := newScene(t)
			const orders = "name: $NS/shop/orders, adoptionPolicy: Fail"
			topic := s.Managed("Topic", "first", orders+", maxProducers: 3").WaitReady()
			s.admin.Put(s.ordersPath+"/subscription/billing", "")
			for i := range 6 {
				next := s.Managed("Topic", fmt.Sprint("renamed-", i), orders)
				topic.DeleteAsRead()
				topic = next
				time.Sleep(pause) // This sets the pace, so that each rename meets the one before it at another stage.
			}
			topic.WaitReady()
			s.admin.Expect(s.ordersPath+"/maxProducers", "")
			s.admin.Expect(s.ordersPath+"/subscriptions", "[billing]")
		})
	}
}

func TestTheLargestSetOfPropertiesCanBeAppliedAndRemoved(t *testing.T) {
	s := newScene(t)
	properties := make([]string, 500)
	for i := range properties {
		properties[i] = fmt.Sprintf("k%03d%s: v", i, strings.Repeat("x", 249))
	}
	manifest := func(properties []string) string {
		return testenv.Manifest("Topic", "orders", inShop+", properties: {"+strings.Join(properties, ", ")+"}")
	}
	s.kubectl("apply", manifest(properties))
	topic := s.topic("orders").WaitReady()
	s.kubectl("apply", manifest(properties[2:]))
	topic.WaitReady()

	var stored map[string]string
	if s.admin.Decode(s.ordersPath+"/properties", &stored); len(stored) != len(properties)-2 {
		t.Errorf("the topic has %d properties, want %d", len(stored), len(properties)-2)
	}
	topic.Delete().WaitGone()
}

func TestAFieldRemovedWhileTheBrokerShowsNoPolicyIsUnsetLater(t *testing.T) {
	s := newScene(t)
	proxy := s.proxy()
	topic := s.Managed("Topic", "orders", inShop+", maxProducers: 3", viaProxy).Patch("metadata: {annotations: {crossplane.io/poll-interval: 1h}}").WaitReady().Reconcile(1)
	// So answers a broker that is shutting down.
	proxy.Inject(func(r *http.Request) testenv.Fault {
		if strings.HasSuffix(r.URL.Path, "/maxProducers") {
			return testenv.Swallow
		}
		return nil
	})
	// A reconcile that follows at once meets the same broker.
	topic.Edit("maxProducers: null").WaitReady().Reconcile(1)
	proxy.Heal()
	topic.Reconcile(1)
	s.admin.Expect(s.ordersPath+"/maxProducers", "")
}

func TestARenameWithoutDeleteWaitsForTheSuccessorsReference(t *testing.T) {
	s := newScene(t)
	old := s.Managed("Topic", "old", "name: orders, maxProducers: 3, "+inShop, neverDelete).WaitReady()
	topic := s.Managed("Topic", "orders", "namespaceRef: {name: shop}, adoptionPolicy: Fail", neverDelete)
	topic.WaitFor("Ready=False", "ReferenceNotReady")
	waitBlocked(old.Delete(), "may be taking over")
	s.Managed("Namespace", "shop", "tenant: $NS", neverDelete)
	topic.WaitReady()
	s.admin.Expect(s.ordersPath+"/maxProducers", "")
}

func TestAnInterruptedDeleteIsUndoneBeforeTheResourceLeavesWithoutDeleting(t *testing.T) {
	s := newScene(t)
	proxy := s.proxy()
	topic := s.Managed("Topic", "orders", inShop+", partitions: 2", viaProxy).WaitReady()
	s.admin.Put(s.ordersPath+"/subscription/billing", "")
	var taken, down atomic.Bool
	down.Store(true)
	proxy.Inject(func(r *http.Request) testenv.Fault {
		switch {
		case r.Method == http.MethodDelete && !taken.Swap(true):
			s.admin.Delete(s.ordersPath + "-partition-0")
		case r.Method != http.MethodDelete && (r.Method == http.MethodGet || !down.Load()):
			return nil
		}
		return testenv.Page(http.StatusServiceUnavailable)
	})
	topic.Delete().WaitFor("Ready=False", "cannot restore")
	topic.Patch("spec: {"+neverDelete+"}").WaitFor("Ready=False", "must be undone")
	down.Store(false)
	topic.WaitGone()
	s.admin.Expect(s.ordersPath+"-partition-0/subscriptions", "[billing]")
}
