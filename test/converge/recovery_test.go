package converge_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// The tests that kill the provider are not parallel, so they have it to themselves.

func TestFieldRemovedWhileTheProviderIsDownIsUnset(t *testing.T) {
	f := withNamespace(t)
	resources := []*testenv.Object{f.namespace("compactionThreshold: 1Gi").WaitReady(), f.topic("compactionThreshold: 2Gi").WaitReady()}

	stack.Provider.Kill()
	for _, o := range resources {
		o.Edit("compactionThreshold: null")
	}
	stack.Provider.Start(t)

	for _, o := range resources {
		o.WaitReady()
	}
	f.Expect(f.shop+"/compactionThreshold", "")
	f.Expect(f.orders+"/compactionThreshold", "")
}

func TestProviderKilledDuringACreateGoesOnUnaided(t *testing.T) {
	f := withNamespace(t)
	broker, err := url.Parse(stack.Pulsar.URL)
	testenv.Check(t, err)
	created, killed := make(chan struct{}), make(chan struct{})
	withhold := sync.OnceFunc(func() {
		close(created)
		<-killed
	})
	proxy := httputil.NewSingleHostReverseProxy(broker)
	proxy.ModifyResponse = func(reply *http.Response) error {
		if reply.Request.Method == http.MethodPut {
			withhold()
		}
		return nil
	}
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)

	// With Fail, only its own record can tell the provider that the topic is its own.
	topic := f.topic("adoptionPolicy: Fail, messageTTL: 1h", f.configFor(server.URL))
	f.waitExists(f.orders+"/partitions", true)
	<-created
	stack.Provider.Kill()
	close(killed)
	stack.Provider.Start(t)

	topic.WaitReady()
	f.Expect(f.orders+"/messageTTL", "3600")
}

func TestChangedAndDeletedTopicIsRepairedWithEvents(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	topic := f.topic("messageTTL: 6h, schemaInfo: {type: STRING}").WaitReady()

	f.Post(f.orders+"/messageTTL?messageTTL=43200", "")
	topic.WaitEvent(driftEvent, "messageTTL", "12h", "6h")
	f.WaitFor(f.orders+"/messageTTL", "21600")

	f.Delete(f.orders)
	topic.WaitEvent(driftEvent, "none", "persistent://"+f.Name+"/shop/orders")
	f.WaitFor(f.orders+"/messageTTL", "21600")
	f.WaitFor(f.schemaPath("orders"), "{type: STRING}")
}

func TestResourceGoesWhenItsThingOrParentIsAlreadyGone(t *testing.T) {
	t.Parallel()
	for name, gone := range map[string]int{"topic": 1, "namespace": 2, "tenant": 3} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := withNamespace(t)
			f.Put(f.orders, "")
			// Without Create, nothing comes back between the two deletions.
			const policies = "managementPolicies: [Observe, Update, Delete]"
			resources := []*testenv.Object{f.topic("", policies), f.namespace("", policies), f.Managed("Tenant", f.Name, "", policies)}
			for _, o := range resources {
				o.WaitReady()
			}
			for _, path := range []string{f.orders, f.shop, "tenants/" + f.Name}[:gone] {
				f.Delete(path)
			}
			for _, o := range resources {
				o.Delete().WaitGone()
			}
			f.expectExists("tenants/"+f.Name, false)
		})
	}
}

func TestBundlesThatSplitAreNotDrift(t *testing.T) {
	t.Parallel()
	f := withTenant(t)
	namespace := f.namespace("bundles: 1").WaitReady()
	f.Put(f.orders, "") // Only a bundle that a broker owns can split.
	f.Put(f.shop+"/0x00000000_0xffffffff/split", "")
	namespace.WaitField("status.atProvider.bundles", "2")
	f.expectAtRest(namespace.WaitReady())
}
