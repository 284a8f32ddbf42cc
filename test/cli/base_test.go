package cli

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// review runs diff on a pull request that replaces the manifests in base with those in next.
func review(t *testing.T, base, next string, flags ...string) result {
	t.Helper()
	file := testenv.WriteFile(t, filepath.Join(t.TempDir(), "base.yaml"), base)
	return run(t, next, append([]string{"diff", "--base", file, "--fail-on", "risk", "-"}, flags...)...)
}

// withBacklog makes a topic whose subscription "billing" has three messages to read.
func withBacklog(admin testenv.Admin, topic string) {
	admin.Put("persistent/"+topic, "")
	admin.Put("persistent/"+topic+"/subscription/billing", "")
	admin.Publish(topic, 3)
}

// expectNoWrite fails if diff has sent the broker anything but reads and tests of a schema.
func expectNoWrite(t *testing.T, admin testenv.Admin, tenant string, since int) {
	t.Helper()
	for _, write := range admin.Writes(tenant)[since:] {
		if !strings.HasSuffix(write.Path, "/compatibility") {
			t.Errorf("diff wrote %v", write)
		}
	}
}

func config(spec string) string {
	return `{apiVersion: ` + testenv.APIVersion + `, kind: ClusterProviderConfig, metadata: {name: default}, spec: {webServiceURL: 'http://pulsar', allow: [{}], ` + spec + `}}`
}

func TestANamespaceAndItsTopicsAreJudgedAsTheFilesLeaveThem(t *testing.T) {
	t.Parallel()
	tenant, admin := newTenant(t)
	const day = `{"retentionTimeInMinutes":1440,"retentionSizeInMB":-1}`
	admin.Post("namespaces/"+tenant+"/shop/retention", day)
	admin.Post("namespaces/"+tenant+"/shop/maxProducersPerTopic", "7")
	for _, topic := range []string{"joins", "leaves", "undeclared"} {
		withBacklog(admin, tenant+"/shop/"+topic)
	}
	admin.Post("persistent/"+tenant+"/shop/joins/retention", day)
	admin.Post("persistent/"+tenant+"/shop/joins/maxProducers", "3")
	admin.WaitFor("persistent/"+tenant+"/shop/joins/maxProducers", "3")
	files := func(shop, joins, leaves string) string {
		return stream(tenant, config("changeGuard: Messages"), manifest("Namespace", "shop", "tenant: $T, "+shop),
			manifest("Topic", "joins", "namespace: $T/shop, "+joins), manifest("Topic", "leaves", "namespace: $T/shop, "+leaves))
	}
	base := files("retentionTime: 1d", "retentionTime: 1d, maxProducers: 3", "")

	review(t, base, files("retentionTime: 0", "", "retentionTime: 1d")).exits(1, "risk: stdin: Namespace shop: retentionTime and retentionSize: acknowledged").prints(
		"inherited by 2 of 3 topics\n", "/shop/joins would lose", "/shop/undeclared would lose", "held: changeGuard is Messages\n",
		"    to accept the loss, add acceptLoss: {retentionTime: 0}\n", "1d and -1 -> inherited 0 and 0\n", "maxProducers: 3 -> inherited 7\n",
	).neverPrints("/shop/leaves would lose")
	review(t, base, files("retentionTime: 0, acceptLoss: {retentionTime: 0}", "", "retentionTime: 1d")).exits(0).
		prints("acceptLoss accepts this", "/shop/undeclared would lose").neverPrints("held", "to accept")
	review(t, base, files("retentionTime: 1h, acceptLoss: {retentionTime: 2h}", "retentionTime: 1d", "")).exits(1).
		prints("now: no stored message would be lost", "acceptLoss: {retentionTime: 1h}").neverPrints("held")
	deleted := "\n---\n" + manifest("Topic", "undeclared", "deletionGuard: Clients, namespace: "+tenant+"/shop")
	review(t, base+deleted, files("retentionTime: 0", "retentionTime: 1d", "retentionTime: 1d")).exits(1).
		prints("inherited by 0 of 3 topics", "now: no stored message would be lost").neverPrints("held")
	expectNoWrite(t, admin, tenant, 0)
}

func TestARemovedResourceIsADeletionUnlessAnotherTakesOver(t *testing.T) {
	t.Parallel()
	tenant, admin := newTenant(t)
	withBacklog(admin, tenant+"/shop/orders")
	admin.Put("persistent/"+tenant+"/shop/empty/partitions", "2")
	admin.Put("persistent/"+tenant+"/shop/empty/subscription/idle", "")
	admin.Post("persistent/"+tenant+"/shop/orders/maxProducers", "3")
	admin.WaitFor("persistent/"+tenant+"/shop/orders/maxProducers", "3")
	shop, orders := manifest("Namespace", "shop", "tenant: $T"), "name: $T/shop/orders"
	removing := func(removed string) result { return review(t, stream(tenant, shop, removed), stream(tenant, shop)) }

	removing(manifest("Topic", "orders", orders)).exits(1, "1 to delete").prints("- Topic persistent://"+tenant+"/shop/orders\n", "held now: deletion waits because", "billing")
	removing(manifest("Topic", "orders", orders+", deletionGuard: None")).exits(1).prints("nothing holds it now\n")
	removing(manifest("Topic", "empty", "namespaceRef: {name: shop}, deletionDelay: 1h")).exits(1).prints("nothing holds it now but the deletionDelay of 1h")
	removing(manifest("Topic", "empty", "namespaceRef: {name: shop}") + "\n---\n" + manifest("Grant", "ops", "topic: $T/shop/empty, role: ops, actions: [consume], deletionDelay: 2h")).
		exits(1).prints("nothing holds it now but the deletionDelay of 2h")
	paused := strings.Replace(manifest("Topic", "orders", orders+", deletionGuard: None"), `{name: "orders"}`, `{name: orders, annotations: {crossplane.io/paused: "true"}}`, 1)
	removing(paused).exits(1).prints("held now: the resource is paused")
	removing(manifest("Subscription", "billing", "topic: $T/shop/orders")).exits(1).prints("the subscription has backlog")
	removing(manifest("Subscription", "idle", "topic: $T/shop/empty")).exits(1).prints("nothing holds it now\n")
	removing(manifest("Tenant", "acme", "name: $T")).exits(1).prints("the tenant still has namespaces")
	removing(manifest("Topic", "orders", orders, "managementPolicies: [Observe, Create, Update]")).exits(0, "1 to delete").prints("stays in Pulsar")
	removing(manifest("Topic", "gone", "namespace: $T/shop")).exits(0).prints("does not exist in Pulsar")
	review(t, stream(tenant, shop), "").exits(1).prints("the namespace still has topics")

	old := stream(tenant, manifest("Topic", "old", orders+", maxProducers: 3"))
	review(t, old, stream(tenant, manifest("Topic", "new", orders+", adoptionPolicy: Fail"))).exits(0).
		prints("old hands it over to new", "maxProducers: 3 -> ").neverPrints("to delete")
	// The provider hands over only within a Kubernetes namespace.
	in := func(namespace string) string {
		return strings.Replace(old, `{name: "old"}`, "{name: old, namespace: "+namespace+"}", 1)
	}
	review(t, in("red"), in("blue")).exits(1, "1 to delete")
	review(t, stream(tenant, shop, manifest("Topic", "orders", "namespaceRef: {name: shop}")), stream(tenant, manifest("Topic", "orders", "namespaceRef: {name: shop}"))).
		exits(2, `the Namespace "shop" is not among the files`)
	expectNoWrite(t, admin, tenant, 0)
}

func TestLessAccessAndLowerGuardsAreRisks(t *testing.T) {
	t.Parallel()
	tenant, admin := newTenant(t)
	admin.Put("persistent/"+tenant+"/shop/orders/partitions", "2")
	admin.Post("namespaces/"+tenant+"/shop/permissions/app", `["produce","consume"]`)
	admin.Post("tenants/"+tenant, `{"adminRoles":["ops","dev"],"allowedClusters":["standalone"]}`)
	topic := func(fields string) string { return manifest("Topic", "orders", "namespace: $T/shop, "+fields) }
	grant := func(actions string) string {
		return manifest("Grant", "app", "namespace: $T/shop, role: app, actions: "+actions)
	}
	for want, edit := range map[string][2]string{
		"the role app loses [consume]":  {grant("[produce, consume]"), grant("[produce, functions]")},
		"[dev] can no longer manage":    {manifest("Tenant", "acme", "name: $T, adminRoles: [ops, dev]"), manifest("Tenant", "acme", "name: $T, adminRoles: [ops]")},
		"subscriptionAuthMode: consume": {manifest("Namespace", "shop", "tenant: $T"), manifest("Namespace", "shop", "tenant: $T, subscriptionAuthMode: Prefix")},
		"Topic orders: deletionGuard":   {topic(""), topic("deletionGuard: Clients")},
		"Topic orders: deletionDelay":   {topic("deletionDelay: 1h"), topic("deletionDelay: 59m")},
		"there may be less time":        {topic(""), topic("deletionDelay: 0")},
		"producers that do not encrypt": {manifest("Namespace", "shop", "tenant: $T"), manifest("Namespace", "shop", "tenant: $T, encryptionRequired: true")},
		"type is one of Shared":         {topic(""), topic("subscriptionTypesEnabled: [Shared]")},
		"Topic orders: changeGuard":     {topic(""), topic("changeGuard: None")},
		"Config default: changeGuard":   {config("changeGuard: Always"), config("changeGuard: Messages")},
		"Config default: deletionDelay": {config("deletionDelay: 1h"), config("")},
	} {
		review(t, stream(tenant, edit[0]), stream(tenant, edit[1])).exits(1, want).prints("RISK: ")
	}
	review(t, stream(tenant, grant("[produce, consume]"), topic("deletionGuard: None, changeGuard: Messages"), config("")),
		stream(tenant, grant("[produce, consume, functions]"), topic("partitions: 4"), config("changeGuard: Always"))).
		exits(0).prints("partitions: 2 -> 4\n      warning: ", "cannot be undone")
	review(t, stream(tenant, topic(""), config("")), stream(tenant, topic("changeGuard: None"), config("changeGuard: Messages"))).exits(0)
}

func TestWhatWouldBeRefusedIsAnError(t *testing.T) {
	t.Parallel()
	tenant, admin := newTenant(t)
	admin.Put("persistent/"+tenant+"/shop/orders", "")
	admin.Post("schemas/"+tenant+"/shop/orders/schema", `{"type":"STRING","schema":"","properties":{}}`)
	shop := func(fields string) string { return manifest("Namespace", "shop", "tenant: $T, "+fields) }
	orders := func(fields string) string { return manifest("Topic", "orders", "namespaceRef: {name: shop}, "+fields) }
	other := manifest("Namespace", "other", "tenant: $T")
	const quota = "backlogQuotaRetentionPolicy: producer_exception, backlogQuotaLimitSize: 2Gi"
	base := stream(tenant, shop(""), orders(""))
	for want, next := range map[string][]string{
		"2Gi must be below the retentionSize of 1Gi inherited from": {shop("retentionSize: 1Gi"), orders(quota)},
		"retentionSize: 1Gi must be above the backlog quota of 2Gi": {shop(""), orders(""), manifest("Topic", "new", "namespace: $T/shop, retentionSize: 1Gi, "+quota)},
		"version 0 (the latest): the type changes from STRING to":   {shop(""), orders("schemaInfo: {type: INT64}")},
		"schemaInfo: the broker finds the definition invalid":       {shop(""), orders(""), manifest("Topic", "new", `namespace: $T/shop, schemaInfo: {type: PROTOBUF_NATIVE, schema: '{"fileDescriptorSet":"AAAA","rootMessageTypeName":"a","rootFileDescriptorName":"a"}'}`)},
		"names cannot change":                              {shop(""), other, manifest("Topic", "orders", "namespaceRef: {name: other}")},
		"persistent is immutable":                          {shop(""), orders("persistent: false")},
		"apiVersion: pulsar.crossplane.io/v1alpha1 is not": {shop(""), strings.Replace(orders(""), "pulsar.m.", "pulsar.", 1)},
	} {
		review(t, base, stream(tenant, next...)).exits(2, want).neverPrints("to delete")
	}
	review(t, base, stream(tenant, shop(""), orders("schemaInfo: {type: INT64}, schemaCompatibilityStrategy: ALWAYS_COMPATIBLE"))).exits(0)
	review(t, base, stream(tenant, shop("schemaCompatibilityStrategy: FORWARD"), orders("schemaInfo: {type: INT64}"))).exits(0, "cannot be checked beforehand")
	run(t, base, "diff", "--base", "-", "-").exits(2, "standard input")
	run(t, base, "diff", "--base", "none", "-o", "markdown", "-").exits(2).prints("Nothing could be compared", "--base: open none")
	expectNoWrite(t, admin, tenant, 0)
}

func TestDiffReadsWhatKustomizeAndHelmPrint(t *testing.T) {
	t.Parallel()
	tenant, admin := newTenant(t)
	admin.Put("persistent/"+tenant+"/shop/orders", "")
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "all.yaml"), stream(tenant, manifest("Topic", "orders", "name: $T/shop/orders"),
		"{apiVersion: platform.pulsar.crossplane.io/v1alpha1, kind: EventStream, metadata: {name: clicks}}"))
	build := func(prefix string) string {
		testenv.WriteFile(t, filepath.Join(dir, "kustomization.yaml"), "{resources: [all.yaml], namespace: shop, namePrefix: "+prefix+"}")
		return stack.Kubernetes.Kubectl(t, "kustomize", dir)
	}
	review(t, build("v1-"), build("v2-")).exits(1, "EventStream shop/v2-clicks: a composite resource is not compared", "v1-clicks: it is removed", "crossplane render").
		prints("v1-orders hands it over to v2-orders")
	review(t, build("v1-"), build("v1-")).exits(0, "a composite resource is not compared")

	// Helm starts with a separator, and leaves a comment for a template that gives nothing.
	chart := "---\n# Source: shop/templates/off.yaml\n\n---\n# Source: shop/templates/topics.yaml\n"
	for i := range 39 {
		chart += manifest("Topic", fmt.Sprint("t", i), "namespace: "+tenant+"/shop, partitions: 2") + "\n---\n"
	}
	if got := run(t, chart, "diff", "-").exits(1, "39 to create").prints("+ 39 Topics\n", "/shop/t38\n").stdout; strings.Count(got, "partitions: 2") != 1 {
		t.Errorf("the entries are not folded:\n%s", got)
	}
}

func TestACopyThatKeepsItsKubernetesNameIsWarnedOf(t *testing.T) {
	t.Parallel()
	tenant, _ := newTenant(t)
	copies := stream(tenant, manifest("Topic", "orders", "name: $T/shop/orders"), manifest("Topic", "orders", "name: $T/shop/refunds"))
	run(t, copies, "diff", "-").exits(1, "2 to create", "the same metadata.name")
}
