package safety

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func TestTokenThatEndsInANewlineWorksOverTLSWithAPrivateCA(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.login(broker.Token(t, m.Name) + "\n")
	config := m.config("own", broker.TLSURL, withToken, withCA)

	m.wantWorks("orders", viaOwn)
	for _, condition := range []string{"Ready=True", "Reachable=True", "Authenticated=True"} {
		config.WaitFor(condition)
	}
	if got := config.Field("status.brokerVersion"); got != testenv.PulsarVersion() {
		t.Errorf("brokerVersion is %q, want %q", got, testenv.PulsarVersion())
	}
}

func TestBrokerCertificateIsCheckedUnlessThatIsTurnedOff(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.Secret("pulsar", map[string]string{"token": broker.Token(t, m.Name), "ca.crt": testenv.NewCA(t).PEM})

	m.config("public-roots", broker.TLSURL, withToken).WaitFor("Reachable=False", "BrokerUnreachable", "certificate")
	m.config("own", broker.TLSURL, withToken, withCA).WaitFor("Reachable=False", "BrokerUnreachable", "certificate")
	m.topic("orders", viaOwn).WaitFor("Ready=False", "BrokerUnreachable", "certificate")
	m.wantNoCalls(m.Name)

	m.config("own", broker.TLSURL, withToken, "tls: {insecureSkipVerify: true}")
	m.wantWorks("orders", viaOwn)
}

func TestClientCertificateAuthenticatesAndRotates(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	issue := func(ca *testenv.CA, role string) {
		cert, key := ca.Issue(t, role)
		m.Secret("pulsar", map[string]string{"tls.crt": cert, "tls.key": key, "ca.crt": broker.CA.PEM})
	}
	const withCertificate = "credentials: {clientCertificate: {certSecretRef: {name: pulsar, key: tls.crt}, keySecretRef: {name: pulsar, key: tls.key}}}"

	issue(testenv.NewCA(t), m.Name)
	m.config("own", broker.TLSURL, withCertificate, withCA).WaitFor("Authenticated=False", "Unauthenticated")
	issue(broker.CA, m.Name)
	topic := m.wantWorks("orders", viaOwn)
	// A socket that was kept would still speak for the old role.
	issue(broker.CA, "stranger")
	topic.WaitFor("Ready=False", "Forbidden")

	m.config("plain", broker.URL, withCertificate).WaitFor("Ready=False", "ConfigUnusable", "clientCertificate", "https")
}

func TestReplacedTokenIsUsedWithNoRestart(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	config := m.ownConfig()
	topic := m.wantWorks("orders", viaOwn)

	m.login(broker.TokenUntil(t, m.Name, time.Now().Add(3*time.Second)))
	config.WaitFor("Authenticated=False", "Unauthenticated")
	config.WaitFor("Reachable=True")
	topic.Edit("maxProducers: 4").WaitFor("Ready=False", "Unauthenticated")
	m.admin.Expect(m.path("orders")+"/maxProducers", "3")

	m.login(broker.Token(t, m.Name))
	config.WaitFor("Ready=True")
	topic.WaitReady()
	m.admin.Expect(m.path("orders")+"/maxProducers", "4")
}

func TestClusterConfigFollowsATokenFile(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	file := filepath.Join(t.TempDir(), "token")
	config := m.applyConfig(configManifest("ClusterProviderConfig", "$NS", broker.URL, `credentials: {token: {file: "`+file+`"}}`, "allow: [{}]"))
	config.WaitFor("Ready=False", "ConfigUnusable", "credentials.token.file")

	testenv.WriteFile(t, file, broker.Token(t, "stranger"))
	m.topic("orders", viaShared).WaitFor("Ready=False", "Forbidden")
	testenv.WriteFile(t, file, broker.Token(t, m.Name))
	m.wantWorks("orders", viaShared)
}

func TestTenantAdminNeedsNoSuperuserCall(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.ownConfig()
	resources := []*testenv.Object{
		m.Managed("Namespace", "bank", "tenant: $NS, messageTTL: 1h, retentionTime: 1d, backlogQuotaLimitSize: 1Gi, backlogQuotaRetentionPolicy: producer_exception, "+
			"dispatchRate: {dispatchThrottlingRateInMsg: 10}, replicationClusters: ["+broker.Cluster+"]", viaOwn),
		m.Managed("Topic", "orders", "namespaceRef: {name: bank}, partitions: 2, maxProducers: 3, properties: {a: b}, schemaInfo: {type: STRING}, reportEffectivePolicies: true", viaOwn),
		m.Managed("Subscription", "billing", "topicRef: {name: orders}", viaOwn),
		m.Managed("Grant", "reader", "topicRef: {name: orders}, role: reader, actions: [consume]", viaOwn),
		m.Managed("Grant", "writer", "namespaceRef: {name: bank}, role: writer, actions: [produce]", viaOwn),
	}
	for _, o := range resources {
		o.WaitReady()
	}
	namespace, topic := "namespaces/"+m.Name+"/bank", "persistent/"+m.Name+"/bank/orders"
	m.admin.Expect(namespace+"/messageTTL", "3600")
	m.admin.Expect(topic+"/maxProducers", "3")
	m.admin.Expect(topic+"/subscriptions", "[billing]")
	m.admin.Expect(topic+"/permissions", "{reader: [consume], writer: [produce]}")

	for _, o := range resources {
		o.Delete()
	}
	for _, o := range resources {
		o.WaitGone()
	}
	if m.admin.Exists(namespace) {
		t.Error("the namespace is still there")
	}
	for _, call := range m.admin.Requests(testenv.ProviderAgent, m.Name) {
		if call.Status == 401 || call.Status == 403 {
			t.Errorf("a call needed more rights: %v", call)
		}
	}
}

func TestWhatNeedsASuperuserFailsAloneAndSaysSo(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.ownConfig()
	namespace := m.Managed("Namespace", "shop", "tenant: $NS, bookieAffinityGroup: {bookkeeperAffinityGroupPrimary: fast}, messageTTL: 1h", viaOwn)

	refusal := namespace.WaitFor("Ready=False", "Forbidden", "bookieAffinityGroup")
	if !strings.Contains(refusal.Message, "superuser") {
		t.Errorf("the right is not named in %q", refusal.Message)
	}
	m.admin.WaitFor("namespaces/"+m.Name+"/shop/messageTTL", "3600")
	// Nothing was stored, so taking the field out must need no superuser either.
	namespace.Edit("bookieAffinityGroup: null").WaitReady()

	m.Managed("Tenant", "another", "name: $NS-another", viaOwn).WaitFor("Ready=False", "Forbidden")
}
