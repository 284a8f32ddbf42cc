//go:build e2e

package e2e

import (
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv/crossplane"
)

func (p *platform) configsAreInheritedAndChanged(t *testing.T) {
	team := p.newTeam(t)
	config := func(suffix, rule, spec string) string {
		return p.kube.In(t, crossplane.Namespace).Apply(`{apiVersion: ` + testenv.APIVersion + `, kind: ClusterProviderConfig,
			metadata: {name: ` + team.Name + suffix + `}, spec: {webServiceURL: "` + p.pulsar.TLSURL + `", brokerServiceURL: "` + p.pulsar.ServiceURL + `",
			credentials: {token: {secretRef: {namespace: $NS, name: pulsar, key: token}}},
			tls: {caSecretRef: {namespace: $NS, name: pulsar, key: ca.crt}},
			allow: [{pulsarNamespaces: ["acme/{namespace}"], ` + rule + `}], ` + spec + `}}`).Name
	}
	limited := config("-limited", "limits: {max: {partitions: 2}}", "")
	roomy, elsewhere := config("-roomy", "", ""), config("-elsewhere", "", "clusterID: elsewhere")
	expectConfig := func(name string) {
		t.Helper()
		for _, kind := range []string{"Namespace", "Topic", "Grant", "Subscription"} {
			for _, part := range team.parts(kind) {
				part.WaitField("spec.providerConfigRef.name", name)
			}
		}
	}

	// The default config would admit the topic, so it must not be used even for a moment.
	stream := team.stream("EventStream", "orders", "partitions: 2, producers: [checkout], consumers: [{subscription: billing, role: billing}]")
	wide := team.stream("EventStream", "wide", "partitions: 3")
	waitProblem(t, wide, "matches no Namespace")
	space := team.stream("TeamSpace", "default", "tenant: acme, providerConfigRef: {name: "+limited+"}").WaitReady()
	waitSays(t, wide, "PartsReady", "OverLimit", "partitions")
	stream.WaitReady()
	expectConfig(limited)
	team.admin.Expect("persistent/"+team.space+"/partitioned", `["persistent://`+team.space+`/orders"]`)
	team.app("orders-pulsar", "checkout").send("kept")

	waitProblem(t, stream.Patch("spec: {providerConfigRef: {name: missing}}"), "missing does not exist")
	waitProblem(t, stream.Patch("spec: {providerConfigRef: {name: "+elsewhere+"}}"), "has another clusterID")
	expectConfig(limited)

	stream.Patch("spec: {providerConfigRef: null}")
	space.Patch("spec: {providerConfigRef: {name: " + roomy + "}}")
	expectConfig(roomy)
	wide.WaitReady()
	stream.WaitReady()
	team.app("orders-pulsar", "billing").receive("billing", "kept")
}
