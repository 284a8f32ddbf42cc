package teams

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// exclusive declares the team's Pulsar namespace with exclusiveGrants.
func (m *team) exclusive(spec ...string) *testenv.Object {
	m.company.t.Helper()
	return m.declare("Namespace", "space", "name: "+m.space+", exclusiveGrants: true", spec...)
}

// grantByHand lets roles consume from a topic, or from the whole namespace if the topic is empty.
func (m *team) grantByHand(topic string, roles ...string) {
	m.company.t.Helper()
	target := "persistent/" + m.space + "/" + topic
	if topic == "" {
		target = "namespaces/" + m.space
	}
	for _, role := range roles {
		m.company.admin.Post(target+"/permissions/"+role, `["consume"]`)
	}
}

// expectRevoked checks that the provider has sent these revocations and no other, each as the end of its path.
func (m *team) expectRevoked(want ...string) {
	m.company.t.Helper()
	var got []string
	for _, write := range m.company.admin.Writes(m.space) {
		if _, end, _ := strings.Cut(write.Path, m.space+"/"); write.Method == "DELETE" && strings.Contains(end, "permissions/") {
			got = append(got, end)
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		m.company.t.Errorf("the provider revoked %v, want %v", got, want)
	}
}

func TestExclusiveGrantsRevokesWhatNoGrantDeclares(t *testing.T) {
	c := newCompany(t, "")
	m := c.newTeam()
	orders := m.space + "/orders"
	c.admin.Put("persistent/"+orders+"/partitions", "2")
	c.admin.Put("non-persistent/"+m.space+"/ticks/partitions", "1")
	c.admin.Post("non-persistent/"+m.space+"/ticks/permissions/intern", `["consume"]`)
	m.grantByHand("orders", "intern", "app")
	m.grantByHand("orders-partition-1", "stray", "app")
	// There are more than an event recorder lets through.
	var crowd []string
	for i := range 26 {
		crowd = append(crowd, fmt.Sprint("guest", i))
	}
	m.grantByHand("", append(crowd, "app")...)
	m.declare("Grant", "app", "topic: "+orders+", role: app, actions: [consume]").WaitReady()
	intern := c.as("intern")
	testenv.Check(t, intern.TryConsumer(orders, "peek"))

	space := m.exclusive().WaitReady()
	c.admin.Expect("namespaces/"+m.space, fmt.Sprintf(`auth_policies: {namespace_auth: {}, destination_auth: {
		'persistent://%s': {app: [consume], intern: null}, 'persistent://%[1]s-partition-1': {app: [consume], stray: null}}}`, orders))
	if document := c.admin.Get("namespaces/" + m.space); strings.Contains(document, "intern") {
		t.Errorf("intern still has a grant: %s", document)
	}
	if intern.TryConsumer(orders, "peek") == nil {
		t.Error("intern can still consume")
	}
	testenv.Check(t, c.as("app").TryConsumer(orders, "work"))
	for _, role := range append(crowd, "app") {
		space.WaitEvent("GrantRevoked", "the role "+role+" loses [consume] on "+m.space+",")
	}
	space.WaitEvent("GrantRevoked", "stray", orders+"-partition-1")
	space.WaitEvent("GrantRevoked", "intern", "non-persistent://")
	m.expectNoWrites(space)

	m.grantByHand("orders", "late")
	space.WaitEvent("GrantRevoked", "the role late loses")
	space.Edit("exclusiveGrants: null").WaitReady()
	m.grantByHand("orders", "tolerated")
	m.expectNoWrites(space)
}

func TestExclusiveGrantsSparesWhatAGrantInAnyStateDeclares(t *testing.T) {
	c := newCompany(t, "")
	m, friend, stranger := c.newTeam(), c.newTeam(), c.newTeam()
	c.config(fmt.Sprintf("allow: [{namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [%s, %s]}]}}]", m.Name, friend.Name))
	m.plainTopics("orders")
	m.grantByHand("orders", "unresolved", "paused", "observed", "denied", "unconfigured", "orphaned")
	m.grantByHand("", "unresolved")
	on := func(role string) string { return "topic: " + m.space + "/orders, actions: [consume], role: " + role }

	friend.declare("Grant", "friend", on("friend")).WaitReady()
	friend.declare("Grant", "unresolved", "topicRef: {name: later}, actions: [consume], role: unresolved").WaitFor("Ready=False", "ReferenceNotReady")
	friend.declare("Grant", "paused", on("paused"), "managementPolicies: []")
	friend.declare("Grant", "observed", on("observed"), "managementPolicies: [Observe]").WaitReady()
	friend.declare("Grant", "delayed", on("delayed")+", deletionDelay: 1h").WaitReady().Delete().WaitFor("Ready=False", "DeletionBlocked")
	orphaned := friend.declare("Grant", "orphaned", on("orphaned"), "managementPolicies: [Observe, Create, Update]").WaitReady()
	old := m.declare("Grant", "old", on("renamed")).WaitReady()
	stranger.declare("Grant", "denied", on("denied")).WaitFor("Ready=False", "NotAllowed")
	stranger.Managed("Grant", "unconfigured", on("unconfigured"), "providerConfigRef: {kind: ProviderConfig, name: missing}")

	space := m.exclusive().WaitReady()
	renamed := m.declare("Grant", "new", on("renamed"))
	old.Delete().WaitGone()
	renamed.WaitReady()
	orphaned.Delete()
	space.WaitEvent("GrantRevoked", "the role orphaned loses")
	space.WaitEvent("GrantRevoked", "the role unconfigured loses")
	space.Reconcile(1).WaitReady()
	m.expectRevoked("orders/permissions/denied", "orders/permissions/orphaned", "orders/permissions/unconfigured", "permissions/unresolved")
}

func TestAGrantCoversAScalableTopicOnlyIfItsTopicWasMigratedToIt(t *testing.T) {
	c := newCompany(t, "")
	m := c.newTeam()
	m.plainTopics("migrated", "namesake")
	for _, topic := range []string{"migrated", "namesake"} {
		m.declare("Grant", topic, "topic: "+m.space+"/"+topic+", role: app, actions: [consume]").WaitReady()
	}
	var revoked []string
	if scalable := "scalable/" + m.space; testenv.PulsarAtLeast(5) {
		c.admin.Post(scalable+"/migrated/migrate", "")
		c.admin.Put(scalable+"/namesake?numInitialSegments=1", "")
		c.admin.Post(scalable+"/namesake/permissions/app", `["consume"]`)
		c.admin.Post(scalable+"/migrated/permissions/intern", `["consume"]`)
		revoked = []string{"migrated/permissions/intern", "namesake/permissions/app"}
	}
	m.exclusive().WaitReady()
	m.expectRevoked(revoked...)
	c.admin.Expect("persistent/"+m.space+"/namesake/permissions", "app: [consume]")
}

func TestATenantAdminKeepsWorkingWithoutItsOwnGrant(t *testing.T) {
	c := newCompany(t, "")
	m := c.newTeam()
	c.admin.Post("tenants/"+c.name, fmt.Sprintf(`{"adminRoles":["operator"],"allowedClusters":[%q]}`, stack.Pulsar.Cluster))
	m.Secret("token", map[string]string{"token": stack.Pulsar.Token(t, "operator")})
	m.Apply(fmt.Sprintf(`{apiVersion: %s, kind: ProviderConfig, metadata: {name: own}, spec: {webServiceURL: %q, credentials: {token: {secretRef: {name: token, key: token}}}}}`,
		testenv.APIVersion, stack.Pulsar.URL))
	const own = "providerConfigRef: {kind: ProviderConfig, name: own}"
	m.grantByHand("", "operator")
	m.plainTopics("orders")

	space := m.Managed("Namespace", "space", "name: "+m.space+", exclusiveGrants: true", own, "managementPolicies: [Observe]")
	space.WaitFor("Ready=False", "Drifted", "[consume] for operator")
	m.expectRevoked()
	space.Patch("spec: {managementPolicies: ['*']}").WaitReady()
	m.expectRevoked("permissions/operator")
	m.Managed("Subscription", "billing", m.billing("orders", "roles: [a]"), own).WaitReady()
	m.expectRoles("[a]")
}

func TestAGrantThatCannotBeRevokedIsReportedAndTheOthersGo(t *testing.T) {
	if !testenv.PulsarAtLeast(4) {
		t.Log("Pulsar 3.0 has no call that can grant to such a role")
		return
	}
	c := newCompany(t, "")
	m := c.newTeam()
	m.plainTopics("orders")
	m.grantByHand("orders", "intern")
	// In the path of a revocation, this role would name the topic itself.
	c.admin.Post("namespaces/grantPermissionsOnTopics", fmt.Sprintf(`[{"topic":"persistent://%s/orders","role":"..","actions":["consume"]}]`, m.space))
	space := m.exclusive()
	space.WaitEvent("GrantRevoked", "intern")
	space.WaitFor("Ready=False", "Refused", "by hand")
	m.expectRevoked("orders/permissions/intern")
	c.admin.Expect("persistent/"+m.space+"/orders/partitions", "partitions: 0")
}

// A restore brings Topics last.
func TestExclusiveGrantsSparesAGuestWhoseTopicHasNoResourceYet(t *testing.T) {
	s := newShare(newCompany(t, sharing), "")
	guest := s.grant(s.guest, "reader", "").WaitReady()
	s.topic.Patch("spec: {managementPolicies: [Observe, Create, Update]}").WaitReady().Delete().WaitGone()
	guest.WaitFor("Ready=False", "NotAllowed")
	s.admin.Post(s.path+"/permissions/intern", `["consume"]`)

	s.host.exclusive().WaitReady()
	s.expectGrants("{reader: [consume], intern: null}")
}

// This control plane is a new one, to which a repository is applied with its Namespace first.
func TestARebuiltControlPlaneRevokesNothingThatItsGrantsDeclare(t *testing.T) {
	c := newCompany(t, "")
	m := &team{company: c, space: c.name + "/shop"}
	c.admin.CreateNamespace(m.space)
	m.grantByHand("", "app")

	kube := testenv.StartKubernetes(t)
	kube.InstallCRDs(t, "providerconfigs", "clusterproviderconfigs", "providerconfigusages", "namespaces")
	ns := kube.In(t, "default")
	ns.DefaultConfig(stack.Pulsar)
	testenv.StartProvider(t, kube.ProviderKubeconfig, "--poll=1s", "--risky-change-delay=1h")
	space := ns.Managed("Namespace", "space", "name: "+m.space+", exclusiveGrants: true")
	space.WaitFor("Ready=False", "ReferenceNotReady", "the kind Grant is not activated")

	kube.InstallCRDs(t, "grants")
	space.WaitFor("Ready=False", "ChangePending", "[consume] for app")
	ns.Managed("Grant", "app", "namespaceRef: {name: space}, role: app, actions: [consume]").WaitReady()
	space.WaitReady()
	m.expectRevoked()
}
