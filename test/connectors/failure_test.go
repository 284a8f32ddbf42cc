package connectors_test

import (
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const passwordFromSecret = "configsFrom: [{key: password, secretKeyRef: {name: db, key: password}}]"

// The run fails if a value given to testenv.Secret shows in any status, event or log.
func TestEchoedPasswordIsShownNowhere(t *testing.T) {
	s := newScene(t)
	s.Secret("db", map[string]string{"password": testenv.Secret(`old"pass\word`)})
	sink := s.apply("Sink", passwordFromSecret+", configs: {refuse: 1}")
	sink.WaitFor("Ready=False", "Refused", "told to refuse", "password=[redacted]")

	sink.Edit("configs: {refuse: null, crash: 1}").WaitFor("Ready=False", "NotRunning", "0 of 1", "told to crash", "password=[redacted]")
	if last := sink.Field("status.atProvider.lastError"); !strings.Contains(last, "password=[redacted]") {
		t.Errorf("lastError is %q, want the connector's error", last)
	}

	t.Log("While an update is refused, the instance's error has the password from before the rotation.")
	sink.Edit("configs: {refuse: 1}").WaitFor("Ready=False", "told to refuse")
	s.Secret("db", map[string]string{"password": testenv.Secret("new-password")})
	sink.Reconcile(2).Edit("configsFrom: null").WaitFor("Ready=False", "told to crash", "password=[redacted]")

	sink.Edit("configs: null").WaitReady().WaitField("status.atProvider.lastError", "")
	s.expect("Sink", "{configs: {}}")
}

func TestMissingSecretHoldsBackOnlyItsKey(t *testing.T) {
	s := newScene(t)
	sink := s.apply("Sink", passwordFromSecret)
	if sink.WaitFor("Ready=False", "SecretMissing", "configsFrom"); s.admin.Exists(s.path("Sink")) {
		t.Error("the sink was created without its password")
	}
	secret := s.Secret("db", map[string]string{"password": testenv.Secret("kept-password") + "\n"})
	sink.WaitReady()

	secret.Delete().WaitGone()
	sink.WaitFor("Ready=False", "SecretMissing")
	sink.Edit("configs: {a: 1}")
	s.admin.WaitFor(s.path("Sink"), "{configs: {a: 1, password: kept-password}}")
	sink.Delete().WaitGone()
}

func TestStoppedSinkIsNotReadyAndStaysStopped(t *testing.T) {
	s := newScene(t)
	sink := s.apply("Sink", "").WaitReady()
	s.admin.Post(s.path("Sink")+"/stop", "")
	sink.WaitFor("Ready=False", "NotRunning", "stopped by hand")
	s.expectQuiet(sink)
	s.admin.Post(s.path("Sink")+"/start", "")
	sink.WaitReady()
}

func TestNameIsHeldByOneResourceOfOneKind(t *testing.T) {
	s := newScene(t)
	s.apply("Sink", "").WaitReady()
	twin := s.Managed("Sink", "twin", "name: $NS/shop/sink, "+minimal["Sink"])
	twin.WaitFor("Ready=False", "Conflict")
	source := s.Managed("Source", "source", "name: $NS/shop/sink, "+minimal["Source"])
	source.WaitFor("Ready=False", "Refused", "already exists")
	twin.Delete().WaitGone()
	source.Delete().WaitGone()
	s.admin.Expect(s.path("Sink")+"/status", "{numRunning: 1}")
}

func TestAllowCoversEveryNameInASpec(t *testing.T) {
	s := newScene(t)
	s.Apply(`{apiVersion: ` + testenv.APIVersion + `, kind: ClusterProviderConfig, metadata: {name: $NS},
		spec: {webServiceURL: "` + stack.Pulsar.URL + `", allow: [{pulsarNamespaces: [$NS/shop]}]}}`)
	const config = "providerConfigRef: {kind: ClusterProviderConfig, name: $NS}"
	s.admin.CreateNamespace(s.Name + "/other")
	s.Managed("Topic", "theirs", "namespace: $NS/other").WaitReady()

	for _, c := range []struct{ kind, forProvider, reason string }{
		{"Sink", "inputs: [$NS/shop/in, $NS/other/x]", "NotAllowed"},
		{"Sink", "inputRefs: [{name: theirs}]", "NotAllowed"},
		{"Sink", "inputSpecs: {$NS/other/x: {}}", "NotAllowed"},
		{"Sink", "topicsPattern: $NS/other/.*", "NotAllowed"},
		{"Sink", "topicsPattern: $NS/.../.*", "NotAllowed"},
		{"Sink", "maxMessageRetries: 1, deadLetterTopic: $NS/other/x", "NotAllowed"},
		{"Sink", "maxMessageRetries: 1, deadLetterTopicRef: {name: theirs}", "NotAllowed"},
		{"Sink", "archive: sink://$NS/other/code@v1", "NotAllowed"},
		{"Sink", "archive: file://" + worker.Connectors + "/test.nar", "NotAllowed"},
		{"Sink", "transformFunction: " + stack.Pulsar.URL + "/admin/v3/packages/function/$NS/other/code/v1", "NotAllowed"},
		{"Source", "topicName: $NS/other/x", "NotAllowed"},
		{"Source", "topicNameRef: {name: theirs}", "NotAllowed"},
		{"Source", "logTopic: $NS/other/x", "NotAllowed"},
		{"Source", "logTopicRef: {name: theirs}", "NotAllowed"},
		{"Function", "output: $NS/other/x", "NotAllowed"},
		{"Function", "outputRef: {name: theirs}", "NotAllowed"},
		{"Function", "py: function://$NS/other/code", "NotAllowed"},
		{"Function", "windowConfig: {windowLengthCount: 1, lateDataTopic: $NS/other/x}", "NotAllowed"},
		{"Sink", "inputSpecs: {short: {}}", "InvalidSpec"},
		{"Sink", "inputSpecs: {$NS/shop/other/.*: {regexPattern: true}}", "InvalidSpec"},
		{"Sink", `inputSpecs: {"$NS/(shop|other)/.*": {regexPattern: true}}`, "InvalidSpec"},
		{"Sink", "inputSpecs: {$NS/shop/in: {consumerProperties: {topicsPattern: $NS/other/.*}}}", "InvalidSpec"},
		{"Sink", "archive: sink://$NS/shop/../other/code@v1", "InvalidSpec"},
		{"Sink", "archive: sink://$NS/shop/code@../../other/code/v1", "InvalidSpec"},
		{"Source", "topicName: $NS/shop/__change_events", "InvalidSpec"},
		{"Function", "userConfig: {__WINDOWCONFIGS__: {lateDataTopic: $NS/other/x}}", "InvalidSpec"},
	} {
		o := s.Managed(c.kind, testenv.UniqueName(), "namespace: $NS/shop, "+c.forProvider, config)
		o.WaitFor("Ready=False", c.reason)
		o.Delete()
	}
	if calls := s.admin.Requests(testenv.ProviderAgent, "/"+s.Name+"/shop"); len(calls) > 0 {
		t.Errorf("resources that are not allowed made the calls %v", calls)
	}
	upload(t, s.Name+"/shop/code/v1")
	s.Apply(s.manifest("Function", "jar: function://$NS/shop/code@v1, topicsPattern: $NS/shop/in.*, output: $NS/shop/out", config)).WaitReady()
}

func TestBadSpecsAreRefusedAtApply(t *testing.T) {
	s := newScene(t)
	for _, c := range []struct{ kind, before, after, message string }{
		{"Sink", "", "inputs: [short]", "full topic name"},
		{"Sink", "", "archive: /tmp/sink.nar", "builtin://NAME"},
		{"Sink", "", "deadLetterTopic: a/b/c", "needs maxMessageRetries"},
		{"Sink", "", "retainOrdering: true, retainKeyOrdering: true", "only one of"},
		{"Sink", "", "resources: {cpu: 0}", "above 0"},
		{"Sink", "", "inputSpecs: {a/b/c: {schemaProperties: {a: b}}}", "schemaProperties"},
		{"Source", "", "topicName: a/b/c, topicNameRef: {name: c}", "only one of"},
		{"Function", "", "jar: builtin://a, py: function://a/b/c", "only one of"},
		{"Function", "", "windowConfig: {maxLagMs: 1}", "windowLengthCount"},
		{"Sink", "inputs: [a/b/c]", "inputs: [a/b/d]", "immutable"},
		{"Sink", "inputSpecs: {a/b/c: {}}", "inputSpecs: {a/b/d: {}}", "immutable"},
		{"Sink", "sourceSubscriptionName: a", "sourceSubscriptionName: b", "immutable"},
		{"Sink", "autoAck: true", "autoAck: false", "immutable"},
		{"Sink", "maxMessageRetries: 1", "maxMessageRetries: 2", "immutable"},
		{"Source", "processingGuarantees: ATMOST_ONCE", "processingGuarantees: ATLEAST_ONCE", "immutable"},
		{"Function", "subscriptionPosition: Latest", "subscriptionPosition: Earliest", "immutable"},
		{"Function", "jar: builtin://a", "py: function://a/b/c", "immutable"},
	} {
		name := testenv.UniqueName()
		s.Managed(c.kind, name, c.before, "managementPolicies: []")
		if _, err := s.TryApply(testenv.Manifest(c.kind, name, c.after, "managementPolicies: []")); err == nil || !strings.Contains(err.Error(), c.message) {
			t.Errorf("%s from {%s} to {%s} gives %v, want a refusal with %q", c.kind, c.before, c.after, err, c.message)
		}
	}
}
