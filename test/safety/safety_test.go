// Package safety tests credentials, tenancy and configs against a broker that checks rights. The provider
// has only the Kubernetes rights that Crossplane grants it. Every token and key here is a testenv.Secret,
// so the run fails if one shows in a log, an event or a status.
package safety

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

var (
	kube     *testenv.Kubernetes
	broker   *testenv.Pulsar
	provider *testenv.Provider
	// kubeconfig acts as the provider's ServiceAccount.
	kubeconfig string
)

const providerUser = "system:serviceaccount:crossplane-system:provider-pulsar"

const crossplaneGrants = `
{apiVersion: v1, kind: Namespace, metadata: {name: $NS}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: provider-pulsar}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: provider-pulsar}
rules:
	- {apiGroups: [pulsar.m.crossplane.io], resources: ["*"], verbs: [get, list, watch, create, update, patch]}
	- {apiGroups: ["", coordination.k8s.io], resources: [secrets, configmaps, events, leases], verbs: ["*"]}
	- {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: provider-pulsar}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: provider-pulsar}
subjects: [{kind: ServiceAccount, namespace: $NS, name: provider-pulsar}]
`

func TestMain(m *testing.M) {
	testenv.Main(m, func(t testenv.T) {
		testenv.Build(t, "./cmd/provider")
		broker = testenv.StartPulsar(t, testenv.PulsarOptions{Secure: true})
		kube = testenv.StartKubernetes(t)
		testenv.Check(t, v1alpha1.AddToScheme(kube.Client.Scheme()))
		kube.InstallCRDs(t)
		kube.StartControllers(t)
		system := kube.In(t, "crossplane-system")
		system.ApplyAll(crossplaneGrants)
		system.DefaultConfig(broker)
		token := strings.TrimSpace(kube.Kubectl(t, "create", "token", "provider-pulsar", "--namespace", system.Name, "--duration=2h"))
		kubeconfig = kube.KubeconfigFor(t, token)
		provider = testenv.StartProvider(t, kubeconfig, "--poll=1s", "--debug")
	})
}

// A team has a Kubernetes namespace $NS, and administers the Pulsar tenant $NS with the role $NS.
// The Pulsar namespace $NS/shop exists.
type team struct {
	*testenv.Namespace
	t     *testing.T
	admin testenv.Admin
}

func newTeam(t *testing.T) team {
	t.Helper()
	m := team{Namespace: kube.NewNamespace(t), t: t, admin: broker.Admin(t)}
	m.admin.CreateTenant(m.Name, m.Name)
	m.admin.CreateNamespace(m.Name + "/shop")
	return m
}

// Parts of a config's spec, which refer to the Secret that login makes.
const (
	withToken       = "credentials: {token: {secretRef: {name: pulsar, key: token}}}"
	withCA          = "tls: {caSecretRef: {name: pulsar, key: ca.crt}}"
	withSharedToken = "credentials: {token: {secretRef: {namespace: $NS, name: pulsar, key: token}}}"
)

// Parts of a resource's spec.
const (
	viaOwn    = "providerConfigRef: {kind: ProviderConfig, name: own}"
	viaShared = "providerConfigRef: {kind: ClusterProviderConfig, name: $NS}"
)

// login puts a token and the broker's CA in the Secret "pulsar".
func (m team) login(token string) *testenv.Object {
	m.t.Helper()
	return m.Secret("pulsar", map[string]string{"token": token, "ca.crt": broker.CA.PEM})
}

func configManifest(kind, name, url string, spec ...string) string {
	return "{apiVersion: " + testenv.APIVersion + ", kind: " + kind + ", metadata: {name: " + name +
		`}, spec: {webServiceURL: "` + url + `", ` + strings.Join(spec, ", ") + "}}"
}

// config applies a ProviderConfig.
func (m team) config(name, url string, spec ...string) *testenv.Object {
	m.t.Helper()
	return m.applyConfig(configManifest("ProviderConfig", name, url, spec...))
}

// applyConfig applies a config, and removes it when the test ends so that its probes stop.
func (m team) applyConfig(manifest string) *testenv.Object {
	m.t.Helper()
	config := m.Apply(manifest)
	stored := config.Get()
	m.t.Cleanup(func() {
		testenv.Check(m.t, client.IgnoreNotFound(kube.Client.Delete(context.Background(), stored)))
		testenv.Check(m.t, client.IgnoreNotFound(config.TryPatch("metadata: {finalizers: null}")))
	})
	return config
}

// ownConfig applies the config of viaOwn, with the team's token over TLS.
func (m team) ownConfig() *testenv.Object {
	m.t.Helper()
	m.login(broker.Token(m.t, m.Name))
	return m.config("own", broker.TLSURL, withToken, withCA)
}

// sharedConfig applies the config of viaShared. It has a superuser's token, so only its rules hold a resource back.
func (m team) sharedConfig(rules string) *testenv.Object {
	m.t.Helper()
	m.login(broker.Token(m.t, testenv.Superuser))
	return m.applyConfig(configManifest("ClusterProviderConfig", "$NS", broker.URL, withSharedToken, "allow: "+rules))
}

func (m team) topic(name string, spec ...string) *testenv.Object {
	m.t.Helper()
	return m.Managed("Topic", name, "namespace: $NS/shop", spec...)
}

func (m team) path(topic string) string { return "persistent/" + m.Name + "/shop/" + topic }

func (m team) wantTopics(want string) {
	m.t.Helper()
	m.admin.Expect("persistent/"+m.Name+"/shop", strings.ReplaceAll(want, "$SHOP", "persistent://"+m.Name+"/shop"))
}

// wantWorks checks that a config can create a topic and then change it.
func (m team) wantWorks(topic, via string) *testenv.Object {
	m.t.Helper()
	o := m.topic(topic, via).WaitReady().Edit("maxProducers: 3").WaitReady()
	m.admin.Expect(m.path(topic)+"/maxProducers", "3")
	return o
}

// wantNoCalls checks that the provider has not so much as read a path that contains part.
func (m team) wantNoCalls(part string) {
	m.t.Helper()
	if calls := m.admin.Requests(testenv.ProviderAgent, part); len(calls) > 0 {
		m.t.Errorf("the provider called %v", calls)
	}
}

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server
}
