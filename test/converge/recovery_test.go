package converge_test

import (
	"fmt"
	"testing"
	"time"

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

func TestChildStartsAsSoonAsItsParentIsReady(t *testing.T) {
	stack.Provider.Kill()
	t.Cleanup(func() { stack.Provider.Start(t) })
	testenv.StartProvider(t, stack.Kubernetes.ProviderKubeconfig, "--poll=1h")

	f := withTenant(t)
	children := []*testenv.Object{f.topic(""), f.Managed("Topic", "by-ref", "namespaceRef: {name: shop}")}
	for _, child := range children {
		// After so many failures, the next retry is a whole minute away.
		child.Reconcile(12).WaitFor("Ready=False")
	}
	f.namespace("")
	testenv.Within(t, 40*time.Second, func() error {
		for _, child := range children {
			if ready := child.Condition("Ready"); ready.Status != "True" {
				return fmt.Errorf("%s still says: %s", child, ready.Message)
			}
		}
		return nil
	})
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

func TestBundlesThatSplitAreNotDrift(t *testing.T) {
	t.Parallel()
	f := withTenant(t)
	namespace := f.namespace("bundles: 1").WaitReady()
	f.Put(f.orders, "") // Only a bundle that a broker owns can split.
	f.Put(f.shop+"/0x00000000_0xffffffff/split", "")
	namespace.WaitField("status.atProvider.bundles", "2")
	f.expectAtRest(namespace.WaitReady())
}
