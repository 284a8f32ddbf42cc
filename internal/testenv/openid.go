package testenv

import (
	"context"
	"maps"
	"os"
	"path/filepath"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// openIDVersion is the one release of Pulsar's OpenID Connect plugin that is used, whatever the broker's version.
const openIDVersion = "4.0.8"

// openIDJars are the plugin, and what it needs beyond a broker's jars. Later brokers have a Kubernetes client that it cannot call.
var openIDJars = []string{
	"org.apache.pulsar:pulsar-broker-auth-oidc:" + openIDVersion,
	"com.auth0:java-jwt:4.3.0",
	"com.auth0:jwks-rsa:0.22.0",
	"io.kubernetes:client-java:18.0.0",
	"io.kubernetes:client-java-api:18.0.0",
}

// HasOpenID reports whether the plugin that ServiceAccountsOf needs fits PulsarVersion.
func HasOpenID() bool { return PulsarAtLeast(4) && !PulsarAtLeast(5) }

// trustServiceAccounts has a secure broker check tokens against an API server's keys too. Like a broker
// in a pod, it fetches them as a ServiceAccount that has been given no rights.
func (p *Pulsar) trustServiceAccounts(t T, kube *Kubernetes, conf Conf) {
	t.Helper()
	if !HasOpenID() {
		t.Fatalf("the OpenID Connect plugin %s does not run on Pulsar %s: ask HasOpenID first", openIDVersion, PulsarVersion())
	}
	jars := Cached(t, "pulsar-openid-"+openIDVersion, func(dir string) {
		for _, jar := range openIDJars {
			fetch := maven(t, "--quiet", "--batch-mode", "dependency:copy", "-Dartifact="+jar, "-DoutputDirectory="+dir)
			fetch.Dir = dir // Maven would read a pom.xml in the caller's folder.
			Output(t, fetch)
		}
	})
	home := kube.NewNamespace(t)
	home.Apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: broker}}")
	token := home.ServiceAccountToken("broker", authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(24 * 60 * 60))})

	p.env = []string{"KUBECONFIG=" + kube.KubeconfigFor(t, token)}
	// Of two class paths, Java takes the later.
	p.jvm = []string{"--class-path", filepath.Join(jars, "*") + string(os.PathListSeparator) + PulsarClassPath(t)}
	maps.Copy(conf, Conf{
		"authenticationProviders":     conf["authenticationProviders"] + ",org.apache.pulsar.broker.authentication.oidc.AuthenticationProviderOpenID",
		"openIDAllowedAudiences":      "pulsar",
		"openIDFallbackDiscoveryMode": "KUBERNETES_DISCOVER_PUBLIC_KEYS",
	})
}

// ServiceAccountToken asks the API server for a token, as a kubelet does for a projected volume.
func (n *Namespace) ServiceAccountToken(name string, spec authenticationv1.TokenRequestSpec) string {
	n.t.Helper()
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: n.Name, Name: name}}
	request := &authenticationv1.TokenRequest{Spec: spec}
	Check(n.t, n.kube.Client.SubResource("token").Create(context.Background(), account, request))
	return Secret(request.Status.Token)
}
