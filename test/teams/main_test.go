// Package teams tests what keeps the teams on one cluster from hurting each other, on a broker that checks rights.
package teams

import (
	"fmt"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv/app"
)

var stack *testenv.Stack

func TestMain(m *testing.M) {
	testenv.Main(m, func(t testenv.T) {
		stack = testenv.StartStack(t, testenv.StartPulsar(t, testenv.PulsarOptions{Secure: true}), "--poll=2s", "--risky-change-delay=200ms")
	})
}

// A company is a Pulsar tenant, and a ClusterProviderConfig of the same name for its teams.
type company struct {
	t     *testing.T
	name  string
	admin testenv.Admin
}

// A team is a Kubernetes namespace, and the Pulsar namespace of the same name in its company's tenant.
type team struct {
	*testenv.Namespace

	company *company
	// space is the full name of the Pulsar namespace.
	space string
}

// newCompany makes t parallel. rule is as for allow.
func newCompany(t *testing.T, rule string) *company {
	t.Parallel()
	return newSerialCompany(t, rule)
}

func newSerialCompany(t *testing.T, rule string) *company {
	c := &company{t: t, name: testenv.UniqueName(), admin: stack.Pulsar.Admin(t)}
	c.admin.CreateTenant(c.name)
	c.allow(rule)
	return c
}

// allow applies the config. Its one rule keeps each team in its own Pulsar namespace, and has the given fields too.
func (c *company) allow(rule string) *testenv.Object {
	c.t.Helper()
	return c.config(fmt.Sprintf(`allow: [{pulsarNamespaces: ["%s/{namespace}"], %s}]`, c.name, rule))
}

// config applies the config, with the superuser's token and the given part of a spec.
func (c *company) config(spec string) *testenv.Object {
	c.t.Helper()
	return stack.Kubernetes.In(c.t, "default").Apply(fmt.Sprintf(`{apiVersion: %s, kind: ClusterProviderConfig, metadata: {name: %s}, spec: {
		webServiceURL: %q, credentials: {token: {secretRef: {namespace: default, name: pulsar-admin, key: token}}}, %s}}`,
		testenv.APIVersion, c.name, stack.Pulsar.URL, spec))
}

func (c *company) newTeam() *team {
	c.t.Helper()
	namespace := stack.Kubernetes.NewNamespace(c.t)
	m := &team{Namespace: namespace, company: c, space: c.name + "/" + namespace.Name}
	c.admin.CreateNamespace(m.space)
	return m
}

// as connects an application that has a role.
func (c *company) as(role string) app.App {
	c.t.Helper()
	return app.ConnectAs(c.t, stack.Pulsar, role)
}

// declare applies a managed resource that uses the company's config.
func (m *team) declare(kind, name, forProvider string, spec ...string) *testenv.Object {
	m.company.t.Helper()
	return m.Managed(kind, name, forProvider, append(spec, "providerConfigRef: {kind: ClusterProviderConfig, name: "+m.company.name+"}")...)
}

// topic declares a Topic in the team's own Pulsar namespace.
func (m *team) topic(name, forProvider string, spec ...string) *testenv.Object {
	m.company.t.Helper()
	return m.declare("Topic", name, "namespace: "+m.space+", "+forProvider, spec...)
}
