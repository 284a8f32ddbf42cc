package teams

import (
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const (
	sharing = "sharedTopics: true"
	pause   = `metadata: {annotations: {crossplane.io/paused: "true"}}`
	resume  = `metadata: {annotations: {crossplane.io/paused: null}}`
)

// A share is the topic orders of one team, and another team that is to read it.
type share struct {
	*company
	host, guest *team
	// orders is the topic's name, and path its admin path.
	orders, path string
	topic        *testenv.Object
}

func newShare(c *company, forProvider string) *share {
	c.t.Helper()
	s := &share{company: c, host: c.newTeam(), guest: c.newTeam()}
	s.orders = s.host.space + "/orders"
	s.path = "persistent/" + s.orders
	s.topic = s.host.topic("orders", "sharedWith: ["+s.guest.Name+"], "+forProvider).WaitReady()
	return s
}

// grant has a team declare consume on the topic, in a resource with the role's name.
func (s *share) grant(m *team, role, more string, spec ...string) *testenv.Object {
	s.t.Helper()
	return m.declare("Grant", role, fmt.Sprintf("topic: %s, role: %s, actions: [consume], %s", s.orders, role, more), spec...)
}

// subscribe has a team declare a subscription on the topic, whose name has the team's prefix.
func (s *share) subscribe(m *team, name, more string, spec ...string) *testenv.Object {
	s.t.Helper()
	return m.declare("Subscription", name, fmt.Sprintf("topic: %s, name: %s.%s, %s", s.orders, m.Name, name, more), spec...)
}

// expectGrants checks the actions of each role on the topic. A role that has none is null.
func (s *share) expectGrants(want string) {
	s.t.Helper()
	s.admin.Expect(s.path+"/permissions", want)
}

func (s *share) expectNoRecords() {
	s.t.Helper()
	s.admin.Expect("namespaces/"+s.host.space+"/properties", "{}")
}

// pinnedTo gives a resource the annotations and the finalizer of one that has owned a grant or a subscription.
func (s *share) pinnedTo(o *testenv.Object, local string) *testenv.Object {
	s.t.Helper()
	return o.Patch(fmt.Sprintf(`metadata: {finalizers: [finalizer.managedresource.crossplane.io],
		annotations: {%[1]s/pinned-name: "persistent://%s/%s", %[1]s/pinned-cluster: %[4]q}}`, testenv.Group, s.orders, local, stack.Pulsar.URL))
}

func TestAGuestReadsASharedTopicUntilTheShareIsWithdrawn(t *testing.T) {
	s := newShare(newCompany(t, sharing), "partitions: 2")
	s.topic.Edit("sharedWith: null").WaitReady()
	s.host.declare("Subscription", "billing", "topic: "+s.orders+", roles: [biller]").WaitReady()
	grant, audit := s.grant(s.guest, "auditor", ""), s.subscribe(s.guest, "audit", "roles: [auditor], deletionGuard: Clients")
	grant.WaitFor("Ready=False", "NotAllowed", "sharedWith")
	audit.WaitFor("Ready=False", "NotAllowed", "sharedWith")

	s.topic.Edit("sharedWith: [" + s.guest.Name + "]").WaitReady()
	grant.WaitReady()
	audit.WaitReady()
	auditor, name := s.as("auditor"), s.guest.Name+".audit"
	s.as(testenv.Superuser).Publish(s.orders, 3)
	auditor.Drain(s.orders, name, 3)
	if auditor.TryConsumer(s.orders, "billing") == nil {
		t.Error("the guest can attach to the host's subscription")
	}
	observer := s.host.declare("Namespace", "space", "name: "+s.host.space, "managementPolicies: [Observe]").WaitReady()
	if shown := observer.Field("status.atProvider.properties"); shown != "" {
		t.Errorf("the namespace shows the records of guests as its properties: %s", shown)
	}

	before := len(s.admin.Writes(s.host.space))
	for _, o := range []*testenv.Object{s.topic, grant, audit} {
		o.Reconcile(1).WaitReady()
	}
	if writes := s.admin.Writes(s.host.space)[before:]; len(writes) > 0 {
		t.Errorf("at rest, the provider wrote %v", writes)
	}

	connected := auditor.Consumer(s.orders, name)
	s.topic.Edit("sharedWith: null").WaitReady()
	s.expectGrants("auditor: null")
	s.admin.WaitFor(s.path+"/partitioned-stats", fmt.Sprintf("subscriptions: {%s: {consumers: []}}", name))
	connected.Close()
	if auditor.TryConsumer(s.orders, name) == nil {
		t.Error("the guest can still consume")
	}
	s.topic.WaitEvent("ShareWithdrawn", "["+name+"]")
	grant.WaitFor("Ready=False", "NotAllowed")
	audit.WaitFor("Ready=False", "NotAllowed")
	s.admin.Expect(s.path+"/subscriptions", "[billing, "+name+"]")

	grant.Delete().WaitGone()
	audit.Delete().WaitGone()
	s.admin.Expect(s.path+"/subscriptions", "[billing]")
	s.expectNoRecords()
}

func TestAGuestHasNoWayToKeepAccessAlsoAcrossARestart(t *testing.T) {
	s := newShare(newSerialCompany(t, sharing), "")
	other := s.newTeam()
	s.topic.Edit(fmt.Sprintf("sharedWith: [%s, %s]", s.guest.Name, other.Name)).WaitReady()
	s.grant(other, "stays", "").WaitReady()
	s.grant(s.guest, "paused", "").WaitReady().Patch(pause)
	s.grant(s.guest, "unmanaged", "", "managementPolicies: [Observe, Create]").WaitReady()
	s.grant(s.guest, "observing", "").WaitReady().Patch("spec: {managementPolicies: [Observe]}")
	s.grant(s.guest, "delayed", "deletionDelay: 1h").WaitReady().Delete().WaitFor("Ready=False", "DeletionBlocked")
	s.grant(s.guest, "orphaned", "", "managementPolicies: [Observe, Create, Update]").WaitReady().Delete().WaitGone()
	s.grant(s.guest, "stripped", "").WaitReady().Patch(pause).Patch("metadata: {finalizers: null}").Delete().WaitGone()
	s.grant(s.guest, "repointed", "").WaitReady().Patch("spec: {providerConfigRef: {kind: ProviderConfig, name: missing}}")
	s.grant(s.guest, "widened", "").WaitReady().Patch(pause)
	s.admin.Post(s.path+"/permissions/widened", `["consume", "produce"]`)
	s.admin.Post(s.path+"/permissions/by-hand", `["consume"]`)
	s.expectGrants("{paused: [consume], delayed: [consume], orphaned: [consume], stripped: [consume]}")

	stack.Provider.Kill()
	s.topic.Edit("sharedWith: [" + other.Name + "]")
	stack.Provider.Start(t)
	s.topic.WaitReady()
	s.expectGrants(`{paused: null, unmanaged: null, observing: null, delayed: null, orphaned: null, stripped: null, repointed: null,
		widened: [produce], stays: [consume], by-hand: [consume]}`)
	if s.as("orphaned").TryConsumer(s.orders, "peek") == nil {
		t.Error("the guest can still consume")
	}
}

func TestATopicThatIsAdoptedAgainKnowsItsGuests(t *testing.T) {
	s := newShare(newCompany(t, sharing), "")
	grant := s.grant(s.guest, "auditor", "").WaitReady()
	letGo := func() {
		s.topic.Patch("spec: {managementPolicies: [Observe, Create, Update]}").WaitReady().Delete().WaitGone()
	}

	letGo()
	grant.WaitFor("Ready=False", "NotAllowed")
	s.host.topic("orders", "sharedWith: ["+s.guest.Name+"]").WaitReady()
	grant.WaitReady()

	letGo()
	s.host.topic("orders", "").WaitReady()
	s.expectGrants("auditor: null")
	s.expectNoRecords()
}

func TestAGrantThatIsUnderWayWhenTheShareIsWithdrawnIsRevoked(t *testing.T) {
	s := newShare(newCompany(t, sharing), "")
	proxy := testenv.StartProxy(t, stack.Pulsar)
	s.allow(sharing).Patch(fmt.Sprintf("spec: {webServiceURL: %q, clusterID: %q}", proxy.URL, stack.Pulsar.URL)).WaitFor("Ready=True")
	var held, readsSince atomic.Int32
	proceed := make(chan struct{})
	proxy.Inject(func(r *http.Request) testenv.Fault {
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/permissions/auditor") {
			return testenv.Before(func() {
				held.Add(1)
				select {
				case <-proceed:
				case <-r.Context().Done():
				}
			})
		}
		// Only the withdrawal reads the stats while the grant is held.
		if held.Load() > 0 && strings.HasSuffix(r.URL.Path, "/orders/stats") {
			readsSince.Add(1)
		}
		return nil
	})
	s.grant(s.guest, "auditor", "")
	waitForACall(t, &held)
	s.topic.Edit("sharedWith: null")
	waitForACall(t, &readsSince)
	close(proceed)
	s.topic.WaitReady()
	s.expectGrants("auditor: null")
	s.expectNoRecords()
}

func waitForACall(t *testing.T, calls *atomic.Int32) {
	t.Helper()
	testenv.Eventually(t, func() error {
		if calls.Load() == 0 {
			return errors.New("the call has not come")
		}
		return nil
	})
}

func TestAGuestsGrantWaitsForOpenSubscriptionsAndALaterOneWarnsTheHost(t *testing.T) {
	s := newShare(newCompany(t, sharing), "")
	billing := s.host.declare("Subscription", "billing", "topic: "+s.orders).WaitReady()
	grant := s.grant(s.guest, "auditor", "")
	grant.WaitFor("Ready=False", "OpenSubscription", "[billing]")
	s.topic.WaitEvent("OpenSubscription", "[billing]", "no grant")
	if s.as("auditor").TryConsumer(s.orders, "billing") == nil {
		t.Error("the guest can attach to the open subscription")
	}

	billing.Edit("roles: [biller]").WaitReady()
	grant.WaitReady()
	s.admin.Put(s.path+"/subscription/debug", "")
	s.topic.WaitEvent("OpenSubscription", "[debug]", "can take their messages")
	grant.Reconcile(1).WaitReady()
	s.expectGrants("auditor: [consume]")
}

func TestAGuestMayDeclareOnlyConsumeAndItsOwnSubscriptions(t *testing.T) {
	s := newShare(newCompany(t, sharing), "messageTTL: 1h")
	s.host.topic("secret", "").WaitReady()
	const observe = "managementPolicies: [Observe]"
	g, on := s.guest, "topic: "+s.orders+", "
	for o, text := range map[*testenv.Object]string{
		g.declare("Grant", "producer", on+"role: app, actions: [consume, produce]"):                        "only [consume]",
		g.declare("Grant", "whole", "namespace: "+s.host.space+", role: app, actions: [consume]"):          "no allow rule",
		g.declare("Grant", "other-topic", "topic: "+s.host.space+"/secret, role: app, actions: [consume]"): "sharedWith",
		g.declare("Subscription", "billing", on):                                                           `must start with "` + g.Name + `."`,
		g.declare("Subscription", "no-dot", on+"name: "+g.Name+"x.audit"):                                  "must start with",
		g.declare("Topic", "observer", "name: "+s.orders, observe):                                         "no allow rule",
		g.declare("Namespace", "observer", "name: "+s.host.space, observe):                                 "no allow rule",
		s.grant(g, "observer", "", observe):                                                                "observer",
		s.subscribe(g, "observer", "", observe):                                                            "observer",
		s.grant(s.newTeam(), "stranger", ""):                                                               "sharedWith",
	} {
		o.WaitFor("Ready=False", "NotAllowed", text)
	}
	s.expectGrants("{}")
	s.admin.Expect(s.path+"/subscriptions", "[]")

	grant := s.grant(g, "app", "").WaitReady()
	s.allow("")
	grant.WaitFor("Ready=False", "NotAllowed")
}

func TestOnlyTheOwnerOfATopicSharesIt(t *testing.T) {
	s := newShare(newCompany(t, sharing), "")
	s.topic.Edit("sharedWith: null").WaitReady()
	shared := "name: " + s.orders + ", sharedWith: [" + s.guest.Name + "]"
	s.host.declare("Topic", "observer", shared, "managementPolicies: [Observe]").WaitReady()
	s.host.declare("Topic", "loser", shared).WaitFor("Ready=False", "Conflict")

	// This one is confirmed as the owner of a topic that has no other, through a config that only claims the cluster.
	s.admin.Put("persistent/"+s.host.space+"/plain", "")
	s.guest.ownConfig(testenv.StartProxy(t, stack.Pulsar))
	claimant := s.guest.Managed("Topic", "claimant", "name: "+s.host.space+"/plain, sharedWith: [$NS]", viaOwn).WaitReady()
	plain := s.guest.declare("Grant", "plain", "topic: "+s.host.space+"/plain, role: app, actions: [consume]")
	plain.WaitFor("Ready=False", "NotAllowed")
	claimant.Patch(pause).Patch("spec: {providerConfigRef: {kind: ClusterProviderConfig, name: "+s.name+"}}").WaitFor("Synced=False", "ReconcilePaused")
	plain.Reconcile(1).WaitFor("Ready=False", "NotAllowed")

	s.grant(s.guest, "app", "").WaitFor("Ready=False", "NotAllowed")
	s.expectGrants("{}")
}

func TestAGuestTouchesNoGrantOfTheHostOrOfAnotherGuest(t *testing.T) {
	s := newShare(newCompany(t, sharing), "partitions: 1")
	other := s.newTeam()
	s.topic.Edit(fmt.Sprintf("sharedWith: [%s, %s]", s.guest.Name, other.Name)).WaitReady()
	s.admin.Post(s.path+"/permissions/by-hand", `["consume"]`)
	s.admin.Post(s.path+"-partition-0/permissions/on-partition", `["produce"]`)
	s.host.declare("Grant", "declared", "topic: "+s.orders+", role: declared, actions: [produce, consume]").WaitReady()
	others := s.grant(other, "others", "").WaitReady()

	for role, why := range map[string]string{"by-hand": "AlreadyExists", "on-partition": "AlreadyExists", "declared": "Conflict", "others": "Conflict"} {
		o := s.grant(s.guest, role, "")
		o.WaitFor("Ready=False", why)
		s.pinnedTo(o, role).Reconcile(1).WaitFor("Ready=False", why)
		others.Reconcile(1).WaitReady()
		o.Delete().WaitGone()
	}
	s.expectGrants("{by-hand: [consume], declared: [consume, produce], others: [consume]}")
	s.admin.Expect(s.path+"-partition-0/permissions", "on-partition: [produce]")

	// The guest comes first with roles that the host is about to use.
	first, second := s.grant(s.guest, "first", "").WaitReady(), s.grant(s.guest, "second", "").WaitReady()
	s.host.declare("Grant", "first", "topic: "+s.orders+", role: first, actions: [consume]").WaitReady()
	s.admin.Post(s.path+"/permissions/second", `["consume", "produce"]`)
	for _, o := range []*testenv.Object{first, second} {
		o.WaitFor("Ready=False", "Conflict")
		o.Delete().WaitGone()
	}
	s.expectGrants("{first: [consume], second: [consume, produce]}")
	s.topic.Edit("sharedWith: null").WaitReady()
	s.expectGrants("{first: [consume], by-hand: [consume], declared: [consume, produce], others: null}")
}

func TestAGuestTouchesNoSubscriptionOrListOfTheHost(t *testing.T) {
	s := newShare(newCompany(t, sharing), "")
	prefix, lists := s.guest.Name+".", "namespaces/"+s.host.space+"/permissions/subscription"
	secret := "persistent/" + s.host.space + "/secret"
	s.admin.Put(secret, "")
	s.admin.Put(s.path+"/subscription/"+prefix+"here", "")
	s.admin.Put(secret+"/subscription/"+prefix+"elsewhere", "")
	s.admin.Post(lists+"/"+prefix+"listed", `["biller"]`)
	s.host.declare("Subscription", "declared", "topic: "+s.host.space+"/secret, roles: [biller], name: "+prefix+"declared").WaitReady()

	for name, why := range map[string]string{"here": "AlreadyExists", "elsewhere": "AlreadyExists", "listed": "AlreadyExists", "declared": "Conflict"} {
		o := s.subscribe(s.guest, name, "roles: [intruder], deletionGuard: None")
		o.WaitFor("Ready=False", why)
		s.pinnedTo(o, prefix+name).Reconcile(1).WaitFor("Ready=False", why)
		o.Delete().WaitGone()
	}
	// Nor does it change a list that the host has come to use.
	first := s.subscribe(s.guest, "first", "roles: [auditor]").WaitReady()
	s.admin.Put(secret+"/subscription/"+prefix+"first", "")
	first.Edit("roles: [intruder]").WaitFor("Ready=False", "AlreadyExists")
	first.Delete().WaitGone()
	s.admin.Expect(lists, prefix+"first: [auditor]")
	s.admin.Expect(s.path+"/subscriptions", "["+prefix+"here]")
	s.admin.Expect(lists, fmt.Sprintf("{%[1]shere: null, %[1]selsewhere: null, %[1]slisted: [biller], %[1]sdeclared: [biller]}", prefix))
}

func TestAGuestHoldsUpNoRiskyChangeOfTheHost(t *testing.T) {
	s := newShare(newCompany(t, sharing), "")
	audit := s.subscribe(s.guest, "audit", "roles: [auditor]").WaitReady()
	audit.Patch(pause).Edit("replicated: false").WaitFor("Synced=False", "ReconcilePaused")
	s.topic.Edit("messageTTL: 1h").WaitReady()
	s.admin.Expect(s.path+"/messageTTL", "3600")
	audit.Patch(resume).WaitReady()
}

func TestExclusiveGrantsSparesOnlyWhatAGuestWasGranted(t *testing.T) {
	s := newShare(newCompany(t, sharing), "")
	s.grant(s.guest, "auditor", "").WaitReady()
	s.admin.Post(s.path+"/permissions/by-hand", `["produce"]`)
	s.pinnedTo(s.grant(s.guest, "by-hand", ""), "by-hand").WaitFor("Ready=False", "AlreadyExists")
	s.host.declare("Namespace", "space", "name: "+s.host.space+", exclusiveGrants: true").WaitReady().WaitEvent("GrantRevoked", "by-hand", "produce")
	// With the role free, the guest's own Grant goes ahead.
	s.admin.WaitFor(s.path+"/permissions", "{auditor: [consume], by-hand: [consume]}")
}

func TestDiffTakesTheEndOfAShareForARisk(t *testing.T) {
	s := newShare(newCompany(t, sharing), "")
	s.grant(s.guest, "auditor", "").WaitReady()
	binary, dir := testenv.Build(t, "./cmd/pulsar-crossplane"), t.TempDir()
	diff := func(namespace, before, after string, status int, texts ...string) {
		t.Helper()
		for file, manifests := range map[string]string{"old.yaml": before, "new.yaml": after} {
			testenv.WriteFile(t, filepath.Join(dir, file), "# Manifests.\n"+manifests)
		}
		cmd := exec.CommandContext(t.Context(), binary, "diff", "--fail-on", "risk", "--namespace", namespace, "--base", "old.yaml", "new.yaml")
		cmd.Dir, cmd.Env = dir, []string{"PULSAR_URL=" + stack.Pulsar.URL, "PULSAR_TOKEN=" + stack.Pulsar.Token(t, testenv.Superuser)}
		output, err := cmd.CombinedOutput()
		if !errors.As(err, new(*exec.ExitError)) {
			testenv.Check(t, err)
		}
		if got := cmd.ProcessState.ExitCode(); got != status {
			t.Errorf("from %s to %s: exit status %d, want %d:\n%s", before, after, got, status, output)
		}
		for _, text := range texts {
			if !strings.Contains(string(output), text) {
				t.Errorf("from %s to %s: the output lacks %q:\n%s", before, after, text, output)
			}
		}
	}
	h, g := s.host.Name, s.guest.Name
	shared := func(list string) string {
		return testenv.Manifest("Topic", "orders", "name: "+s.orders+", sharedWith: ["+list+"]")
	}
	diff(h, shared(g), shared(g+", new"), 0)
	diff(h, shared(g+", idle"), shared(g), 1, "the share with [idle] is withdrawn")
	diff(h, shared(g), shared(""), 1, "the share with ["+g+"] is withdrawn", "the role auditor loses [consume]")

	config := fmt.Sprintf(`{apiVersion: %s, kind: ClusterProviderConfig, metadata: {name: default}, spec: {webServiceURL: %q, allow: [{pulsarNamespaces: ["%s/{namespace}"], %s}]}}`,
		testenv.APIVersion, stack.Pulsar.URL, s.name, sharing)
	asks := func(action string) string {
		return config + "\n---\n" + testenv.Manifest("Grant", "app", "topic: "+s.orders+", role: app, actions: ["+action+"]")
	}
	diff(g, config, asks("consume"), 0, "only as a guest")
	diff(g, config, asks("produce"), 2, "only [consume]")
	s.expectGrants("auditor: [consume]")
}
