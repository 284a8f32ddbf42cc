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

	// This role cannot read the default that an un-set falls back on.
	unset := `{"apiVersion": "pulsar.m.crossplane.io/v1alpha1", "kind": "Namespace", "spec": {"forProvider": {"tenant": "acme"}},
		"metadata": {"name": "shop", "annotations": {"pulsar.m.crossplane.io/owned-fields": "[\"messageTTL\"]"}}}`
	runWith(t, withToken, unset, "diff", "-").exits(1).prints("COULD LOSE MESSAGES: the broker's default takes over")

	runWith(t, withToken, "", "export").exits(2, "listing tenants")
	runWith(t, env, "", "export", "acme").exits(2, "HTTP 401")
	runWith(t, env[:1], "", "export", "acme", "--token-file", tokenFile).exits(2, "certificate")
	runWith(t, env[:1], "", "export", "acme", "--ca-file", tokenFile).exits(2, "--ca-file: holds no certificate").neverPrints(token)
	runWith(t, withToken, "", "export", "--help").exits(0).prints("Examples:").neverPrints(token)
}
