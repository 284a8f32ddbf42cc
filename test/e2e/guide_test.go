//go:build e2e

package e2e

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/apache/pulsar-client-go/pulsar"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// The other stories have the guide's names for a config and a tenant, with no limits and no delay.
const (
	guideTenant = "globex"
	guideConfig = "providerConfigRef: {kind: ClusterProviderConfig, name: guide}"
)

func guideStep(t *testing.T, heading string) string {
	t.Helper()
	return guideBlock(t, "self-service.md", heading)
}

// brokerOfTheGuide has the guide's settings, if this version of Pulsar can check ServiceAccount tokens here.
func (p *platform) brokerOfTheGuide(t *testing.T) testenv.PulsarOptions {
	t.Helper()
	o := testenv.PulsarOptions{Secure: true, Worker: testenv.ConnectorWorker(t, "aws-s3"), Conf: testenv.Conf{}}
	if testenv.HasOpenID() {
		o.ServiceAccountsOf = p.kube
		for _, setting := range strings.Fields(guideStep(t, "Let the broker trust Kubernetes")) {
			key, value, _ := strings.Cut(setting, "=")
			o.Conf[key] = value
		}
	}
	return o
}

var usesAConfig = regexp.MustCompile(`kind: (Tenant|TeamSpace|EventStream)\n.*\nspec:\n`)

// follow runs shell commands of the guide against this cluster and broker, as a member of a group.
func (p *platform) follow(t *testing.T, group, commands string) {
	t.Helper()
	commands = strings.NewReplacer(
		"https://pulsar.example.com:8443", p.pulsar.URL,
		"pulsar+ssl://pulsar.example.com:6651", p.pulsar.ServiceURL,
		"ClusterProviderConfig\nmetadata: {name: default}", "ClusterProviderConfig\nmetadata: {name: guide}",
		"acme", guideTenant,
	).Replace(usesAConfig.ReplaceAllString(commands, "$0  "+guideConfig+"\n"))
	testenv.Output(t, p.shell(t, "", commands, "--as=reader", "--as-group="+group))
}

// teamOfTheGuide is a team that the guide's commands have let in.
func (p *platform) teamOfTheGuide(t *testing.T, name string) *team {
	return &team{Namespace: p.kube.In(t, name), t: t, platform: p, admin: p.pulsar.Admin(t), space: guideTenant + "/" + name}
}

// pod does a kubelet's work for a Pod like the guide's, and returns a client that has only what its container would have.
func (m *team) pod(name string) app {
	m.t.Helper()
	var pod corev1.Pod
	testenv.Check(m.t, m.platform.kube.Client.Get(m.t.Context(), client.ObjectKey{Namespace: m.Name, Name: name}, &pod))
	container, volume := pod.Spec.Containers[0], pod.Spec.Volumes[0]
	projection, mount := volume.Projected.Sources[0].ServiceAccountToken, container.VolumeMounts[0]
	wanted := []string{"$brokerServiceURL", "$topic", "file://" + mount.MountPath + "/" + projection.Path}
	if mount.Name != volume.Name || slices.ContainsFunc(wanted, func(text string) bool { return !strings.Contains(container.Args[0], text) }) {
		m.t.Errorf("the Pod must mount the volume %s and use %q, but has %+v", volume.Name, wanted, container)
	}

	token := m.ServiceAccountToken(pod.Spec.ServiceAccountName, authenticationv1.TokenRequestSpec{
		Audiences: []string{projection.Audience}, ExpirationSeconds: projection.ExpirationSeconds,
		BoundObjectRef: &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: pod.Name, UID: pod.UID},
	})
	if !testenv.HasOpenID() {
		m.t.Logf("Pulsar %s has no OpenID Connect plugin here, so the broker's own key signs the ServiceAccount's role.", testenv.PulsarVersion())
		token = m.platform.pulsar.Token(m.t, m.role(pod.Spec.ServiceAccountName))
	}
	file := testenv.WriteFile(m.t, filepath.Join(m.t.TempDir(), projection.Path), token)
	return m.connect(container.EnvFrom[0].SecretRef.Name, pulsar.NewAuthenticationTokenFromFile(file))
}

// role is what the broker calls one of the team's ServiceAccounts.
func (m *team) role(serviceAccount string) string {
	return "system:serviceaccount:" + m.Name + ":" + serviceAccount
}
