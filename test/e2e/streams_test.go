//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/pulsar-client-go/pulsar"
	"github.com/google/go-cmp/cmp"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const refused = "AuthorizationError"

func (p *platform) applicationsConnect(t *testing.T) {
	team := p.newTeam(t)
	// Applied before their TeamSpace, the streams wait for it.
	stream, claim := team.example("eventstream"), team.example("eventstreamclaim")
	waitProblem(t, claim, "topic: ")
	team.example("teamspace").WaitReady().WaitField("status.namespace", team.space)
	stream.WaitReady().WaitField("status", `{topic: "persistent://acme/$NS/orders",
		deadLetterTopics: {billing: "persistent://acme/$NS/orders-billing-DLQ"}}`)
	claim.WaitReady().WaitField("status.topic", "persistent://acme/$NS/payments")

	team.admin.Expect("namespaces/"+team.space, `{
		retention_policies: {retentionTimeInMinutes: 1440, retentionSizeInMB: -1},
		backlog_quota_map: {destination_storage: {limitSize: 1073741824, policy: producer_exception}},
		autoTopicCreationOverride: {allowAutoTopicCreation: false},
		auth_policies: {namespace_auth: {shop-oncall: [produce, consume]}}}`)
	team.admin.Expect("namespaces/"+team.space+"/publishRate", "{publishThrottlingRateInMsg: 1000, publishThrottlingRateInByte: 1048576}")
	team.admin.Expect(team.topic("orders")+"/partitions", "{partitions: 2}")
	team.admin.Expect(team.topic("orders")+"/retention", "{retentionTimeInMinutes: 4320}")
	team.admin.Expect(team.topic("payments")+"/retention", "{retentionTimeInMinutes: 10080}")
	team.admin.Expect("schemas/"+team.space+"/payments/schema", "{type: JSON}")

	for _, s := range []struct{ secret, producer, consumer string }{
		{"orders-pulsar", "checkout", "billing"},
		{"payments-pulsar", "billing", "ledger"},
	} {
		// Sent before any consumer has connected, so only the stream's own subscription can keep it.
		team.app(s.secret, s.producer).send(`{"id": "1", "cents": 5}`)
		team.app(s.secret, s.consumer).receive(s.consumer, `{"id": "1", "cents": 5}`)

		wantError(t, "a stranger producing", team.app(s.secret, "stranger").trySend("no"), refused)
		wantError(t, "a consumer producing", team.app(s.secret, s.consumer).trySend("no"), refused)
		_, err := team.app(s.secret, s.producer).trySubscribe(s.consumer)
		wantError(t, "a producer consuming", err, refused)
		if team.secretValue(s.secret, "ca.crt") != p.pulsar.CA.PEM || team.secretValue(s.secret, "webServiceURL") != p.pulsar.TLSURL {
			t.Errorf("%s lacks the config's CA or web service URL", s.secret)
		}
	}

	team.app("orders-pulsar", "checkout").send("poison")
	billing := team.app("orders-pulsar", "billing")
	deadLetters := stream.Field("status.deadLetterTopics.billing")
	consumer, err := billing.client.Subscribe(pulsar.ConsumerOptions{
		Topic: billing.topic, SubscriptionName: "billing", Type: pulsar.Shared, NackRedeliveryDelay: 100 * time.Millisecond,
		DLQ: &pulsar.DLQPolicy{MaxDeliveries: 1, DeadLetterTopic: deadLetters},
	})
	testenv.Check(t, err)
	defer consumer.Close()
	consumer.Nack(next(t, consumer))
	billing.topic = deadLetters
	billing.receive("billing", "poison")
}

func (p *platform) editsReachTheBroker(t *testing.T) {
	team := p.newTeamWithSpace(t)
	// Roles are any text, and must come through the templates unchanged.
	const odd = `true #{{.}}`
	claim := team.stream("EventStreamClaim", "clicks", `tier: large, partitions: 2, retention: -1, deletionGuard: None,
		writeConnectionSecretToRef: {name: connection},
		producers: [web, "`+odd+`"], consumers: [{subscription: "1", role: web}, {subscription: old, role: old}]`).WaitReady()
	topic := team.topic("clicks")
	team.admin.Expect(topic+"/permissions", `{web: [produce, consume], old: [consume], "`+odd+`": [produce]}`)
	team.admin.Expect(topic+"/retention", "{retentionTimeInMinutes: -1}")
	team.admin.Expect(topic+"/publishRate", "{publishThrottlingRateInMsg: 50000}")
	if got, want := team.secretValue("connection", "topic"), claim.Field("status.topic"); got != want {
		t.Errorf("the claim's own Secret has the topic %q, want %q", got, want)
	}

	claim.Patch(`spec: {tier: null, partitions: 3, retention: 12h, producers: [app], consumers: [{subscription: "1", role: web}]}`)
	team.admin.WaitFor(topic+"/partitions", "{partitions: 3}")
	team.admin.WaitFor(topic+"/retention", "{retentionTimeInMinutes: 720}")
	team.admin.WaitFor(topic+"/publishRate", "")
	team.admin.WaitFor(topic+"/permissions", `{app: [produce], web: [consume], old: null, "`+odd+`": null}`)
	team.admin.WaitFor(topic+"/subscriptions", `["1"]`)
	claim.WaitReady()

	// With no guard, backlog holds nothing up, even when the whole Kubernetes namespace goes.
	team.app("connection", "app").send("unread")
	p.deletedNamespace = team.Object("v1", "Namespace", team.Name).Delete().Name
	team.waitNothingLeft()
}

func (p *platform) nobodyGetsAnothersTopic(t *testing.T) {
	first, second := p.newTeamWithSpace(t), p.newTeamWithSpace(t)
	first.stream("EventStreamClaim", "orders", "producers: [first]").WaitReady()
	first.admin.Put(first.topic("by-hand"), "")

	second.stream("EventStreamClaim", "orders", "producers: [second]").WaitReady().WaitField("status.topic", "persistent://acme/$NS/orders")
	_, err := second.TryApply(manifest("EventStreamClaim", "theirs", "topicName: ../"+first.Name+"/orders"))
	wantError(t, "a topic name with a path", err, "spec.topicName")
	second.Managed("Grant", "theirs", "topic: "+first.space+"/orders, role: second, actions: [consume]").WaitFor("Ready=False", "allow")
	waitProblem(t, second.stream("TeamSpace", "theirs", "tenant: public"), "allow")

	for _, name := range []string{"orders", "by-hand"} {
		rival := first.stream("EventStreamClaim", "rival-"+name, "topicName: "+name+", deletionGuard: None, retention: 1m, producers: [second]")
		waitProblem(t, rival, first.space+"/"+name)
		first.admin.Expect(first.topic(name)+"/permissions", "{second: null}")
		rival.Delete().WaitGone()
		first.admin.Expect(first.topic(name)+"/retention", "")
	}
	first.admin.Expect("persistent/"+first.space, fmt.Sprintf(`["persistent://%[1]s/orders", "persistent://%[1]s/by-hand"]`, first.space))
	wantError(t, "the second team producing", first.app("orders-pulsar", "second").trySend("no"), refused)
}

func (p *platform) badInputIsRefused(t *testing.T) {
	team := p.newTeam(t)
	for _, kind := range []string{"EventStream", "EventStreamClaim"} {
		team.stream(kind, "orders", "partitions: 2")
		for spec, want := range map[string]string{
			"partitions: 1":                    "partitions can only grow",
			"":                                 "partitions can only grow",
			"partitions: 2, topicName: other":  "topicName is immutable",
			"partitions: 2, teamSpace: other":  "teamSpace is immutable",
			"partitions: 2, retention: 7 days": "units ms s m h d w",
			"partitions: 2, retention: 3600":   "units ms s m h d w",
			"partitions: 2, tier: huge":        `"small", "medium", "large"`,

			"partitions: 2, consumers: [{subscription: a}]":                                  "either role or serviceAccount",
			"partitions: 2, consumers: [{subscription: a, role: r, serviceAccount: s}]":      "either role or serviceAccount",
			"partitions: 2, consumers: [{subscription: a, serviceAccount: 'other:s'}]":       "serviceAccount",
			"partitions: 2, producerServiceAccounts: [other/s]":                              "producerServiceAccounts",
			"partitions: 2, sharedWith: ['*']":                                               "sharedWith",
			"partitions: 2, providerConfigRef: {kind: Secret, name: a}":                      "providerConfigRef.kind",
			"partitions: 2, consumers: [{subscription: a, role: r}], dropSubscriptions: [a]": "consumers still declares",

			"partitions: 2, consumers: [{subscription: a, role: r, deadLetter: true}], dropSubscriptions: [a-DLQ]": "consumers still declares",
		} {
			_, err := team.TryApply(manifest(kind, "orders", spec))
			wantError(t, kind+" with "+spec, err, want)
		}
	}
	_, err := team.TryApply(manifest("TopicArchive", "orders", "eventStream: orders, "+bucket+", rolloverMinutes: 240"))
	wantError(t, "an early rollover", err, "must be above ledgerRolloverMinutes")

	const topic = "topic: persistent://acme/shop/orders"
	team.stream("StreamConsumer", "orders", topic+", role: r")
	for _, c := range []struct{ kind, spec, want string }{
		{"StreamConsumer", topic, "either role or serviceAccount"},
		{"StreamConsumer", topic + ", role: r, serviceAccount: s", "either role or serviceAccount"},
		{"StreamConsumer", topic + ", role: r, subscription: other", "subscription is immutable"},
		{"StreamConsumer", topic + "-2, role: r", "topic is immutable"},
		{"StreamConsumer", topic + "-partition-0, role: r", "must be the stream's status.topic"},
		{"StreamConsumer", "topic: orders, role: r", "must be the stream's status.topic"},
		{"TopicArchive", "eventStream: orders, tokenSecretName: token, " + bucket, "tokenSecretName needs role"},
		{"TeamSpace", "tenant: acme, managementPolicies: [Create, Update]", "include Observe"},
		{"TeamSpace", "tenant: acme, managementPolicies: []", "include Observe"},
		{"TeamSpace", "tenant: acme, adoptionPolicy: Always", `"Fail", "Adopt"`},
		{"TeamSpace", "tenant: acme, deletionGuard: Never", `"Messages", "Clients", "None"`},
	} {
		_, err := team.TryApply(manifest(c.kind, "orders", c.spec))
		wantError(t, c.kind+" with "+c.spec, err, c.want)
	}
}

func (p *platform) deletionWaits(t *testing.T, kind, cascade string) {
	team := p.newTeamWithSpace(t)
	stream := team.stream(kind, "orders", "retention: 0, producers: [checkout], consumers: [{subscription: billing, role: billing}]").WaitReady()
	uid := stream.Get().GetUID()
	team.app("orders-pulsar", "checkout").send("last")

	p.kube.Kubectl(t, "delete", kind, "orders", "--namespace", team.Name, "--wait=false", "--cascade="+cascade)
	team.deleteLateParts(map[string]string{"EventStream": "EventStream", "EventStreamClaim": "XEventStream"}[kind], stream.Name)
	// kubectl describe finds an event by the UID.
	if event := stream.WaitEvent("DeletionBlocked", "backlog", "billing"); event.InvolvedObject.UID != uid {
		t.Errorf("the event is about UID %q, want %q", event.InvolvedObject.UID, uid)
	}
	// The producer's grant goes at once, so the backlog can only shrink.
	team.admin.WaitFor(team.topic("orders")+"/permissions", "{checkout: null, billing: [consume]}")
	for _, kind := range []string{"Topic", "Subscription", "Grant"} {
		var parts []*testenv.Object
		testenv.Eventually(t, func() error {
			// The TeamSpace has a Grant too.
			parts = slices.DeleteFunc(team.parts(kind), func(o *testenv.Object) bool { return !strings.HasPrefix(o.Name, "orders-") })
			if len(parts) != 1 {
				return fmt.Errorf("got %v, want one %s that waits", parts, kind)
			}
			return nil
		})
		parts[0].WaitFor("Ready=False", "DeletionBlocked")
	}
	if stays := kind == "EventStreamClaim" || cascade == "foreground"; stream.Exists() != stays {
		t.Errorf("%s exists: %t, want %t", stream, !stays, stays)
	}

	// A consumer that starts only now still finds the Secret, its grant and its backlog.
	team.app("orders-pulsar", "billing").receive("billing", "last")
	stream.WaitGone()
	team.admin.WaitFor("persistent/"+team.space, "[]")
	team.Object(platformAPI, "TeamSpace", "default").Delete()
	team.waitNothingLeft()
}

func (p *platform) teamSpaceWaits(t *testing.T) {
	team := p.newTeamWithSpace(t)
	stream := team.stream("EventStream", "orders", "retention: 0, consumers: [{subscription: billing, role: billing}]").WaitReady()
	team.app("orders-pulsar", "shop-oncall").send("last")

	space := team.Object(platformAPI, "TeamSpace", "default")
	p.kube.Kubectl(t, "delete", "teamspace", "default", "--namespace", team.Name, "--wait=false", "--cascade=foreground")
	team.deleteLateParts("TeamSpace", "default")
	space.WaitEvent("DeletionBlocked", "orders")
	space.WaitEvent("DeletionBlocked", "Grant ")
	team.app("orders-pulsar", "shop-oncall").receive("billing", "last")

	stream.Delete()
	team.waitNothingLeft()
}

func (p *platform) nothingMovesAtRest(t *testing.T) {
	team := p.newTeamWithSpace(t)
	team.Secret("s3", map[string]string{"accessKeyId": "id", "secretAccessKey": testenv.Secret(testenv.UniqueName())})
	for _, o := range []*testenv.Object{team.example("eventstream"), team.example("eventstreamclaim"), team.example("topicarchive")} {
		o.WaitReady()
	}
	versions := func() map[string]string {
		all := map[string]string{}
		for _, o := range team.objects() {
			all[o.GetKind()+" "+o.GetName()] = o.GetResourceVersion()
		}
		return all
	}
	// The last echoes of becoming Ready are no fight.
	var before map[string]string
	testenv.Eventually(t, func() error {
		before = versions()
		time.Sleep(5 * time.Second)
		return moved(before, versions())
	})
	start, calls := time.Now(), len(team.admin.Requests(testenv.ProviderAgent, team.space))

	// Core composes every XR anew about once a minute.
	time.Sleep(70 * time.Second)

	testenv.Check(t, moved(before, versions()))
	var applied bool
	for _, r := range p.kube.Requests(t) {
		applied = applied || r.Time.After(start) && r.Verb == "patch" && r.Object.Namespace == team.Name && r.Object.Resource == "topics"
	}
	since := team.admin.Requests(testenv.ProviderAgent, team.space)[calls:]
	if !applied || len(since) == 0 {
		t.Errorf("core applied a Topic: %t, and the provider made %d calls; want both at work", applied, len(since))
	}
	for _, r := range since {
		if r.Method != http.MethodGet {
			t.Errorf("the provider wrote at rest: %+v", r)
		}
	}
}

func moved(before, after map[string]string) error {
	if diff := cmp.Diff(before, after); diff != "" {
		return fmt.Errorf("resource versions moved (-before +after):\n%s", diff)
	}
	return nil
}
