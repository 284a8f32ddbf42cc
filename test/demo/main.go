// Command demo shows the provider at work on a real broker.
package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const (
	orders = "persistent/acme/shop/orders"
	topics = "topics." + testenv.Group
)

func main() { testenv.Run(demonstrate) }

func demonstrate(t testenv.T) {
	step("Starting Pulsar " + testenv.PulsarVersion())
	pulsar := testenv.StartPulsar(t, testenv.PulsarOptions{})
	step("Starting Kubernetes, and building and starting the provider")
	kube := testenv.StartStack(t, pulsar, "--poll=3s").Kubernetes
	admin, ns := pulsar.Admin(t), kube.In(t, "default")
	topic := ns.Object(testenv.APIVersion, "Topic", "orders")
	kubectl := func(args ...string) { show("kubectl "+quoted(args), kube.Kubectl(t, args...)) }
	get := func(path string) { show("curl $PULSAR/admin/v2/"+path, admin.Get(path)) }

	step("Applying examples/")
	var resources []*testenv.Object
	for _, o := range ns.ApplyAll(testenv.Examples(t, pulsar)) {
		if o.IsManaged() {
			resources = append(resources, o)
		}
	}
	for _, o := range resources {
		o.WaitReady()
	}
	kubectl("get", "managed")

	step("The broker holds what examples/topic.yaml says: 4 partitions, a TTL of 1d, retention of 30d and 100Gi")
	get(orders + "/partitions")
	get(orders + "/messageTTL")
	get(orders + "/retention")

	step("Someone sets the TTL to 60 seconds by hand, and the provider repairs it")
	admin.Post(orders+"/messageTTL?messageTTL=60", "")
	show("curl -X POST $PULSAR/admin/v2/"+orders+"/messageTTL?messageTTL=60", "")
	admin.WaitFor(orders+"/messageTTL", "86400")
	drift := topic.WaitEvent("messageTTL", "1m")
	get(orders + "/messageTTL")
	kubectl("get", "events", "--field-selector=reason="+drift.Reason)

	step("The TTL is removed from the Topic, so it inherits the namespace's 7d")
	kubectl("patch", topics, "orders", "--type=merge", `--patch={"spec":{"forProvider":{"messageTTL":null}}}`)
	topic.WaitReady()
	admin.Expect(orders+"/messageTTL?applied=true", "604800")
	get(orders + "/messageTTL?applied=true")
	topic.WaitField("status.atProvider.effective.messageTTL.source", "namespace")
	kubectl("get", topics, "orders", "--output=jsonpath={.status.atProvider.effective.messageTTL}")

	step("55 messages wait for the subscription billing. Someone types a TTL of 3s for 3d, and the provider holds it")
	admin.Publish("acme/shop/orders", 55)
	kubectl("patch", topics, "orders", "--type=merge", `--patch={"spec":{"forProvider":{"messageTTL":"3s"}}}`)
	topic.WaitFor("Ready=False", "ChangeHeld", "about 55 messages")
	kubectl("get", topics, "orders", `--output=jsonpath={.status.conditions[?(@.type=="Ready")].message}`)

	step("The typo is put right, and no message is lost")
	kubectl("patch", topics, "orders", "--type=merge", `--patch={"spec":{"forProvider":{"messageTTL":"3d"}}}`)
	topic.WaitReady()
	get(orders + "/messageTTL")
	var stats struct {
		Subscriptions map[string]struct{ MsgBacklog int }
	}
	admin.Decode(orders+"/partitioned-stats", &stats)
	show("curl $PULSAR/admin/v2/"+orders+"/partitioned-stats | jq .subscriptions.billing.msgBacklog", fmt.Sprint(stats.Subscriptions["billing"].MsgBacklog))
	admin.Expect(orders+"/partitioned-stats", "subscriptions: {billing: {msgBacklog: 55}}")

	step("Deleting would wait for those messages too. With deletionGuard: Clients, it removes everything from the broker")
	kubectl("patch", topics+"/orders", "subscriptions."+testenv.Group+"/billing", "--type=merge", `--patch={"spec":{"forProvider":{"deletionGuard":"Clients"}}}`)
	kubectl("delete", "managed", "--all", "--wait=false")
	for _, o := range resources {
		o.WaitGone()
	}
	admin.Expect("tenants", "[public, pulsar]")
	get("tenants")

	step("Stopping the servers. To try your own manifests, run make dev")
}

var start = time.Now()

func step(title string) {
	fmt.Printf("\n[%3.0fs] %s.\n", time.Since(start).Seconds(), title)
}

func show(command, output string) {
	fmt.Printf("\n    $ %s\n", command)
	for line := range strings.Lines(strings.TrimSpace(output)) {
		fmt.Printf("    %s\n", strings.TrimSuffix(line, "\n"))
	}
}

// quoted joins arguments as a shell needs them.
func quoted(args []string) string {
	words := slices.Clone(args)
	for i, word := range words {
		if strings.Contains(word, "{") {
			words[i] = "'" + word + "'"
		}
	}
	return strings.Join(words, " ")
}
