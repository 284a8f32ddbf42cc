package teams

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func waitOverLimit(o *testenv.Object, texts ...string) {
	o.WaitFor("Ready=False", append(texts, "OverLimit")...)
}

// limitPath is the admin path of one of the team's topics.
func (m *team) limitPath(topic string) string { return "persistent/" + m.space + "/" + topic }

func (m *team) expectNoTopic(topic string) {
	m.company.t.Helper()
	if listed := m.company.admin.Get("persistent/" + m.space); strings.Contains(listed, "/"+topic) {
		m.company.t.Errorf("%s was created: %s", topic, listed)
	}
}

func TestATopicCannotEscapeItsLimits(t *testing.T) {
	c := newCompany(t, `limits: {topicName: "[a-z]+", max: {partitions: 12, retentionTime: 7d, retentionSize: 1Gi,
		maxProducersPerTopic: 5, publishRate.publishThrottlingRateInMsg: 1000}}`)
	m := c.newTeam()
	orders := m.topic("orders", "partitions: 3, retentionTime: 1d, retentionSize: 1Gi").WaitReady()
	wide, misnamed := m.topic("wide", "partitions: 13"), m.topic("orders2", "")
	path := m.limitPath("orders")

	orders.Edit("partitions: 40, retentionTime: -1, publishRate: {publishThrottlingRateInMsg: -1}, maxProducers: 0, maxConsumers: 7")
	waitOverLimit(orders, "partitions: 40 is above the limit of 12", "retentionTime: unlimited", "publishThrottlingRateInMsg: unlimited",
		"maxProducers: unlimited", fmt.Sprintf("ClusterProviderConfig %q, allow[0].limits.max.partitions", c.name))
	c.admin.Expect(path+"/partitions", `{"partitions": 3}`)
	c.admin.Expect(path+"/retention", `{"retentionTimeInMinutes": 1440, "retentionSizeInMB": 1024}`)
	c.admin.Expect(path+"/publishRate", "")
	c.admin.Expect(path+"/maxProducers", "")
	c.admin.Expect(path+"/maxConsumers", "7")
	waitOverLimit(wide, "partitions: 13")
	waitOverLimit(misnamed, `"orders2" does not match`)
	m.expectNoTopic("wide")
	m.expectNoTopic("orders2")

	// A field that was owned before it went over its limit is still un-set when it is removed.
	orders.Edit("partitions: 12, retentionTime: null, retentionSize: null, publishRate: null, maxProducers: 5").WaitReady()
	c.admin.Expect(path+"/partitions", `{"partitions": 12}`)
	c.admin.Expect(path+"/retention", "")

	c.allow("limits: {max: {partitions: 13}}")
	wide.WaitReady()
	misnamed.WaitReady()
	c.admin.Expect(m.limitPath("wide/partitions"), `{"partitions": 13}`)
}

func TestANamespaceCannotEscapeItsLimits(t *testing.T) {
	c := newCompany(t, "limits: {deny: [resourceGroup, bookieAffinityGroup], max: {partitions: 12, bundles: 8, maxTopicsPerNamespace: 12}}")
	m, given, taken := c.newTeam(), c.name+"-given", c.name+"-taken"
	path := "namespaces/" + m.space
	c.admin.Put("resourcegroups/"+given, "{}")
	c.admin.Put("resourcegroups/"+taken, "{}")
	c.admin.Post(path+"/resourcegroup/"+given, "")
	c.admin.Post(path+"/maxTopicsPerNamespace", "12")

	space := m.declare("Namespace", "space", "name: "+m.space+", resourceGroup: "+taken+`, maxTopicsPerNamespace: -1, maxConsumersPerTopic: 7,
		bookieAffinityGroup: {bookkeeperAffinityGroupPrimary: fast}, topicAutoCreationConfig: {allow: true, type: partitioned, partitions: 40}`)
	waitOverLimit(space, "resourceGroup: may not be set", taken, "bookieAffinityGroup: may not be set", "maxTopicsPerNamespace: unlimited", "topicAutoCreationConfig.partitions: 40")
	c.admin.Expect(path+"/maxConsumersPerTopic", "7")

	// What was refused was never the team's, so removing it leaves the platform's values.
	space.Edit("resourceGroup: null, maxTopicsPerNamespace: null, bookieAffinityGroup: null, topicAutoCreationConfig: null").WaitReady()
	space.Patch(`metadata: {annotations: {pulsar.m.crossplane.io/owned-fields: '["resourceGroup"]'}}`).Reconcile(2)
	c.admin.Expect(path, fmt.Sprintf(`{"resource_group_name": %q, "max_topics_per_namespace": 12}`, given))
	if writes := c.admin.Writes(path); len(writes) != 1 {
		t.Errorf("only maxConsumersPerTopic should have been written: %v", writes)
	}

	newcomer := &team{Namespace: stack.Kubernetes.NewNamespace(t), company: c}
	waitOverLimit(newcomer.declare("Namespace", "space", "name: "+c.name+"/$NS, bundles: 64"), "bundles: 64")
	if c.admin.Exists("namespaces/" + c.name + "/" + newcomer.Name) {
		t.Error("the namespace was created")
	}
}

func TestLoweringALimitChangesNothingInPulsar(t *testing.T) {
	c := newCompany(t, "")
	m := c.newTeam()
	orders := m.topic("orders", "partitions: 2, retentionTime: 30d, maxProducers: 9").WaitReady()
	written := len(c.admin.Writes(m.space))

	c.allow(`limits: {max: {partitions: 1, retentionTime: 1d}, deny: [maxProducers, inactiveTopicPolicies], topicName: x, total: {topics: 0, partitions: 0}}`).WaitFor("Ready=True")
	waitOverLimit(m.topic("x", ""), "total.topics")
	orders.Reconcile(1).WaitReady()
	if writes := c.admin.Writes(m.space); len(writes) != written {
		t.Errorf("lowering the limits wrote %v", writes[written:])
	}
	orders.Edit("maxConsumers: 7").WaitReady()
	c.admin.Expect(m.limitPath("orders/maxConsumers"), "7")
	c.admin.Expect(m.limitPath("orders/retention"), `{"retentionTimeInMinutes": 43200}`)
}

func TestLimitsHoldWhileADeletionWaits(t *testing.T) {
	c := newCompany(t, "limits: {max: {partitions: 2}, total: {topics: 1}}")
	m := c.newTeam()
	orders := m.topic("orders", "partitions: 1").WaitReady()
	c.admin.Put(m.limitPath("orders/subscription/billing"), "")
	c.admin.Publish(m.space+"/orders-partition-0", 1)
	orders.Delete().WaitFor("Ready=False", "DeletionBlocked")

	orders.Edit("partitions: 40, maxConsumers: 7").WaitFor("Ready=False", "DeletionBlocked", "partitions: 40 is above")
	c.admin.Expect(m.limitPath("orders/partitions"), `{"partitions": 1}`)
	c.admin.Expect(m.limitPath("orders/maxConsumers"), "7")
	next := m.topic("next", "")
	waitOverLimit(next, "total.topics")

	orders.Edit("deletionGuard: None").WaitGone()
	next.WaitReady()
}

func TestAShadowCountsItsSourcesPartitionsAndKeepsItsRetention(t *testing.T) {
	c := newCompany(t, "limits: {max: {partitions: 1, retentionTime: 1d}}")
	m := c.newTeam()
	c.admin.Put(m.limitPath("orders/partitions"), "2")
	shadow := m.topic("shadow", "properties: {PULSAR.SHADOW_SOURCE: 'persistent://"+m.space+"/orders'}")
	waitOverLimit(shadow, "partitions: 2")
	m.expectNoTopic("shadow")

	c.allow("limits: {max: {partitions: 2, retentionTime: 1d}}")
	shadow.WaitReady()
	c.admin.Expect(m.limitPath("shadow/retention"), `{"retentionTimeInMinutes": -1, "retentionSizeInMB": -1}`)
}

func TestAMisspeltLimitAdmitsNothing(t *testing.T) {
	const misspelt = "limits: {max: {retentionTiem: 7d}}"
	c := newCompany(t, misspelt)
	m := c.newTeam()
	c.allow(misspelt).WaitFor("Ready=False", "ConfigUnusable", "allow[0].limits.max.retentionTiem")
	orders := m.topic("orders", "retentionTime: 30d")
	orders.WaitFor("Ready=False", "ConfigUnusable", "allow[0].limits.max.retentionTiem")
	m.expectNoTopic("orders")

	c.allow("limits: {max: {retentionTime: 30d}}").WaitFor("Ready=True")
	orders.WaitReady()
}

func TestDiffReportsWhatIsOverALimit(t *testing.T) {
	c := newCompany(t, "")
	m, binary := c.newTeam(), testenv.Build(t, "./cmd/pulsar-crossplane")
	c.admin.Put(m.limitPath("orders/partitions"), "3")
	topic := func(name, forProvider string) string {
		return testenv.Manifest("Topic", name, "namespace: "+m.space+", "+forProvider)
	}
	diff := func(rule string, manifests []string, status int, texts ...string) {
		t.Helper()
		config := fmt.Sprintf(`{apiVersion: %s, kind: ClusterProviderConfig, metadata: {name: default}, spec: {webServiceURL: %q,
			allow: [{pulsarNamespaces: ["%s/{namespace}"], %s}]}}`, testenv.APIVersion, stack.Pulsar.URL, c.name, rule)
		cmd := exec.CommandContext(t.Context(), binary, "diff", "--namespace", m.Name, "-")
		cmd.Env = []string{"PULSAR_URL=" + stack.Pulsar.URL, "PULSAR_TOKEN=" + stack.Pulsar.Token(t, testenv.Superuser)}
		cmd.Stdin = strings.NewReader("# Manifests.\n" + strings.ReplaceAll(strings.Join(append(manifests, config), "\n---\n"), "\t", " "))
		output, err := cmd.CombinedOutput()
		if !errors.As(err, new(*exec.ExitError)) {
			testenv.Check(t, err)
		}
		if got := cmd.ProcessState.ExitCode(); got != status {
			t.Errorf("%s: exit status %d, want %d:\n%s", rule, got, status, output)
		}
		for _, text := range texts {
			if !strings.Contains(string(output), text) {
				t.Errorf("%s: the output lacks %q:\n%s", rule, text, output)
			}
		}
	}
	manifests := []string{topic("first", "partitions: 2"), topic("second", "partitions: 2, retentionTime: -1"), topic("orders", "partitions: 4")}

	diff("limits: {max: {partitions: 4}, total: {topics: 3, partitions: 8}}", manifests, 1, "2 to create, 1 to update")
	diff("limits: {max: {partitions: 3, retentionTime: 7d}, topicName: second}", manifests, 2,
		"partitions: 4 is above the limit of 3", "retentionTime: unlimited", `"first" does not match`, "3 with errors")
	diff("limits: {total: {topics: 2}}", manifests, 2, "total.topics", "1 to create, 1 to update")
	diff("limits: {total: {partitions: 7}}", manifests, 2, "partitions: 4 would take", "2 to create, 0 to update")
	diff("limits: {deny: [resourcegroup]}", manifests, 2, "allow[0].limits.deny[0]")

	const byLabel = "namespaceSelector: {matchLabels: {tier: small}}, limits: {max: {partitions: 3}}"
	diff(byLabel, manifests, 1, "limits are not checked")
	diff(byLabel, append(manifests, "{apiVersion: v1, kind: Namespace, metadata: {name: "+m.Name+", labels: {tier: small}}}"), 2, "partitions: 4 is above")
}
