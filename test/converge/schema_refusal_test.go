package converge_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func field(name, holds string) string { return `{"name":"` + name + `","type":` + holds + `}` }

func order(fields ...string) string { return record("", strings.Join(fields, ",")) }

func named(name string, fields ...string) string {
	return strings.Replace(order(fields...), "Order", name, 1)
}

// upload is a schema as both schemaInfo and the broker's upload call take it.
func upload(schemaType, definition, properties string) string {
	text, _ := json.Marshal(definition)
	return fmt.Sprintf(`{"type": %q, "schema": %s, "properties": {%s}}`, schemaType, text, properties)
}

func pair(keyType, value string) string {
	return upload("KEY_VALUE", `{"key":"","value":`+value+`}`, `"kv.encoding.type": "INLINE",
		"key.schema.name": "k", "key.schema.type": "`+keyType+`", "key.schema.properties": "{}",
		"value.schema.name": "v", "value.schema.type": "AVRO", "value.schema.properties": "{}"`)
}

// native has the file order.proto: package shop; message Order {} message Offer {}.
func native(message string) string {
	const descriptors = "Ci0KC29yZGVyLnByb3RvEgRzaG9wIgcKBU9yZGVyIgcKBU9mZmVyYgZwcm90bzM="
	return upload("PROTOBUF_NATIVE", `{"fileDescriptorSet":"`+descriptors+`","rootMessageTypeName":"shop.`+message+`","rootFileDescriptorName":"order.proto"}`, "")
}

// A refusal is a schema that may not follow the stored ones, and how its message ends.
type refusal struct {
	strategy       string
	stored         []string
	declared, want string
}

func refusals() map[string]refusal {
	const (
		first    = "version 0 (the latest): "
		backward = ", so new consumers could not read old messages"
		forward  = ", so old consumers could not read new messages"
	)
	one := func(definition string) []string { return []string{avro(definition)} }
	note, count := field("note", `"string"`), field("count", `"int"`)
	lines := func(fields ...string) string {
		return field("lines", `["null",{"type":"array","items":`+named("Line", fields...)+`}]`)
	}
	hash := func(size string) string { return field("hash", `{"type":"fixed","name":"Hash","size":`+size+`}`) }
	next := field("next", `["null","Order"]`)
	var many []string
	for i := range 1000 {
		many = append(many, field(fmt.Sprint("f", i), `"string"`))
	}
	return map[string]refusal{
		"retyped": {"", one(orderV1), avro(incompatible), first + "field id changes from string to long" + backward},
		"json": {"", []string{upload("JSON", orderV1, "")}, upload("JSON", order(idField, note), ""),
			first + "field note is new and has no default" + backward},
		"renamed": {"", one(order(idField, count)), avro(order(idField, note)),
			first + "field note is new and has no default" + backward + "; field count is removed and had no default" + forward},
		"backward": {"BACKWARD", one(order(idField, count)), avro(order(idField, note)), first + "field note is new and has no default" + backward},
		"forward":  {"FORWARD", one(order(idField, count)), avro(order(idField, note)), first + "field count is removed and had no default" + forward},
		"widened":  {"", one(order(count)), avro(order(field("count", `"long"`))), first + "field count changes from int to long" + forward},
		"optional": {"", one(order(note)), avro(order(field("note", `["null","string"]`))), first + "field note changes from string to [null, string]" + forward},
		"nested": {"", one(order(next, lines(count))), avro(order(next, lines(count, note))),
			first + "field lines[].note is new and has no default" + backward},
		"fixed": {"", one(order(hash("16"))), avro(order(hash("32"))),
			first + "field hash changes from fixed Hash of size 16 to fixed Hash of size 32" + backward},
		"enum": {"", one(order(stateField(""))), avro(order(strings.Replace(stateField(""), `"State"`, `"Stage"`, 1))),
			first + "field state changes from enum State to enum Stage" + backward},
		// The broker takes every change here but the last. The case "harmless" of the test shows that.
		"decoys": {"BACKWARD", one(harmlessBefore), avro(strings.TrimSuffix(harmlessAfter, "]}") + "," + note + "]}"),
			first + "field note is new and has no default" + backward},
		// Both schemas do not fit on the broker's error page.
		"large": {"BACKWARD", one(order(many[:996]...)), avro(order(many[1:]...)),
			first + "field f996 is new and has no default, field f997 is new and has no default, field f998 is new and has no default, and more" + backward},
		"misleading": {"", one(orderV1), avro(record(`"doc":"An invalid schema, once protobuf.",`, field("id", `"long"`))),
			first + "field id changes from string to long" + backward},
		"later": {"", []string{avro(orderV1), avro(orderV2)}, avro(incompatible), "version 1 (the latest): field id changes from string to long" + backward},
		"transitive": {"BACKWARD_TRANSITIVE", []string{avro(orderV1), avro(orderV2)}, avro(order(idField, note)),
			"version 0 (the latest is 1): field note is new and has no default" + backward},
		"frozen":   {"ALWAYS_INCOMPATIBLE", one(orderV1), avro(orderV2), first + "it allows no change"},
		"type":     {"", one(orderV1), upload("JSON", orderV1, ""), first + "the type changes from AVRO to JSON"},
		"native":   {"", []string{native("Order")}, native("Offer"), first + "rootMessageTypeName changes from shop.Order to shop.Offer"},
		"value":    {"", []string{pair("STRING", orderV1)}, pair("STRING", incompatible), first + "field value.id changes from string to long" + backward},
		"key-type": {"", []string{pair("STRING", orderV1)}, pair("INT64", orderV2), first + "key.schema.type changes from STRING to INT64"},
	}
}

// Under BACKWARD, records change their names, an enum loses a symbol, types widen, and a field is found by its alias.
var (
	harmlessBefore = order(stateField(""), field("count", `"int"`), field("text", `"bytes"`), field("gone", `"int"`),
		field("buyer", named("Buyer", idField)), field("seller", `["null",`+named("Seller", idField)+`]`))
	harmlessAfter = order(strings.Replace(stateField(""), `"NEW",`, "", 1), field("count", `["null","double"]`),
		`{"name":"body","type":"string","aliases":["text"]}`, `{"name":"extra","type":["null","int"],"default":null}`,
		field("buyer", named("Customer", idField)), field("seller", `["null",`+named("Vendor", idField)+`]`))
)

func TestRefusedSchemaNamesItsField(t *testing.T) {
	t.Parallel()
	f, cases := withNamespace(t), refusals()
	prepare := func(name, strategy string, stored ...string) {
		f.Put(f.topicPath(name), "")
		if strategy != "" {
			f.Put(f.topicPath(name)+"/schemaCompatibilityStrategy", `"`+strategy+`"`)
			f.WaitFor(f.topicPath(name)+"/schemaCompatibilityStrategy", strategy)
		}
		for _, version := range stored {
			f.Post(f.schemaPath(name), version)
		}
	}
	prepare("harmless", "BACKWARD", avro(harmlessBefore), avro(harmlessAfter))
	f.Expect(f.schemaPath("harmless"), "{version: 1}")
	// A stock broker has no checker for this type.
	prepare("protobuf", "", upload("PROTOBUF", orderV1, ""), upload("PROTOBUF", incompatible, ""))

	var manifests []string
	topics := map[string]*testenv.Object{}
	for name, c := range cases {
		prepare(name, c.strategy, c.stored...)
		manifest := testenv.Manifest("Topic", name, "namespace: "+f.Name+"/shop, schemaInfo: "+c.declared)
		manifests, topics[name] = append(manifests, manifest), f.Apply(manifest)
	}
	diff := exec.Command(testenv.Build(t, "./cmd/pulsar-crossplane"), "diff", "-")
	diff.Env, diff.Stdin = []string{"PULSAR_URL=" + stack.Pulsar.URL}, strings.NewReader(strings.Join(manifests, "\n---\n"))
	printed, _ := diff.CombinedOutput()
	if status := diff.ProcessState.ExitCode(); status != 2 {
		t.Errorf("diff exits with %d: %s", status, printed)
	}

	for name, c := range cases {
		want := "schemaInfo: schemaCompatibilityStrategy " + cmp.Or(c.strategy, "FULL") + " does not let it follow " + c.want
		if got := topics[name].WaitFor("Ready=False", "Refused").Message; got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
			continue
		}
		topics[name].WaitEvent(want)
		topics[name].WaitField("status.atProvider.latestSchemaVersion", fmt.Sprint(len(c.stored)-1))
		f.Expect(f.schemaPath(name), fmt.Sprintf("{version: %d}", len(c.stored)-1))
		if !strings.Contains(string(printed), "Topic "+name+": "+want+"\n") {
			t.Errorf("%s: diff lacks %q:\n%s", name, want, printed)
		}
		// It would be retried for as long as the suite runs.
		topics[name].Patch(`metadata: {annotations: {crossplane.io/paused: "true"}}`)
	}
}
