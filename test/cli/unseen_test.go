package cli

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

type folder map[string]string

// reviewFolders is review for two folders.
func reviewFolders(t *testing.T, base, next folder) result {
	t.Helper()
	var dirs []string
	for _, files := range []folder{base, next} {
		tree, dir := fstest.MapFS{}, t.TempDir()
		for name, text := range files {
			tree[name] = &fstest.MapFile{Data: []byte(text)}
		}
		testenv.Check(t, os.CopyFS(dir, tree))
		dirs = append(dirs, dir)
	}
	return run(t, "", "diff", "--fail-on", "risk", "--base", dirs[0], dirs[1])
}

func TestAnEditOfAKustomizationThatHidesAChangeIsARisk(t *testing.T) {
	t.Parallel()
	tenant, _ := newTenant(t)
	orders, mail := manifest("Topic", "orders", "namespace: "+tenant+"/shop"), manifest("Topic", "mail", "namespace: "+tenant+"/shop")
	with := func(kustomization string) folder {
		return folder{"shop/orders.yaml": orders, "shop/mail.yaml": mail, "shop/kustomization.yaml": kustomization}
	}
	both, one := with("resources: [orders.yaml, ./mail.yaml]"), folder{"shop/orders.yaml": orders, "shop/kustomization.yaml": "resources: [orders.yaml]"}

	reviewFolders(t, both, with("resources: [orders.yaml]")).exits(1, "mail.yaml is still among the files", "kustomize build")
	reviewFolders(t, both, with("{resources: [orders.yaml, mail.yaml], namespace: bank}")).exits(1, "namespace: diff does not apply a kustomization")
	reviewFolders(t, one, both).exits(0, "2 to create")
	reviewFolders(t, both, one).exits(0, "1 to delete")
}

func TestALossThatALaterPullRequestWouldHideIsARiskNow(t *testing.T) {
	t.Parallel()
	tenant, admin := newTenant(t)
	withBacklog(admin, tenant+"/shop/orders")
	admin.Post("persistent/"+tenant+"/shop/orders/retention", `{"retentionTimeInMinutes":-1,"retentionSizeInMB":-1}`)
	admin.WaitFor("persistent/"+tenant+"/shop/orders/retention", "retentionSizeInMB: -1")
	orders := func(fields string, spec ...string) string {
		return manifest("Topic", "orders", "namespace: "+tenant+"/shop, "+fields, spec...)
	}
	withMetadata := func(text, metadata string) string {
		return strings.Replace(text, `{name: "orders"}`, "{name: orders, "+metadata+"}", 1)
	}
	const paused, kept = `annotations: {crossplane.io/paused: "true"}`, "retentionTime: -1"

	review(t, orders(kept), withMetadata(orders(""), paused)).exits(1, "no longer kept").prints("once the resource is resumed", "acceptLoss: {retentionTime: 0}")
	review(t, orders(kept), orders("", "managementPolicies: [Observe, Create]")).exits(1, "no longer kept")
	review(t, orders(kept), withMetadata(orders(kept), paused)).exits(0)

	review(t, orders(kept+", partitons: 4"), "").exits(1, "its manifest in the base is faulty")
	review(t, orders(kept+", partitons: 4"), orders(kept)).exits(0)

	review(t, orders(kept), withMetadata(orders(kept), "namespace: shop")).exits(1, "if that moves the resource")
	review(t, orders(kept), withMetadata(orders(kept), "namespace: shop"), "--namespace", "shop").exits(0)
}

func TestFoldersAsTeamsKeepThemPass(t *testing.T) {
	t.Parallel()
	tenant, admin := newTenant(t)
	admin.CreateNamespace(tenant + "/bank")
	admin.Put("persistent/"+tenant+"/bank/orders", "")
	shop, bank := manifest("Topic", "orders", "name: "+tenant+"/shop/orders"), manifest("Topic", "orders", "name: "+tenant+"/bank/orders")
	const secret = `{apiVersion: v1, kind: Secret, metadata: {name: pulsar}, data: {token: "ENC[AES256_GCM,data:x]"}, sops: {version: 3.9.0}}`
	both := folder{"bank/orders.yaml": bank, "shop/orders.yaml": shop, "secret.yaml": secret}

	reviewFolders(t, both, both).exits(0)
	reviewFolders(t, folder{"shop/orders.yaml": shop}, both).exits(0)
	reviewFolders(t, both, folder{"shop/orders.yaml": shop}).exits(1, "1 to delete").prints("- Topic persistent://" + tenant + "/bank/orders")
	reviewFolders(t, nil, nil).exits(0, "there are no manifests")
}
