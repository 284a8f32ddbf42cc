package cli

import (
	"strings"
	"testing"
)

func TestDiffShowsWhomAChangeOfRolesShutsOutOrLetsIn(t *testing.T) {
	t.Parallel()
	tenant, admin := newTenant(t)
	withBacklog(admin, tenant+"/shop/orders")
	admin.Put("persistent/"+tenant+"/shop/carts", "")
	on := func(topic, roles string) string {
		return manifest("Subscription", topic, "name: billing, topic: $T/shop/"+topic+", "+roles)
	}
	open, closed := stream(tenant, on("orders", "")), stream(tenant, on("orders", "roles: [a, b]"))
	review(t, open, closed).exits(1, "only [a, b] may attach").prints("roles: any role -> [a, b]\n")
	review(t, open, stream(tenant, on("orders", ""), on("carts", "roles: [c]"))).exits(1, "only [c] may attach", "it declares none, but Subscription carts does")
	review(t, open, stream(tenant, on("orders", ""), manifest("Subscription", "audit", "topic: $T/shop/carts, roles: [c]"))).exits(0)

	admin.Post("namespaces/"+tenant+"/shop/permissions/subscription/billing", `["a","b"]`)
	review(t, closed, stream(tenant, on("orders", "roles: [a, b, c]"))).exits(0).prints("roles: [a, b] -> [a, b, c]\n")
	review(t, closed, stream(tenant, on("orders", "roles: [a]"))).exits(1, "[b] may no longer attach")
	review(t, closed, open).exits(1, "every role with consume may attach")
	review(t, closed, stream(tenant, on("orders", "roles: [a]"), on("carts", "roles: [b]"))).exits(0, "b may still attach")
	expectNoWrite(t, admin, tenant, 0)
}

func TestRolesAreExportedAndAudited(t *testing.T) {
	t.Parallel()
	ns, admin := stack.Kubernetes.NewNamespace(t), stack.Pulsar.Admin(t)
	admin.CreateNamespace(ns.Name + "/shop")
	withBacklog(admin, ns.Name+"/shop/orders")
	withBacklog(admin, ns.Name+"/shop/carts")
	list := "namespaces/" + ns.Name + "/shop/permissions/subscription/billing"
	admin.Post(list, `["b","a"]`)

	exported := run(t, "", "export", ns.Name, "--subscriptions").exits(0).neverPrints("warning").stdout
	if strings.Count(exported, "roles:") != 2 {
		t.Fatalf("both subscriptions should have roles:\n%s", exported)
	}
	for _, object := range ns.ApplyAll(exported) {
		object.WaitReady()
	}
	if again := run(t, "", "export", ns.Name, "--subscriptions").exits(0).stdout; again != exported {
		t.Errorf("the second export differs:\n%s\n%s", exported, again)
	}
	if writes := admin.Writes(ns.Name + "/shop/permissions"); len(writes) > 0 {
		t.Errorf("the provider wrote %v", writes)
	}

	audit := []string{"audit", "--findings", "undeclared", "--manifests", "-", ns.Name}
	run(t, exported, audit...).exits(0)
	admin.Post(list, `["a","b","hand"]`)
	run(t, exported, audit...).exits(1).prints("list of roles: [hand]\n")
}

func TestDiffShowsWhatExclusiveGrantsWouldRevoke(t *testing.T) {
	t.Parallel()
	tenant, admin := newTenant(t)
	admin.Put("persistent/"+tenant+"/shop/orders", "")
	admin.Post("namespaces/"+tenant+"/shop/permissions/ops", `["produce"]`)
	admin.Post("persistent/"+tenant+"/shop/orders/permissions/app", `["consume"]`)
	files := func(shop string, more ...string) string {
		return stream(tenant, append(more, manifest("Namespace", "shop", "tenant: $T, "+shop),
			manifest("Grant", "app", "topic: $T/shop/orders, role: app, actions: [consume]"))...)
	}
	review(t, files(""), files("exclusiveGrants: true")).exits(1, "the role ops loses [produce] on "+tenant+"/shop").neverPrints("role app")

	ops := manifest("Grant", "ops", "namespaceRef: {name: shop}, role: ops, actions: [produce]", "managementPolicies: [Observe]")
	review(t, files(""), files("exclusiveGrants: true", ops)).exits(0)
	review(t, files("exclusiveGrants: true", ops), files("exclusiveGrants: true")).exits(1, "the role ops loses")

	// A Grant that allow does not admit declares nothing.
	theirs := strings.Replace(ops, "metadata: {", "metadata: {namespace: other, ", 1)
	narrow := strings.Replace(config(""), "allow: [{}]", "allow: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: shop}}}]", 1)
	review(t, files("", config("")), files("exclusiveGrants: true", config(""), theirs)).exits(0)
	review(t, files("", narrow), files("exclusiveGrants: true", narrow, theirs)).exits(1, "the role ops loses")
	expectNoWrite(t, admin, tenant, 0)
}
