package cli

import (
	"path/filepath"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func TestATenantAdminWorksOverTLS(t *testing.T) {
	t.Parallel()
	pulsar := testenv.StartPulsar(t, testenv.PulsarOptions{Secure: true})
	admin := pulsar.Admin(t)
	admin.CreateTenant("acme", "ops")
	admin.CreateNamespace("acme/shop")
	admin.Put("persistent/acme/shop/orders", `{"team":"shop"}`)
	admin.Post("namespaces/acme/shop/messageTTL", "60")

	token, dir := pulsar.Token(t, "ops"), t.TempDir()
	env := []string{"PULSAR_URL=" + pulsar.TLSURL, "PULSAR_CA_FILE=" + testenv.WriteFile(t, filepath.Join(dir, "ca.pem"), pulsar.CA.PEM)}
	tokenFile := testenv.WriteFile(t, filepath.Join(dir, "token"), token+"\n")

	exported := runWith(t, env, "", "export", "acme", "--token-file", tokenFile).
		exits(0).prints("messageTTL: 1m", "team: shop").neverPrints(token).stdout
	withToken := append(env, "PULSAR_TOKEN="+token)
	runWith(t, withToken, exported, "diff", "-").exits(0)
	fromWindows := testenv.WriteFile(t, filepath.Join(dir, "token.txt"), "\ufeff"+token+"\r\n")
	runWith(t, env, exported, "audit", "acme", "--manifests", "-", "--token-file", fromWindows, "-o", "json").exits(1).finds("acme", "unused Topic /shop/orders")

	// This role cannot read the default that an un-set falls back on.
	unset := `{"apiVersion": "pulsar.m.crossplane.io/v1alpha1", "kind": "Namespace", "spec": {"forProvider": {"tenant": "acme"}},
		"metadata": {"name": "shop", "annotations": {"pulsar.m.crossplane.io/owned-fields": "[\"messageTTL\"]"}}}`
	runWith(t, withToken, unset, "diff", "-").exits(1).prints("COULD LOSE MESSAGES: the broker's default takes over")

	// The check of a pull request needs that role, and no less.
	withBacklog(admin, "acme/shop/mail")
	shop := func(schema, more string) map[string]string {
		return map[string]string{"shop.yaml": stream("", manifest("Namespace", "shop", "tenant: acme, "+more), manifest("Topic", "orders", "namespace: acme/shop, "+schema))}
	}
	admin.Post("schemas/acme/shop/orders/schema", `{"type":"STRING","schema":"","properties":{}}`)
	base, next := shop("", ""), shop("schemaInfo: {type: INT64}", "subscriptionExpirationTime: 1d")
	base["mail.yaml"] = stream("", manifest("Topic", "mail", "namespace: acme/shop"))
	gate(t, withToken, base, next).exits(2).prints("inherited by 2 of 2 topics", "/shop/mail would lose", "held now", "does not let it follow").neverPrints("HTTP 401", "HTTP 403", token)
	admin.Post("namespaces/acme/shop/permissions/app", `["produce","consume"]`)
	gate(t, append(env[:2:2], "PULSAR_TOKEN="+pulsar.Token(t, "app")), base, base).exits(2, "3 with errors")

	// Among several clusters, it cannot ask which is the local one either.
	admin.Put("clusters/west", `{"serviceUrl": "`+pulsar.URL+`"}`)
	replicated := stream("", manifest("Cluster", "west", "serviceUrl: 'http://west', brokerServiceUrl: 'pulsar://west'"),
		manifest("Namespace", "shop", "tenant: acme, replicationClusterRefs: [{name: west}]"))
	const config = "\n---\n{apiVersion: pulsar.m.crossplane.io/v1alpha1, kind: ClusterProviderConfig, metadata: {name: default}, spec: {webServiceURL: 'http://x', clusterName: standalone, allow: [{}]}}"
	runWith(t, withToken, replicated, "diff", "-").exits(2, "--cluster-name")
	const both = `["standalone"] -> ["standalone","west"]`
	runWith(t, withToken, replicated+config, "diff", "-").prints(both)
	runWith(t, withToken, replicated, "diff", "-", "--cluster-name", "standalone").prints(both)

	certificate, key := pulsar.CA.Issue(t, "ops")
	runWith(t, env, exported, "diff", "-", "--cert-file", testenv.WriteFile(t, filepath.Join(dir, "cert.pem"), certificate),
		"--key-file", testenv.WriteFile(t, filepath.Join(dir, "key.pem"), key)).exits(0)

	runWith(t, withToken, "", "export").exits(2, "listing tenants")
	runWith(t, env, "", "export", "acme").exits(2, "HTTP 401")
	runWith(t, env[:1], "", "export", "acme", "--token-file", tokenFile).exits(2, "certificate")
	runWith(t, env[:1], "", "export", "acme", "--ca-file", tokenFile).exits(2, "--ca-file: holds no certificate").neverPrints(token)
	runWith(t, withToken, "", "export", "--help").exits(0).prints("Examples:").neverPrints(token)
}
