//go:build e2e

package e2e

import (
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func (p *platform) arm64Converges(t *testing.T) {
	const version = "v0.0.1"
	registry := p.core.Registry
	registry.Publish(t, testenv.Path(t), version, "ARCHS=arm64")
	program := unpackProgram(t, registry.Pull(t, registry.Address+"/provider-pulsar:"+version, "arm64"), t.TempDir())

	p.provider.Stop()
	testenv.StartProviderBinary(t, testenv.AsArm64(t, program), p.kube.ProviderKubeconfig)
	team := p.newTeam(t)
	team.admin.CreateNamespace(team.space)
	team.Managed("Topic", "orders", "namespace: acme/$NS, messageTTL: 1h").WaitReady()
	team.admin.Expect(team.topic("orders")+"/messageTTL", "3600")
}
