package replication_test

import (
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const (
	shop   = "namespaces/acme/shop"
	orders = "persistent/acme/shop/orders"
)

// A side is one cluster and the resources of its example.
type side struct {
	testenv.Admin
	name                              string
	cluster, tenant, namespace, topic *testenv.Object
}

func (s side) waitBacklog(messages string) {
	s.WaitFor(orders+"/stats", "{subscriptions: {billing: {msgBacklog: "+messages+"}}}")
}

func TestMessagesAreReplicatedAndSurviveTheTeardown(t *testing.T) {
	t.Parallel()
	ns := stack.Kubernetes.NewNamespace(t)
	var sides []side
	for _, p := range []*testenv.Pulsar{east, west} {
		objects := ns.ApplyAll(example(t, p))
		sides = append(sides, side{p.Admin(t), p.Cluster, objects[2], objects[3], objects[4], objects[5]})
	}
	for _, s := range sides {
		for _, o := range []*testenv.Object{s.cluster, s.tenant, s.namespace, s.topic} {
			o.WaitReady()
		}
		s.Expect("tenants/acme", "{allowedClusters: [east, west]}")
		s.Expect(shop+"/replication", "[east, west]")
		s.Put(orders+"/subscription/billing", "")
	}
	near, far := sides[0], sides[1]
	near.Publish("acme/shop/orders", 3)
	far.waitBacklog("3")
	far.Expect(orders+"/examinemessage?initialPosition=earliest&messagePosition=1", "m0")
	far.Publish("acme/shop/orders", 2)
	near.waitBacklog("5")

	t.Log("Nothing can be dropped or deleted while it replicates.")
	near.namespace.Edit("replicationClusterRefs: []").WaitFor("Ready=False", "ClusterRemovalBlocked", "allowClusterRemoval")
	near.cluster.Delete().WaitFor("Ready=False", "DeletionBlocked", "acme/shop replicates to west")
	near.topic.Edit("deletionGuard: Clients").Delete().WaitFor("Ready=False", "DeletionBlocked", "replicated to west", "replicationClusters")
	near.topic.Edit("deletionGuard: null").WaitFor("Ready=False", "DeletionBlocked")
	near.namespace.Delete().WaitFor("Ready=False", "DeletionBlocked", "replicationClusters")
	near.Expect(shop+"/replication", "[east, west]")
	near.Publish("acme/shop/orders", 1)
	far.waitBacklog("6")

	t.Log("The documented teardown.")
	for _, s := range sides {
		s.namespace.Edit("replicationClusterRefs: [], allowClusterRemoval: true")
		s.WaitFor(shop+"/replication", "["+s.name+"]")
	}
	near.cluster.WaitGone()
	far.topic.Delete()
	for _, s := range sides {
		s.topic.WaitFor("Ready=False", "DeletionBlocked", "billing")
		s.waitBacklog("6")
		s.Post(orders+"/subscription/billing/skip_all", "")
		s.topic.WaitGone()
	}
	for _, o := range []*testenv.Object{far.namespace, near.tenant, far.tenant, far.cluster} {
		o.Delete().WaitGone()
	}
	if near.Exists("tenants/acme") || far.Exists("tenants/acme") || near.Exists("clusters/west") || far.Exists("clusters/east") {
		t.Error("a tenant or a cluster outlived its resource")
	}
}

func TestSelectorsAddToTheLocalCluster(t *testing.T) {
	t.Parallel()
	ns, admin := stack.Kubernetes.NewNamespace(t), east.Admin(t)
	const label, selector = "metadata: {labels: {role: remote}}", "{matchLabels: {role: remote}}"
	remote(ns, "a", "").Patch(label).WaitReady()
	b := remote(ns, "b", "").WaitReady()
	ns.Managed("Tenant", "acme", "name: $NS, allowedClusterSelector: "+selector)
	namespace := ns.Managed("Namespace", "shop", "tenantRef: {name: acme}, replicationClusterSelector: "+selector).WaitReady()
	list := "namespaces/" + ns.Name + "/shop/replication"
	admin.Expect(list, "[east, "+ns.Name+"-a]")

	b.Patch(label)
	all := "[east, " + ns.Name + "-a, " + ns.Name + "-b]"
	admin.WaitFor(list, all)
	admin.Expect("tenants/"+ns.Name, "{allowedClusters: "+all+"}")

	t.Log("A lost label drops nothing, and neither does a list without the local cluster.")
	b.Patch("metadata: {labels: null}")
	namespace.WaitFor("Ready=False", "ClusterRemovalBlocked", ns.Name+"-b")
	namespace.Edit("replicationClusterSelector: null, replicationClusters: [$NS-a], allowClusterRemoval: true").
		WaitFor("Ready=False", "ClusterRemovalBlocked", "local cluster")
	admin.Expect(list, all)

	if err := namespace.TryPatch("spec: {forProvider: {replicationClusterRefs: [{name: a}]}}"); err == nil {
		t.Error("references were accepted beside replicationClusters")
	}
}

func TestTopicListIsRestoredAndHoldsItsCluster(t *testing.T) {
	t.Parallel()
	ns, admin := stack.Kubernetes.NewNamespace(t), east.Admin(t)
	cluster := remote(ns, "a", "")
	ns.Managed("Tenant", "acme", "name: $NS, allowedClusterRefs: [{name: a}]")
	ns.Managed("Namespace", "shop", "tenantRef: {name: acme}")
	topic := ns.Managed("Topic", "orders", "namespaceRef: {name: shop}, replicationClusterRefs: [{name: a}]").WaitReady()
	list, both := "persistent/"+ns.Name+"/shop/orders/replication", "[east, "+ns.Name+"-a]"
	admin.Expect(list, both)

	admin.Delete(list)
	topic.WaitEvent("replicationClusters: found unset")
	admin.Expect(list, both)

	cluster.Delete().WaitFor("Ready=False", "DeletionBlocked", "the topic persistent://"+ns.Name+"/shop/orders")
	topic.Edit("replicationClusterRefs: [], allowClusterRemoval: true").WaitReady()
	admin.Expect(list, "[east]")
	cluster.WaitGone()
}
