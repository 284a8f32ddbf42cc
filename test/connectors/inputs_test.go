package connectors_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func TestReferencedTopicsMayBeRenamed(t *testing.T) {
	s := newScene(t)
	const keep = "managementPolicies: [Observe, Create, Update]"
	declare := func(prefix string) (in, dead, sink *testenv.Object) {
		return s.Managed("Topic", prefix+"in", "name: $NS/shop/in", keep),
			s.Managed("Topic", prefix+"dead", "name: $NS/shop/in-partition-0-sink-DLQ", keep),
			s.Apply(s.manifest("Sink", "archive: builtin://test, maxMessageRetries: 1, inputRefs: [{name: "+prefix+"in}], deadLetterTopicRef: {name: "+prefix+"dead}"))
	}
	const stored = `{inputs: ["persistent://$NS/shop/in"], deadLetterTopic: "persistent://$NS/shop/in-partition-0-sink-DLQ"}`
	in, dead, sink := declare("old-")
	sink.WaitReady()
	in.Delete().WaitGone()
	dead.Delete().WaitGone()
	declare("new-")
	sink.WaitReady()
	s.expect("Sink", stored)

	t.Log("A reference to another topic is reported, and changes nothing.")
	sink.Edit("inputRefs: [{name: new-dead}]").WaitFor("Ready=False", "InvalidSpec", "inputs", "cannot change")
	sink.Edit("inputRefs: [{name: new-in}], deadLetterTopicRef: {name: new-in}").WaitFor("Ready=False", "InvalidSpec", "deadLetterTopic", "cannot change")
	s.expect("Sink", stored)
	if writes := s.admin.Writes(s.path("Sink")); len(writes) != 1 {
		t.Errorf("the provider sent %v, want only the creation", writes)
	}
}

func TestInputsMayGainTheirScheme(t *testing.T) {
	s := newScene(t)
	s.apply("Sink", "maxMessageRetries: 1, deadLetterTopic: $NS/shop/dead").WaitReady().
		Edit(`inputs: ["persistent://$NS/shop/in"], deadLetterTopic: "persistent://$NS/shop/dead"`).WaitReady().
		Edit("inputs: [$NS/shop/in]").WaitReady()
}

// Each replacement by "[redacted]" brings two more of this secret.
func TestOneLetterSecretsDoNotMultiplyInAMessage(t *testing.T) {
	s := newScene(t)
	s.Secret("letter", map[string]string{"value": "d"})
	var from []string
	for i := range 6 {
		from = append(from, fmt.Sprintf("{key: k%d, secretKeyRef: {name: letter, key: value}}", i))
	}
	failed := s.Apply(s.manifest("Sink", "name: odd, archive: builtin://absent, inputs: [$NS/shop/in], configsFrom: ["+strings.Join(from, ", ")+"]")).WaitFor("Ready=False", "cannot create")
	if strings.Contains(failed.Message, "[re[") {
		t.Errorf("the message is %.200s", failed.Message)
	}
}
