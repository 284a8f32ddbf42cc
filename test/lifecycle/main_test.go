// Package lifecycle tests how resources come to own things in Pulsar, and how they let go.
package lifecycle

import (
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv/app"
)

var stack *testenv.Stack

func TestMain(m *testing.M) {
	testenv.Main(m, func(t testenv.T) {
		stack = testenv.StartStack(t, testenv.StartPulsar(t, testenv.PulsarOptions{Conf: testenv.Conf{"enableShadowTopics": "true"}}))
	})
}

// Parts of a spec.
const (
	inShop      = "namespace: $NS/shop"
	observeOnly = "managementPolicies: [Observe]"
	neverDelete = "managementPolicies: [Observe, Create, Update]"
	viaProxy    = "providerConfigRef: {kind: ProviderConfig, name: proxy}"
)

// A scene is a Kubernetes namespace, and a Pulsar tenant of the same name with the namespace shop.
type scene struct {
	*testenv.Namespace

	t     *testing.T
	admin testenv.Admin
	// The name of the Pulsar namespace, and of a topic in it that does not exist yet.
	shop, orders string
	// Their admin paths.
	shopPath, ordersPath string
}

func newScene(t *testing.T) *scene {
	t.Parallel()
	return newSerialScene(t)
}

func newSerialScene(t *testing.T) *scene {
	s := &scene{Namespace: stack.Kubernetes.NewNamespace(t), t: t, admin: stack.Pulsar.Admin(t)}
	s.shop, s.orders = s.Name+"/shop", s.Name+"/shop/orders"
	s.shopPath, s.ordersPath = "namespaces/"+s.shop, "persistent/"+s.orders
	s.admin.CreateNamespace(s.shop)
	return s
}

func (s *scene) app() app.App { return app.Connect(s.t, stack.Pulsar) }

// config applies a ProviderConfig that needs no credentials.
func (s *scene) config(name, url string) {
	s.t.Helper()
	s.Apply(`{apiVersion: ` + testenv.APIVersion + `, kind: ProviderConfig, metadata: {name: ` + name + `}, spec: {webServiceURL: "` + url + `"}}`)
}

// proxy starts the proxy that viaProxy leads to.
func (s *scene) proxy() *testenv.Proxy {
	s.t.Helper()
	proxy := testenv.StartProxy(s.t, stack.Pulsar)
	s.config("proxy", proxy.URL)
	return proxy
}

// expectTopic checks whether the broker has a topic of this short name in shop.
func (s *scene) expectTopic(name string, want bool) {
	s.t.Helper()
	if got := s.admin.Exists("persistent/" + s.shop + "/" + name + "/partitions"); got != want {
		s.t.Errorf("topic %s exists: %t, want %t", name, got, want)
	}
}

// expectQuiet checks that further passes over a resource write nothing to the tenant.
func (s *scene) expectQuiet(o *testenv.Object) {
	s.t.Helper()
	before := len(s.admin.Writes(s.Name))
	o.Reconcile(3)
	if writes := s.admin.Writes(s.Name)[before:]; len(writes) > 0 {
		s.t.Errorf("%s went on writing: %v", o, writes)
	}
}

// waitBlocked waits until a resource says that its deletion waits.
func waitBlocked(o *testenv.Object, texts ...string) {
	o.WaitFor("Ready=False", append(texts, "DeletionBlocked")...)
}
