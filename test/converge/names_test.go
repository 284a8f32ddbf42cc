package converge_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const externalName = "metadata.annotations[crossplane.io/external-name]"

// topicWith applies a Topic with the given metadata.
func (f fixture) topicWith(metadata, fields string) *testenv.Object {
	f.t.Helper()
	return f.Apply("{apiVersion: " + testenv.APIVersion + ", kind: Topic, metadata: {" + metadata + "}, spec: {forProvider: {" + fields + "}}}")
}

func TestEachFormOfANameReachesItsTopic(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	for name, topic := range map[string]*testenv.Object{
		"scheme":        f.topicWith("name: a", `name: "persistent://$NS/shop/scheme"`),
		"full":          f.topicWith("name: b", "name: $NS/shop/full"),
		"short":         f.topicWith("name: c", "name: short, namespace: $NS/shop"),
		"metadata":      f.topicWith("name: metadata", "namespace: $NS/shop"),
		"External":      f.topicWith("name: d, annotations: {crossplane.io/external-name: External}", "namespace: $NS/shop"),
		"external_full": f.topicWith("name: e, annotations: {crossplane.io/external-name: $NS/shop/external_full}", ""),
	} {
		topic.WaitReady().WaitField("status.atProvider.name", "persistent://$NS/shop/"+name)
		f.expectExists(f.topicPath(name)+"/partitions", true)
	}
	f.Object(testenv.APIVersion, "Topic", "c").WaitField(externalName, "persistent://$NS/shop/short")
	f.Object(testenv.APIVersion, "Topic", "d").WaitField(externalName, "External")
}

func TestGeneratedNameNeverBecomesATopic(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	f.topicWith("name: claim-x7k2p, generateName: claim-", "namespace: $NS/shop").WaitFor("Ready=False", "InvalidSpec", "name")
	f.expectUntouched()
}

func TestReferencesAndSelectorsResolveAndLeaveTheSpecAlone(t *testing.T) {
	t.Parallel()
	f := empty(t)
	byRef := f.Managed("Topic", "by-ref", "namespaceRef: {name: chosen}, retentionSize: 1.5Gi")
	bySelector := f.Managed("Topic", "by-selector", "namespaceSelector: {matchLabels: {tier: gold}}")
	byRef.WaitFor("Ready=False", "ReferenceNotReady", "namespaceRef")
	bySelector.WaitFor("Ready=False", "ReferenceNotReady", "namespaceSelector")

	decoy := f.Managed("Namespace", "a-decoy", "tenantSelector: {matchLabels: {org: acme}}")
	chosen := f.Managed("Namespace", "chosen", "name: shop, tenantRef: {name: org}").Patch("metadata: {labels: {tier: gold}}")
	tenant := f.Managed("Tenant", "org", "name: $NS").Patch("metadata: {labels: {org: acme}}")
	for _, o := range []*testenv.Object{tenant, decoy, chosen, byRef, bySelector} {
		if generation := o.WaitReady().Get().GetGeneration(); generation != 1 {
			t.Errorf("%s is at generation %d, with the spec %s", o, generation, o.Field("spec"))
		}
	}
	f.expectExists("namespaces/"+f.Name+"/a-decoy", true)
	f.expectExists(f.topicPath("by-ref")+"/partitions", true)
	f.expectExists(f.topicPath("by-selector")+"/partitions", true)
}

func TestMissingParentIsReportedAndAwaited(t *testing.T) {
	t.Parallel()
	f := empty(t)
	namespace, topic := f.namespace(""), f.topic("")
	namespace.WaitFor("Ready=False", "ParentMissing")
	topic.WaitFor("Ready=False", "ParentMissing")

	f.CreateTenant(f.Name)
	topic.WaitReady()
}

func TestWholeTreeIsCreatedAndDeletedInAnyOrder(t *testing.T) {
	t.Parallel()
	f := empty(t)
	manifests := []string{testenv.Manifest("Tenant", "org", "name: $NS")}
	for n := range 3 {
		manifests = append(manifests, testenv.Manifest("Namespace", fmt.Sprint("n", n), "tenantRef: {name: org}, bundles: 1"))
		for i := range 10 {
			fields := fmt.Sprintf("namespaceRef: {name: n%d}, partitions: %d, messageTTL: 1h", n, i%3)
			manifests = append(manifests, testenv.Manifest("Topic", fmt.Sprint("t", n, "-", i), fields))
		}
	}
	order := rand.New(rand.NewPCG(1, 2))
	var resources []*testenv.Object
	for _, i := range order.Perm(len(manifests)) {
		resources = append(resources, f.Apply(manifests[i]))
	}
	for _, o := range resources {
		o.WaitReady()
	}
	for n := range 3 {
		for i := range 10 {
			f.Expect(fmt.Sprintf("persistent/%s/n%d/t%[2]d-%d/messageTTL", f.Name, n, i), "3600")
		}
	}

	for _, i := range order.Perm(len(resources)) {
		resources[i].Delete()
	}
	for _, o := range resources {
		o.WaitGone()
	}
	f.expectExists("tenants/"+f.Name, false)
}

// For this one policy the broker reads a+b as "a b".
func TestPolicyThatWouldReachAnotherTopicIsRefused(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	f.Put(f.topicPath("a%20b"), "")
	f.topic("name: a+b, autoSubscriptionCreation: {allowAutoSubscriptionCreation: false}").WaitFor("Ready=False", "autoSubscriptionCreation")
	f.Expect(f.topicPath("a%20b")+"/autoSubscriptionCreation", "")
}
