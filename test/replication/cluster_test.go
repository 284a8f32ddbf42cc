package replication_test

import (
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func TestClusterSettingsAreStoredAndRemovedOnesAreUnset(t *testing.T) {
	t.Parallel()
	ns, admin := stack.Kubernetes.NewNamespace(t), east.Admin(t)
	path := "clusters/" + ns.Name + "-a"
	const settings = `serviceUrlTls: "https://localhost:8443", brokerServiceUrlTls: "pulsar+ssl://localhost:6651",
  proxyServiceUrl: "pulsar+ssl://localhost:4443", proxyProtocol: SNI, listenerName: wan, peerClusterNames: [b, a], authenticationPlugin: a.B,
  brokerClientTlsEnabled: true, tlsAllowInsecureConnection: false, brokerClientTlsEnabledWithKeyStore: true,
  brokerClientTrustCertsFilePath: /ca, brokerClientCertificateFilePath: /crt, brokerClientKeyFilePath: /key,
  brokerClientTlsTrustStore: /trust, brokerClientTlsTrustStoreType: PKCS12, brokerClientTlsKeyStore: /keys, brokerClientTlsKeyStoreType: PKCS12`
	secret := map[string]string{"auth": testenv.Secret("token:first-token") + "\n", "trust": testenv.Secret("trust-password"), "keys": testenv.Secret("keys-password")}
	cluster := remote(ns, "a", settings+`, authenticationParametersSecretRef: {name: s, key: auth},
		brokerClientTlsTrustStorePasswordSecretRef: {name: s, key: trust}, brokerClientTlsKeyStorePasswordSecretRef: {name: s, key: keys}`)
	cluster.WaitFor("Ready=False", "SecretMissing", "authenticationParametersSecretRef")
	ns.Secret("s", secret)
	cluster.WaitReady().WaitField("status.atProvider", "{name: $NS-a, "+settings+"}")
	admin.Expect(path, "{"+settings+`, authenticationParameters: "token:first-token",
  brokerClientTlsTrustStorePassword: trust-password, brokerClientTlsKeyStorePassword: keys-password}`)
	if cluster.Reconcile(2); len(admin.Writes(path)) != 1 {
		t.Errorf("the writes are %v, want only the create", admin.Writes(path))
	}

	secret["auth"] = testenv.Secret("token:second-token")
	ns.Secret("s", secret)
	admin.WaitFor(path, `{authenticationParameters: "token:second-token", brokerClientTlsKeyStorePassword: keys-password}`)
	stack.Provider.ExpectRotation(cluster, "authenticationParameters")
	repairs := func() float64 {
		return stack.Provider.Metric(t, "provider_pulsar_drift_repairs_total", `policy="authenticationParameters"`)
	}
	if n := repairs(); n != 0 {
		t.Errorf("the rotation counts as %.0f repairs", n)
	}
	admin.Post(path, strings.Replace(admin.Get(path), "second-token", "by-hand", 1))
	if cluster.WaitEvent("DriftRepaired", "authenticationParameters"); repairs() != 1 {
		t.Errorf("a credential that was changed by hand counts as %.0f repairs", repairs())
	}

	remote(ns, "a", "").WaitReady()
	admin.Expect(path, `{serviceUrl: "`+west.URL+`", serviceUrlTls: null, proxyProtocol: null, peerClusterNames: null, brokerClientTlsEnabled: false,
  authenticationParameters: null, brokerClientTlsKeyStorePassword: null, brokerClientTlsKeyStore: null}`)
}

func TestClusterIsAdoptedAndRepairedWithoutErasingTheRest(t *testing.T) {
	t.Parallel()
	ns, admin := stack.Kubernetes.NewNamespace(t), east.Admin(t)
	path := "clusters/" + ns.Name + "-a"
	theirs := `"listenerName": "wan", "authenticationParameters": "` + testenv.Secret("token:by-hand") + `"`
	admin.Put(path, "{"+theirs+"}")
	ns.Managed("Cluster", "observer", "name: $NS-a", "managementPolicies: [Observe]").WaitReady().WaitField("status.atProvider.listenerName", "wan")

	cluster := remote(ns, "a", "").WaitReady()
	both := "{" + theirs + `, "serviceUrl": "` + west.URL + `"}`
	admin.Expect(path, both)
	admin.Post(path, "{"+theirs+`, "serviceUrl": "`+east.URL+`"}`)
	cluster.WaitEvent(`serviceUrl: found "` + east.URL + `"`)
	admin.Expect(path, both)

	if cluster.Delete().WaitGone(); admin.Exists(path) {
		t.Error("the broker still has the cluster")
	}
}

func TestLocalClusterIsNeverDeleted(t *testing.T) {
	t.Parallel()
	cluster := stack.Kubernetes.NewNamespace(t).Managed("Cluster", "east", "").WaitReady()
	cluster.Delete().WaitFor("Ready=False", "DeletionBlocked", "the cluster that the config reaches")
	cluster.Patch("spec: {managementPolicies: [Observe]}").WaitGone()
	east.Admin(t).Expect("clusters/east", `{serviceUrl: "`+east.URL+`"}`)
}
