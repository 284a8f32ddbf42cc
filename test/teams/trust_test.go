package teams

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const (
	withoutDelete = "spec: {managementPolicies: [Observe, Create, Update]}"
	toMissing     = "spec: {providerConfigRef: {kind: ClusterProviderConfig, name: missing}}"
)

// direct stands for no proxy at all, in ownConfig.
func direct() *testenv.Proxy { return &testenv.Proxy{URL: stack.Pulsar.URL} }

// repointWithoutCredentials gives the team's own config the broker's URL, and a token that the broker refuses.
func (m *team) repointWithoutCredentials() {
	m.company.t.Helper()
	m.Secret("own", map[string]string{"token": "not-a-real-one"})
	config := m.Object(testenv.APIVersion, "ProviderConfig", "own")
	config.WaitFor("Ready=False", "Unauthenticated")
	config.Patch(fmt.Sprintf("spec: {webServiceURL: %q}", stack.Pulsar.URL)).WaitFor("Ready=False", "Unauthenticated")
}

func TestATopicOnAnotherTeamsConfigGivesUpNoBacklog(t *testing.T) {
	c := newCompany(t, "")
	shop, claimant, neighbour := c.newTeam(), c.newTeam(), c.newTeam()
	shop.plainTopics("orders", "returns")
	claimant.ownConfig(testenv.StartProxy(t, stack.Pulsar))
	neighbour.ownConfig(direct())
	for name, m := range map[string]*team{"orders": claimant, "returns": neighbour} {
		full := shop.space + "/" + name
		billing := shop.declare("Subscription", name, "topic: "+full+", name: billing, deletionDelay: 1h").WaitReady()
		topic := m.Managed("Topic", name, "name: "+full+", dropSubscriptions: [billing]", viaOwn).WaitReady()
		if m == claimant {
			topic.Patch(toMissing).WaitFor("Ready=False", "ConfigUnusable")
		}
		billing.Delete().WaitFor("Ready=False", "deletionDelay")
		c.admin.Expect("persistent/"+full+"/subscriptions", "[billing]")
	}
}

func TestAConfigThatIsPointedAtTheBrokerAfterwardsKeepsNoGrantAndNoName(t *testing.T) {
	c := newCompany(t, "")
	m, claimant, repointed, friend := c.newTeam(), c.newTeam(), c.newTeam(), c.newTeam()
	claimant.ownConfig(testenv.StartProxy(t, stack.Pulsar))
	repointed.ownConfig(testenv.StartProxy(t, stack.Pulsar))
	friend.ownConfig(direct())
	for role, its := range map[string]*team{"claimant": claimant, "repointed": repointed, "friend": friend} {
		grant := its.Managed("Grant", role, "namespace: "+m.space+", actions: [consume], role: "+role, viaOwn)
		grant.WaitReady().Patch(pause).WaitFor("Synced=False", "ReconcilePaused")
	}
	claim := repointed.Managed("Topic", "orders", "namespace: "+m.space, viaOwn).WaitReady()
	repointed.repointWithoutCredentials()

	m.exclusive().WaitReady()
	m.expectRevoked("permissions/claimant", "permissions/repointed")
	m.topic("orders", "").WaitReady()
	claim.WaitFor("Ready=False", "Conflict")
}

func TestWhatIsKeptStaysKeptAcrossARestartAndAnUpgrade(t *testing.T) {
	c := newSerialCompany(t, "")
	shop, near, far, leaving := c.newTeam(), c.newTeam(), c.newTeam(), c.newTeam()
	near.ownConfig(direct())
	far.ownConfig(testenv.StartProxy(t, stack.Pulsar))

	// Other teams declare subscriptions that the Topic comes to list.
	orders := shop.topic("orders", "").WaitReady()
	for name, m := range map[string]*team{"near": near, "far": far} {
		m.Managed("Subscription", name, "topic: "+shop.space+"/orders", viaOwn).WaitReady().Patch(pause).WaitFor("Synced=False", "ReconcilePaused")
	}
	c.admin.Put("persistent/"+shop.space+"/orders/subscription/stray", "")

	// A topic has an owner on a ProviderConfig, and a copy on the shared config.
	owner := near.Managed("Topic", "returns", "namespace: "+shop.space, viaOwn).WaitReady()
	duplicate := shop.topic("returns", "deletionGuard: None")
	duplicate.WaitFor("Ready=False", "Conflict", near.Name+"/returns")
	owner.Patch(pause).WaitFor("Synced=False", "ReconcilePaused")

	// The deletion of a Topic is taken back, and that of its Namespace is not.
	space := leaving.declare("Namespace", "space", "name: "+leaving.space+", deletionGuard: None").WaitReady()
	undone := leaving.topic("orders", "deletionDelay: 1h").WaitReady()
	undone.Delete().WaitFor("Ready=False", "deletionDelay")
	space.Delete().WaitFor("Ready=False", "Topic resources keep")
	undone.Patch(withoutDelete).WaitGone()
	space.Reconcile(1).WaitFor("Ready=False", "orders was taken back")

	stack.Provider.Kill()
	asReleased := client.RawPatch(types.MergePatchType, []byte(`{"status": {"pin": {"readThrough": null}}}`))
	testenv.Check(t, stack.Kubernetes.Client.Status().Patch(t.Context(), owner.Get(), asReleased))
	orders.Edit("dropSubscriptions: [near, far, stray]")
	stack.Provider.Start(t)

	orders.WaitReady()
	c.admin.Expect("persistent/"+shop.space+"/orders/subscriptions", "[far, near]")

	duplicate.Reconcile(1).WaitFor("Ready=False", "Conflict", near.Name+"/returns")
	duplicate.Delete().WaitGone()
	c.admin.Expect("persistent/"+shop.space+"/returns/partitions", "partitions: 0")

	space.Reconcile(1).WaitFor("Ready=False", "orders was taken back", "keep-topics")
	c.admin.Expect("persistent/"+leaving.space, `["persistent://`+leaving.space+`/orders"]`)
	space.Patch("metadata: {annotations: {" + testenv.Group + "/keep-topics: null}}").WaitGone()
	space.WaitEvent("TopicDeleted", leaving.space+"/orders")
}

func TestANamespaceKeepsATopicThatWasTakenBackOrThatMayBeNamed(t *testing.T) {
	c := newCompany(t, "")
	m := c.newTeam()
	m.plainTopics("by-hand")
	space := m.declare("Namespace", "space", "name: "+m.space+", deletionGuard: None").WaitReady()
	undone := m.topic("orders", "deletionDelay: 1h").WaitReady()
	undone.Delete().WaitFor("Ready=False", "deletionDelay")
	undone.Patch(withoutDelete).WaitGone()
	unresolved := m.declare("Topic", "by-hand", "namespaceRef: {name: later}")
	unresolved.WaitFor("Ready=False", "ReferenceNotReady")
	m.declare("Topic", "unrelated", "namespaceRef: {name: later}").WaitFor("Ready=False", "ReferenceNotReady")

	space.Delete().WaitFor("Ready=False", "Topic resources keep", "by-hand")
	unresolved.Delete().WaitGone()
	space.WaitFor("Ready=False", "orders was taken back")
	c.admin.Expect("persistent/"+m.space, fmt.Sprintf(`["persistent://%s/orders", "persistent://%[1]s/by-hand"]`, m.space))

	m.topic("orders", "").WaitReady().Delete().WaitGone()
	space.WaitGone()
	space.WaitEvent("TopicDeleted", m.space+"/by-hand")
}

func TestTheHostTakesARoleFromAGuestInSpiteOfAdoptionPolicy(t *testing.T) {
	s := newShare(newCompany(t, sharing), "")
	guests := s.grant(s.guest, "app", "").WaitReady()
	s.admin.Post(s.path+"/permissions/by-hand", `["consume"]`)
	s.grant(s.host, "by-hand", "adoptionPolicy: Fail").WaitFor("Ready=False", "AlreadyExists")
	s.host.declare("Grant", "app", "topic: "+s.orders+", role: app, actions: [produce], adoptionPolicy: Fail").WaitReady()
	guests.WaitFor("Ready=False", "Conflict")
	s.expectGrants("app: [produce]")
	s.expectNoRecords()
}

func TestAWithdrawnGuestKeepsNoSubscriptionFromBeingDropped(t *testing.T) {
	s := newShare(newCompany(t, sharing), "")
	audit, name := s.subscribe(s.guest, "audit", "roles: [auditor]").WaitReady(), s.guest.Name+".audit"
	s.topic.Edit("dropSubscriptions: [" + name + "]").WaitReady()
	audit.Patch(toMissing).WaitFor("Ready=False", "ConfigUnusable")
	s.topic.Reconcile(1).WaitReady()
	s.admin.Expect(s.path+"/subscriptions", "["+name+"]")
	s.topic.Edit("sharedWith: null").WaitReady()
	s.admin.Expect(s.path+"/subscriptions", "[]")
}

func TestAnAdoptedTopicIsNotReadyWhileAnEarlierGuestHasAccess(t *testing.T) {
	// With this declared, a Topic reads its namespace only for the records of guests.
	const kept = "inactiveTopicPolicies: {deleteWhileInactive: false}"
	for _, obstacle := range []string{"no Update", "no answer"} {
		t.Run(obstacle, func(t *testing.T) {
			s := newShare(newCompany(t, sharing), kept)
			s.grant(s.guest, "auditor", "").WaitReady().Patch(pause).WaitFor("Synced=False", "ReconcilePaused")
			s.topic.Patch(withoutDelete).WaitReady().Delete().WaitGone()

			if obstacle == "no Update" {
				s.topic = s.host.topic("orders", kept, "managementPolicies: [Observe, Create]")
				s.topic.Reconcile(2).WaitFor("Ready=False", "Drifted", "auditor")
				s.topic.Patch(withoutDelete)
			} else {
				proxy := testenv.StartProxy(t, stack.Pulsar)
				s.allow(sharing).Patch(fmt.Sprintf("spec: {webServiceURL: %q, clusterID: %q}", proxy.URL, stack.Pulsar.URL)).WaitFor("Ready=True")
				var failed atomic.Int32
				proxy.Inject(func(r *http.Request) testenv.Fault {
					if !strings.HasSuffix(r.URL.Path, "/namespaces/"+s.host.space) {
						return nil
					}
					failed.Add(1)
					return testenv.Page(http.StatusServiceUnavailable)
				})
				s.topic = s.host.topic("orders", kept)
				waitForACall(t, &failed)
				s.topic.Reconcile(2).WaitFor("Ready=False", "sharedWith")
				proxy.Heal()
			}
			s.topic.WaitReady()
			s.expectGrants("auditor: null")
			s.expectNoRecords()
		})
	}
}
