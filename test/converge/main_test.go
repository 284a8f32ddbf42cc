// Package converge_test checks, from outside, that tenants, namespaces and topics
// come to be on a real broker what their resources say.
package converge_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/test/policies"
)

var (
	stack *testenv.Stack
	// bookie is the HTTP API of the broker's bookie.
	bookie *testenv.Pulsar
)

func TestMain(m *testing.M) {
	testenv.Main(m, func(t testenv.T) {
		options := policies.Options(t)
		port := fmt.Sprint(testenv.FreePort(t))
		bookie = &testenv.Pulsar{URL: "http://127.0.0.1:" + port}
		maps.Copy(options.Conf, testenv.Conf{
			"httpServerEnabled": "true", "httpServerHost": "127.0.0.1", "httpServerPort": port,
			"httpServerClass": "org.apache.bookkeeper.http.vertx.VertxHttpServer",
			// Idle topics are collected, as on a stock broker, but only a policy makes that happen soon.
			"brokerDeleteInactiveTopicsEnabled":                    "true",
			"brokerDeleteInactiveTopicsFrequencySeconds":           "2",
			"brokerDeleteInactiveTopicsMaxInactiveDurationSeconds": "86400",
		})
		pulsar := testenv.StartPulsar(t, options)
		policies.Furnish(t, pulsar)
		stack = testenv.StartStack(t, pulsar)
	})
}

// A fixture is one test's Kubernetes namespace, and its view of the broker.
type fixture struct {
	*testenv.Namespace
	testenv.Admin

	t *testing.T
	// shop and orders are the admin paths of the Pulsar namespace $NS/shop and of its topic orders.
	shop, orders string
}

// empty is a fixture with nothing on the broker.
func empty(t *testing.T) fixture {
	t.Helper()
	ns := stack.Kubernetes.NewNamespace(t)
	return fixture{
		Namespace: ns, Admin: stack.Pulsar.Admin(t), t: t,
		shop: "namespaces/" + ns.Name + "/shop", orders: "persistent/" + ns.Name + "/shop/orders",
	}
}

// withTenant is a fixture with the tenant $NS, which may use every cluster.
func withTenant(t *testing.T) fixture {
	t.Helper()
	f := empty(t)
	f.Put("tenants/"+f.Name, `{"allowedClusters": ["standalone", "north", "west"]}`)
	return f
}

// withNamespace is a fixture with the Pulsar namespace $NS/shop.
func withNamespace(t *testing.T) fixture {
	t.Helper()
	f := withTenant(t)
	f.Put(f.shop, `{"bundles": {"numBundles": 1}, "replication_clusters": ["standalone"]}`)
	return f
}

// namespace applies the Namespace for $NS/shop, with these fields and no others.
func (f fixture) namespace(fields string, spec ...string) *testenv.Object {
	f.t.Helper()
	return f.Managed("Namespace", "shop", "tenant: $NS, "+fields, spec...)
}

// topic applies the Topic for $NS/shop/orders, with these fields and no others.
func (f fixture) topic(fields string, spec ...string) *testenv.Object {
	f.t.Helper()
	return f.Managed("Topic", "orders", "namespace: $NS/shop, "+fields, spec...)
}

// topicPath is the admin path of a persistent topic in $NS/shop.
func (f fixture) topicPath(name string) string { return "persistent/" + f.Name + "/shop/" + name }

// expectAtRest checks that further passes over the resources write nothing to the tenant $NS.
func (f fixture) expectAtRest(resources ...*testenv.Object) {
	f.t.Helper()
	before := len(f.Writes(f.Name))
	for _, o := range resources {
		o.Reconcile(2)
	}
	if writes := f.Writes(f.Name)[before:]; len(writes) > 0 {
		f.t.Errorf("at rest, the provider sent %v", writes)
	}
}

// expectUntouched checks that the provider has never written to the tenant $NS.
func (f fixture) expectUntouched() {
	f.t.Helper()
	if writes := f.Writes(f.Name); len(writes) > 0 {
		f.t.Errorf("the provider sent %v", writes)
	}
}

// expectExists checks whether the broker has something.
func (f fixture) expectExists(path string, want bool) {
	f.t.Helper()
	if got := f.Exists(path); got != want {
		f.t.Errorf("%s exists: %t, want %t", path, got, want)
	}
}

// waitExists waits until the broker has something, or no longer has it.
func (f fixture) waitExists(path string, want bool) {
	f.t.Helper()
	testenv.Eventually(f.t, func() error {
		if got := f.Exists(path); got != want {
			return fmt.Errorf("%s exists: %t, want %t", path, got, want)
		}
		return nil
	})
}

// Reasons of events.
const (
	driftEvent    = "DriftRepaired"
	adoptionEvent = "Adopted"
)
