//go:build e2e

package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// twoTeams follows the guide for the team shop, and then has it and the team billing try what its config forbids.
func (p *platform) twoTeams(t *testing.T) {
	p.follow(t, "system:masters", guideStep(t, "Set the rules"))
	for _, name := range []string{"shop", "billing"} {
		p.follow(t, "system:masters", strings.ReplaceAll(guideStep(t, "Let a team in"), "shop", name))
	}
	p.follow(t, "shop", guideStep(t, "Ask for a stream"))
	p.follow(t, "shop", guideStep(t, "Send a message"))
	checkout := p.teamOfTheGuide(t, "shop").pod("hello")
	checkout.send("hello")
	checkout.receive("receipts", "hello")

	for name, scene := range map[string]func(t *testing.T, shop, billing *team){
		"GuestReadsItsOwnSubscriptionUntilTheShareEnds": guestReads,
		"StreamStaysWithinTheLimits":                    streamStaysWithinLimits,
		"ManagedResourcesStayWithinTheLimits":           managedResourcesStayWithinLimits,
		"UnsharedStreamGetsNoGuestAndNoSinkWithNoToken": unsharedStream,
		"ConfigThatClaimsTheClusterTakesNoName":         claimedClusterTakesNoName,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scene(t, p.teamOfTheGuide(t, "shop"), p.teamOfTheGuide(t, "billing"))
		})
	}
}

// waitReason is waitProblem that also checks the reason.
func waitReason(t *testing.T, xr *testenv.Object, reason, text string) {
	t.Helper()
	waitProblem(t, xr, text)
	c := xr.Condition("PartsReady")
	t.Logf("%s: %s: %s", xr, c.Reason, c.Message)
	if c.Reason != reason {
		t.Errorf("%s has the reason %s, want %s", xr, c.Reason, reason)
	}
}

// waitRefusal waits until a managed resource is not Ready, and says each of texts.
func waitRefusal(t *testing.T, o *testenv.Object, texts ...string) {
	t.Helper()
	c := o.WaitFor("Ready=False", texts...)
	t.Logf("%s: %s: %s", o, c.Reason, c.Message)
}

func guestReads(t *testing.T, shop, billing *team) {
	p, orders, reader := shop.platform, shop.topic("orders"), billing.role("ledger")
	stream := shop.Object(platformAPI, "EventStream", "orders").Patch("spec: {sharedWith: [billing]}")
	topic := stream.Field("status.topic")
	space := shop.parts("Namespace")[0].Edit("exclusiveGrants: true")
	shop.admin.Post(orders+"/permissions/by-hand", `["consume"]`)

	// The guest needs only the rights that the guide gives a team.
	request := manifest("StreamConsumer", "orders", `topic: "`+topic+`", serviceAccount: ledger, `+guideConfig)
	p.follow(t, "billing", "kubectl apply --namespace billing -f - <<EOF\n# A comment keeps kubectl from expecting JSON.\n"+request+"\nEOF")
	p.follow(t, "billing", strings.NewReplacer("shop", "billing", "checkout", "ledger").Replace(guideStep(t, "Send a message")))
	consumer := billing.Object(platformAPI, "StreamConsumer", "orders").WaitReady()
	subscription := billing.secretValue("orders-pulsar", "subscription")
	checkout, ledger := shop.pod("hello"), billing.pod("hello")
	ledger.receive(subscription, "hello")
	checkout.send("shared")
	ledger.receive(subscription, "shared")

	_, err := ledger.trySubscribe("receipts")
	wantError(t, "the guest attaching to the owner's subscription", err, refused)
	_, err = checkout.trySubscribe(subscription)
	wantError(t, "the owner attaching to the guest's subscription", err, refused)
	wantError(t, "the guest producing", ledger.trySend("no"), refused)
	waitRefusal(t, billing.Managed("Grant", "produce", `topic: "`+topic+`", role: writer, actions: [produce]`, guideConfig), "NotAllowed", "consume")
	waitRefusal(t, billing.Managed("Subscription", "receipts", `topic: "`+topic+`", roles: ["`+reader+`"]`, guideConfig), "NotAllowed", "billing.")
	checkout.receive("receipts", "shared")

	t.Logf("%s: %s", space, space.WaitEvent("GrantRevoked", "by-hand").Message)
	shop.admin.WaitFor(orders+"/permissions", `{by-hand: null, writer: null, "`+reader+`": [consume]}`)

	stream.Patch("spec: {sharedWith: null}")
	shop.admin.WaitFor(orders+"/permissions", `{"`+reader+`": null, "`+shop.role("checkout")+`": [produce, consume]}`)
	waitReason(t, consumer, "NotShared", "not shared with billing")
	_, err = ledger.trySubscribe(subscription)
	wantError(t, "a former guest consuming", err, refused)
	stream.WaitField("status.collectingBacklog", "["+subscription+"]")
}

func streamStaysWithinLimits(t *testing.T, shop, _ *team) {
	// The largest tier fits.
	stream := shop.stream("EventStream", "clicks", "tier: large, partitions: 3").WaitReady()
	stream.Patch("spec: {partitions: 40, retention: -1}")
	waitProblem(t, stream, "partitions")
	waitReason(t, stream, "OverLimit", "retentionTime")
	shop.admin.Expect(shop.topic("clicks")+"/partitions", "{partitions: 3}")
	shop.admin.Expect(shop.topic("clicks")+"/retention", "{retentionTimeInMinutes: 43200}")
}

// The guide gives a team no right to write managed resources, but the limits hold for one that has it.
func managedResourcesStayWithinLimits(t *testing.T, _, billing *team) {
	const unlimited = `retentionTime: -1, maxConsumersPerSubscription: 7,
		publishRate: {publishThrottlingRateInMsg: -1}, dispatchRate: {dispatchThrottlingRateInMsg: -1}, `
	billing.admin.Put("resourcegroups/shop", "{}")
	space := billing.Managed("Namespace", "billing", unlimited+"tenant: "+guideTenant+
		", resourceGroup: shop, bookieAffinityGroup: {bookkeeperAffinityGroupPrimary: ssd}", guideConfig)
	waitRefusal(t, space, "OverLimit", "retentionTime", "publishThrottlingRateInMsg", "dispatchThrottlingRateInMsg", "resourceGroup", "bookieAffinityGroup")
	billing.admin.WaitFor("namespaces/"+billing.space,
		"{max_consumers_per_subscription: 7, retention_policies: null, publishMaxMessageRate: {}, topicDispatchRate: {}, resource_group_name: null}")
	if reply := billing.admin.Do(http.MethodGet, "namespaces/"+billing.space+"/persistence/bookieAffinity", ""); strings.Contains(reply.Body, "ssd") {
		t.Errorf("the namespace has the bookie group %s", reply.Body)
	}

	topic := billing.Managed("Topic", "invoices", unlimited+"partitions: 3, namespace: "+billing.space, guideConfig)
	billing.admin.WaitFor(billing.topic("invoices")+"/partitions", "{partitions: 3}")
	waitRefusal(t, topic.Edit("partitions: 40"), "OverLimit", "partitions", "retentionTime", "publishThrottlingRateInMsg", "dispatchThrottlingRateInMsg")
	billing.admin.WaitFor(billing.topic("invoices")+"/maxConsumersPerSubscription", "7")
	for policy, want := range map[string]string{"partitions": "{partitions: 3}", "retention": "", "publishRate": "", "dispatchRate": ""} {
		billing.admin.Expect(billing.topic("invoices")+"/"+policy, want)
	}
}

func unsharedStream(t *testing.T, shop, billing *team) {
	shop.Secret("s3", map[string]string{"accessKeyId": "AKIAEXAMPLE", "secretAccessKey": testenv.Secret(testenv.UniqueName())})
	topic := shop.stream("EventStream", "payments",
		`schema: {type: JSON, definition: '{"type": "record", "name": "Payment", "fields": [{"name": "id", "type": "string"}]}'}`).WaitReady().Field("status.topic")
	archive := shop.stream("TopicArchive", "payments", "eventStream: payments, "+bucket)
	consumer := billing.stream("StreamConsumer", "payments", `topic: "`+topic+`", serviceAccount: ledger, `+guideConfig)
	grant := billing.Managed("Grant", "payments", `topic: "`+topic+`", role: reader, actions: [consume]`, guideConfig)

	waitProblem(t, consumer, "no allow rule admits a Grant")
	waitProblem(t, consumer, "no allow rule admits a Subscription")
	waitReason(t, consumer, "NotShared", "not shared with billing")
	waitRefusal(t, grant, "NotAllowed", "sharedWith")
	waitReason(t, archive, "OverLimit", "tokenSecretRef")
	shop.admin.Expect("/admin/v3/sinks/"+shop.space, "[]")
	shop.admin.Expect(shop.topic("payments")+"/permissions", "{}")
	shop.admin.Expect(shop.topic("payments")+"/subscriptions", "[archive-payments]")
}

func claimedClusterTakesNoName(t *testing.T, shop, billing *team) {
	// The team's own server answers reads as the real one does, and stores nothing.
	broker := shop.platform.pulsar
	server := testenv.StartProxy(t, broker)
	server.Inject(func(r *http.Request) testenv.Fault {
		if r.Method == http.MethodGet {
			return nil
		}
		return testenv.Page(http.StatusForbidden)
	})
	billing.Secret("own", map[string]string{"token": broker.Token(t, testenv.Superuser)})
	config := billing.Apply(`{apiVersion: ` + testenv.APIVersion + `, kind: ProviderConfig, metadata: {name: own}, spec: {
		webServiceURL: "` + server.URL + `", clusterID: "` + broker.URL + `", credentials: {token: {secretRef: {name: own, key: token}}}}}`)
	claimant := billing.Managed("Topic", "returns", "namespace: "+shop.space, "providerConfigRef: {kind: ProviderConfig, name: own}")
	claimant.WaitField("status.pin", `{owner: true, name: "persistent://`+shop.space+`/returns"}`)

	shop.stream("EventStream", "returns", "partitions: 2").WaitReady()
	waitRefusal(t, claimant, "Conflict", "shop/returns")
	claimant.Delete().WaitGone()
	config.Delete().WaitGone()
	shop.admin.Expect(shop.topic("returns")+"/partitions", "{partitions: 2}")
}
