package testenv

// A Stack is the provider with all that it needs.
type Stack struct {
	Kubernetes *Kubernetes
	Pulsar     *Pulsar
	Provider   *Provider
}

// StartStack starts Kubernetes with the CRDs, and the provider with a poll of
// one second unless flags say otherwise. The default ClusterProviderConfig lets
// everyone use the given broker.
func StartStack(t T, pulsar *Pulsar, flags ...string) *Stack {
	t.Helper()
	kube := StartKubernetes(t)
	kube.InstallCRDs(t)
	kube.In(t, "default").DefaultConfig(pulsar)
	provider := StartProvider(t, kube.ProviderKubeconfig, append([]string{"--poll=1s", "--debug"}, flags...)...)
	return &Stack{Kubernetes: kube, Pulsar: pulsar, Provider: provider}
}

// DefaultConfig applies the ClusterProviderConfig that resources use when they
// name none. For a secure broker it has the superuser's token, kept in this namespace.
func (n *Namespace) DefaultConfig(pulsar *Pulsar) *Object {
	n.t.Helper()
	config := `{apiVersion: ` + APIVersion + `, kind: ClusterProviderConfig, metadata: {name: default},
		spec: {allow: [{}], webServiceURL: "` + pulsar.URL + `"`
	if pulsar.adminToken != "" {
		n.Secret("pulsar-admin", map[string]string{"token": pulsar.adminToken})
		config += `, credentials: {token: {secretRef: {namespace: $NS, name: pulsar-admin, key: token}}}`
	}
	return n.Apply(config + "}}")
}
