package teams

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const viaOwn = "providerConfigRef: {kind: ProviderConfig, name: own}"

// ownConfig applies the ProviderConfig that viaOwn leads to. It calls a proxy, and claims the clusterID of the company's config.
func (m *team) ownConfig(proxy *testenv.Proxy) {
	m.company.t.Helper()
	m.Secret("own", map[string]string{"token": stack.Pulsar.Token(m.company.t, testenv.Superuser)})
	m.Apply(fmt.Sprintf(`{apiVersion: %s, kind: ProviderConfig, metadata: {name: own}, spec: {webServiceURL: %q, clusterID: %q,
		credentials: {token: {secretRef: {name: own, key: token}}}}}`, testenv.APIVersion, proxy.URL, stack.Pulsar.URL)).WaitFor("Ready=True")
}

// A silence is a server that never answers some calls.
type silence struct{ began, ended atomic.Int32 }

func (s *silence) keep(proxy *testenv.Proxy, matches func(*http.Request) bool) {
	proxy.Inject(func(r *http.Request) testenv.Fault {
		if !matches(r) {
			return nil
		}
		return func(w http.ResponseWriter, r *http.Request, broker http.Handler) {
			testenv.Before(func() {
				s.began.Add(1)
				<-r.Context().Done()
				s.ended.Add(1)
				testenv.HangUp(w, r, broker)
			})(w, r, broker)
		}
	})
}

func (s *silence) expectUnbroken(t *testing.T, what string) {
	t.Helper()
	if s.ended.Load() > 0 {
		t.Errorf("%s only after the provider had given up on the other team's call", what)
	}
}

func isWrite(r *http.Request) bool { return r.Method != http.MethodGet }

func TestAConfigThatNeverAnswersAWriteHoldsUpNoRevocation(t *testing.T) {
	c := newCompany(t, "")
	m, claimant, proxy := c.newTeam(), c.newTeam(), testenv.StartProxy(t, stack.Pulsar)
	grant := m.declare("Grant", "app", "namespace: "+m.space+", role: app, actions: [produce, consume]").WaitReady()
	claimant.ownConfig(proxy)
	var hung silence
	hung.keep(proxy, isWrite)
	for i := range 3 {
		claimant.Managed("Grant", fmt.Sprint("role", i), fmt.Sprintf("namespace: %s, role: role%d, actions: [consume]", m.space, i), viaOwn)
	}
	waitForACall(t, &hung.began)

	grant.Edit("actions: [produce]")
	c.admin.WaitFor("namespaces/"+m.space+"/permissions", "app: [produce]")
	hung.expectUnbroken(t, "consume was revoked")
}

func TestAConfigWhoseIssuerNeverAnswersTakesNoWorkerFromOthers(t *testing.T) {
	c := newCompany(t, "")
	m, claimant, issuer := c.newTeam(), c.newTeam(), testenv.StartProxy(t, stack.Pulsar)
	grant := m.declare("Grant", "app", "namespace: "+m.space+", role: app, actions: [produce, consume]").WaitReady()
	// There are more than a lane has workers, and all are woken when their config appears.
	for i := range 11 {
		claimant.Managed("Grant", fmt.Sprint("role", i), fmt.Sprintf("namespace: %s, role: role%d, actions: [consume]", claimant.space, i), viaOwn)
	}
	var hung silence
	hung.keep(issuer, func(*http.Request) bool { return true })
	claimant.Secret("own", map[string]string{"secret": "not-a-real-one"})
	claimant.Apply(fmt.Sprintf(`{apiVersion: %s, kind: ProviderConfig, metadata: {name: own}, spec: {webServiceURL: %q,
		credentials: {oauth2: {issuerURL: %q, clientID: team, clientSecretRef: {name: own, key: secret}}}}}`, testenv.APIVersion, stack.Pulsar.URL, issuer.URL))
	waitForACall(t, &hung.began)

	grant.Edit("actions: [produce]")
	c.admin.WaitFor("namespaces/"+m.space+"/permissions", "app: [produce]")
	hung.expectUnbroken(t, "consume was revoked")
}

func TestAConfigThatClaimsTheClusterHoldsUpNoRiskyChange(t *testing.T) {
	c := newCompany(t, "")
	m, claimant, proxy := c.newTeam(), c.newTeam(), testenv.StartProxy(t, stack.Pulsar)
	topic := m.topic("orders", "").WaitReady()
	claimant.ownConfig(proxy)
	space := claimant.Managed("Namespace", "space", "name: "+m.space, viaOwn).WaitReady()
	tap := claimant.Managed("Subscription", "tap", "topic: "+m.space+"/orders", viaOwn).WaitReady()
	tap.Patch(pause).Edit("replicated: false").WaitFor("Synced=False", "ReconcilePaused")
	var hung silence
	hung.keep(proxy, isWrite)
	space.Edit("maxProducersPerTopic: 5")
	waitForACall(t, &hung.began)

	topic.Edit("messageTTL: 1h").WaitReady()
	c.admin.Expect("persistent/"+m.space+"/orders/messageTTL", "3600")
	hung.expectUnbroken(t, "messageTTL was set")
}

func TestAnotherTeamsConfigAtTheSameURLKeepsItsPlaceInTheOrder(t *testing.T) {
	c := newCompany(t, "")
	m, friend := c.newTeam(), c.newTeam()
	topic := m.topic("orders", "").WaitReady()
	friend.ownConfig(direct())
	tap := friend.Managed("Subscription", "tap", "topic: "+m.space+"/orders", viaOwn).WaitReady()
	tap.Patch(pause).Edit("replicated: false").WaitFor("Synced=False", "ReconcilePaused")

	topic.Edit("messageTTL: 1h").WaitFor("Ready=False", "ChangePending", friend.Name+"/tap")
	tap.Patch(resume)
	topic.WaitReady()
}

func TestAConfigThatClaimsTheClusterTakesNoName(t *testing.T) {
	c := newCompany(t, "")
	m, claimant := c.newTeam(), c.newTeam()
	claimant.ownConfig(testenv.StartProxy(t, stack.Pulsar))
	claim := func(name string) *testenv.Object {
		return claimant.Managed("Topic", name, "name: "+m.space+"/"+name+", deletionGuard: None", viaOwn)
	}
	first, hidden := claim("first").WaitReady(), claim("hidden").WaitReady()
	// It keeps its pin, and points at a config that anyone would trust.
	hidden.Patch(pause).Patch("spec: {providerConfigRef: {kind: ClusterProviderConfig, name: "+c.name+"}}").WaitFor("Synced=False", "ReconcilePaused")

	owners := map[string]*testenv.Object{}
	for _, name := range []string{"first", "hidden", "later"} {
		owners[name] = m.topic(name, "maxProducers: 3").WaitReady()
	}
	for _, loser := range []*testenv.Object{first, claim("later")} {
		loser.WaitFor("Ready=False", "Conflict", m.Name+"/"+loser.Name)
		loser.Delete().WaitGone()
		c.admin.Expect("persistent/"+m.space+"/"+loser.Name+"/maxProducers", "3")
	}
	owners["hidden"].Delete().WaitGone()
	if c.admin.Exists("persistent/" + m.space + "/hidden/partitions") {
		t.Error("the claim kept the owner from deleting its topic")
	}
}

func TestTwoHonestConfigsLoseNoWriteAndFindTheirConflicts(t *testing.T) {
	c := newCompany(t, "")
	m, a, b := c.newTeam(), c.newTeam(), c.newTeam()
	a.ownConfig(testenv.StartProxy(t, stack.Pulsar))
	b.ownConfig(testenv.StartProxy(t, stack.Pulsar))
	on := func(role string) string {
		return fmt.Sprintf("namespace: %s, role: %s, actions: [consume]", m.space, role)
	}
	var grants []*testenv.Object
	var want []string
	for i := range 3 {
		x, y, z := fmt.Sprint("m", i), fmt.Sprint("a", i), fmt.Sprint("b", i)
		grants = append(grants, m.declare("Grant", x, on(x)), a.Managed("Grant", y, on(y), viaOwn), b.Managed("Grant", z, on(z), viaOwn))
	}
	for _, grant := range grants {
		want = append(want, grant.WaitReady().Name+": [consume]")
	}
	c.admin.Expect("namespaces/"+m.space+"/permissions", "{"+strings.Join(want, ", ")+"}")
	b.Managed("Grant", "copy", on("a0"), viaOwn).WaitFor("Ready=False", "Conflict", a.Name+"/a0")
	// In one Kubernetes namespace the first keeps the name, whatever its config.
	a.Managed("Grant", "copy", on("a1")).WaitFor("Ready=False", "Conflict", a.Name+"/a1")
}
