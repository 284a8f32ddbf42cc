//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv/crossplane"
)

const (
	firstVersion  = "v0.1.0"
	secondVersion = "v0.2.0"
)

// installProvider installs the provider alone, and shows that it works with one kind activated.
func (p *platform) installProvider(t *testing.T) {
	t.Helper()
	system := p.kube.In(t, crossplane.Namespace)
	deployment := p.core.InstallProvider(t, firstVersion)
	deployment.WaitField("spec.replicas", "0")
	p.waitForKinds(t)

	p.core.Activate(t, "topics")
	deployment.WaitField("spec.replicas", "2")
	p.waitForKinds(t, "topics")
	p.provider = p.startReplica(t, deployment, firstVersion)

	system.Secret("pulsar", map[string]string{"token": p.pulsar.Token(t, testenv.Superuser), "ca.crt": p.pulsar.CA.PEM})
	config := system.Apply(`{apiVersion: ` + testenv.APIVersion + `, kind: ClusterProviderConfig, metadata: {name: default}, spec: {
		webServiceURL: "` + p.pulsar.TLSURL + `", brokerServiceURL: "` + p.pulsar.ServiceURL + `",
		credentials: {token: {secretRef: {namespace: $NS, name: pulsar, key: token}}},
		tls: {caSecretRef: {namespace: $NS, name: pulsar, key: ca.crt}},
		allow: [{pulsarNamespaces: ["acme/{namespace}"]}]}}`)

	team := p.newTeam(t)
	team.admin.CreateNamespace(team.space)
	team.Managed("Topic", "alone", "namespace: acme/$NS, messageTTL: 1h").WaitReady()
	team.admin.Expect(team.topic("alone")+"/messageTTL", "3600")

	// Only a namespaceSelector needs a right that Crossplane does not grant.
	system.ApplyAll(testenv.ReadFile(t, testenv.Path(t, "cluster", "rbac.yaml")))
	config.Patch(`spec: {allow: [{namespaceSelector: {matchLabels: {pulsar: self-service}}, pulsarNamespaces: ["acme/{namespace}"], sharedTopics: true}]}`)
}

// waitForKinds waits until just these managed kinds are served.
func (p *platform) waitForKinds(t *testing.T, plurals ...string) {
	t.Helper()
	testenv.Eventually(t, func() error {
		served := strings.Fields(strings.ReplaceAll(
			p.kube.Kubectl(t, "api-resources", "--categories=managed", "--output=name"), "."+testenv.Group, ""))
		if slices.Sort(served); !slices.Equal(served, plurals) {
			return fmt.Errorf("managed kinds (-want +got):\n%s", cmp.Diff(plurals, served))
		}
		return nil
	})
}

// startReplica runs a Deployment's image with its arguments and service account, and waits for its probes.
func (p *platform) startReplica(t *testing.T, of *testenv.Object, version string) *testenv.Provider {
	t.Helper()
	var deployment appsv1.Deployment
	testenv.Check(t, p.kube.Client.Get(context.Background(), client.ObjectKey{Namespace: crossplane.Namespace, Name: of.Name}, &deployment))
	pod := deployment.Spec.Template.Spec
	container := pod.Containers[0]

	program := unpackProgram(t, p.core.Registry.Pull(t, container.Image, runtime.GOARCH), p.life.TempDir())
	if got := run(t, "", program, "--version"); !strings.Contains(got, version) {
		t.Errorf("--version printed %q, want %s", got, version)
	}
	help := run(t, "", program, "--help")

	testenv.Eventually(t, func() error {
		if bound := p.kube.Kubectl(t, "get", "clusterrolebinding", "crossplane:provider:"+of.Name+":system", "--output=jsonpath={.subjects[*].name}"); bound != pod.ServiceAccountName {
			return fmt.Errorf("the provider's role is bound to %q", bound)
		}
		// Core binds the role before it has put the provider's own kinds in it.
		rules := p.kube.Kubectl(t, "get", "clusterrole", "crossplane:provider:"+of.Name+":system", "--ignore-not-found", "--output=jsonpath={.rules[*].resources}")
		for _, kind := range []string{"clusterproviderconfigs", "providerconfigs", "providerconfigusages", "topics"} {
			if !strings.Contains(rules, `"`+kind+`"`) {
				return fmt.Errorf("the provider's role lacks %s: %s", kind, rules)
			}
		}
		return nil
	})
	token := p.kube.Kubectl(t, "create", "token", pod.ServiceAccountName, "--namespace", crossplane.Namespace)
	probes := fmt.Sprint("127.0.0.1:", testenv.FreePort(p.life))
	replica := testenv.StartProviderBinary(p.life, program, p.kube.KubeconfigFor(t, strings.TrimSpace(token)),
		slices.Concat(container.Args, []string{"--health-probe-bind-address=" + probes, "--leader-election-namespace=" + crossplane.Namespace, "--poll=5s"})...)

	for _, probe := range []*corev1.Probe{container.LivenessProbe, container.ReadinessProbe} {
		if !strings.Contains(help, ":"+probe.HTTPGet.Port.String()) {
			t.Errorf("the probes use port %s, which is no default in:\n%s", &probe.HTTPGet.Port, help)
		}
		testenv.Eventually(t, func() error { return get("http://" + probes + probe.HTTPGet.Path) })
	}
	return replica
}

func get(url string) error {
	response, err := http.Get(url)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("GET %s: %s", url, response.Status)
	}
	return nil
}

func (p *platform) standbyTakesOver(t *testing.T) {
	team := p.newTeam(t)
	team.admin.CreateNamespace(team.space)
	standby := p.startReplica(t, p.core.InstallProvider(t, firstVersion), firstVersion)
	topic := team.Managed("Topic", "orders", "namespace: acme/$NS").WaitReady()
	if n := standby.Metric(t, "provider_pulsar_admin_requests_total"); n != 0 {
		t.Errorf("a replica without the lease made %v admin calls", n)
	}

	p.provider.Stop()
	p.provider = standby
	topic.Edit("messageTTL: 1h").WaitReady()
	team.admin.Expect(team.topic("orders")+"/messageTTL", "3600")
}

func (p *platform) providerLackedNoRight(t *testing.T) {
	var made int
	denied := map[string]int{}
	for _, r := range p.kube.Requests(t) {
		if r.User.Username != "system:serviceaccount:"+crossplane.Namespace+":provider-pulsar" {
			continue
		}
		made++
		// A namespace that is being deleted refuses everyone's creates with the same status.
		if r.Response.Code == http.StatusForbidden && (r.Verb != "create" || r.Object.Namespace != p.deletedNamespace) {
			denied[r.Verb+" "+r.Object.Resource+"."+r.Object.APIGroup]++
		}
	}
	if made == 0 || len(denied) > 0 {
		t.Errorf("the provider's service account made %d requests, and was denied %v", made, denied)
	}
}
