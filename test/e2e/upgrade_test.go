//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv/crossplane"
)

// An installation is a platform that is run by the commands of docs/install.md, from the last release on.
type installation struct {
	*platform

	// checkout is where the commands run.
	checkout    string
	streams     []*testenv.Object
	subscribers []*subscriber
}

func TestInstallGuide(t *testing.T) {
	i := &installation{platform: &platform{life: t, kube: testenv.StartKubernetes(t)}}
	i.core = crossplane.StartWith(t, i.kube, crossplane.StartPrivateRegistry(t))
	i.pulsar = testenv.StartPulsar(t, testenv.PulsarOptions{Secure: true, Worker: testenv.ConnectorWorker(t, "aws-s3")})
	i.installRelease(t)
	i.useRelease(t)
	_ = t.Run("UpgradeWritesNothing", i.upgrade) && t.Run("UninstallLeavesOnlyWhatWasOrphaned", i.uninstall) &&
		t.Run("OneCommandInstallsEachPackage", i.installWithCLI)
}

// run runs commands that name the guide's registry.
func (i *installation) run(t *testing.T, commands string) {
	t.Helper()
	testenv.Output(t, i.command(t, commands))
}

func (i *installation) command(t *testing.T, commands string) *exec.Cmd {
	t.Helper()
	registry := i.core.Registry
	shell := i.shell(t, i.checkout, strings.ReplaceAll(commands, "registry.example.com", path.Dir(registry.Address)))
	shell.Env = append(shell.Env, "REGISTRY_USER="+registry.Login.Username, "REGISTRY_PASSWORD="+registry.Login.Password,
		"PATH="+filepath.Dir(crossplane.CLI(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	return shell
}

func installStep(t *testing.T, heading string) string {
	t.Helper()
	return guideBlock(t, "install.md", heading)
}

// runProvider does a kubelet's work for a version's Deployment.
func (i *installation) runProvider(t *testing.T, version string) {
	t.Helper()
	deployment := i.core.Deployment(t, version)
	i.provider = i.startReplica(t, deployment, version)
	i.kube.Kubectl(t, "patch", "deployment", deployment.Name, "--namespace", crossplane.Namespace, "--subresource=status", "--type=merge",
		"--patch", `{"status": {"conditions": [{"type": "Available", "status": "True"}]}}`)
}

func (i *installation) installRelease(t *testing.T) {
	t.Helper()
	i.checkout = i.core.Registry.PublishRelease(t, firstVersion)
	i.core.Activate(t, "*")
	i.run(t, installStep(t, "A private registry"))
	install, wait, _ := strings.Cut(installStep(t, "Install"), "kubectl wait")
	i.run(t, install)
	i.runProvider(t, firstVersion)
	i.run(t, "kubectl wait"+wait)

	i.run(t, "crossplane xpkg install configuration registry.example.com/pulsar/configuration-pulsar:"+firstVersion+" configuration-pulsar")
	i.core.ServeFunction(t, "crossplane-contrib-function-go-templating")
	i.core.WaitConfiguration(t, firstVersion)
	i.kube.StartControllers(t)
}

// useRelease applies the release's own examples for two teams, and starts their traffic.
func (i *installation) useRelease(t *testing.T) {
	t.Helper()
	i.pulsar.Admin(t).CreateTenant("acme")
	system := i.kube.In(t, crossplane.Namespace)
	system.Secret("pulsar", map[string]string{"token": i.pulsar.Token(t, testenv.Superuser)})
	system.Apply(`{apiVersion: ` + testenv.APIVersion + `, kind: ClusterProviderConfig, metadata: {name: default}, spec: {
		webServiceURL: "` + i.pulsar.URL + `", brokerServiceURL: "` + i.pulsar.ServiceURL + `",
		credentials: {token: {secretRef: {namespace: $NS, name: pulsar, key: token}}},
		allow: [{pulsarNamespaces: ["acme/{namespace}"]}]}}`)

	for _, name := range []string{"shop", "billing"} {
		i.kube.Kubectl(t, "create", "namespace", name)
		team := i.drillTeam(t, name)
		team.Secret("s3", map[string]string{"accessKeyId": "AKIAEXAMPLE", "secretAccessKey": "not-a-real-key"})
		for _, example := range []string{"teamspace", "eventstream", "eventstreamclaim", "topicarchive"} {
			i.streams = append(i.streams, team.Apply(testenv.ReadFile(t, filepath.Join(i.checkout, "configuration", "examples", example+".yaml"))))
		}
	}
	for _, stream := range i.streams {
		stream.WaitReady()
	}
	shop := i.drillTeam(t, "shop")
	i.subscribers = []*subscriber{
		{startFlow(shop.app("orders-pulsar", "checkout")), "shop", "orders-pulsar", "billing", "billing", map[string]bool{}},
		{startFlow(shop.app("payments-pulsar", "billing")), "shop", "payments-pulsar", "ledger", "ledger", map[string]bool{}},
	}
}

// reconcileAll has the provider look at every managed resource, each of which must be Ready, and returns their UIDs.
func (i *installation) reconcileAll(t *testing.T) map[string]string {
	t.Helper()
	uids := map[string]string{}
	for _, o := range listResources(t, i.kube, "*."+testenv.Group) {
		if !strings.Contains(o.GetKind(), "ProviderConfig") {
			part := i.kube.In(t, o.GetNamespace()).Object(testenv.APIVersion, o.GetKind(), o.GetName()).Reconcile(1).WaitReady()
			uids[part.String()] = string(o.GetUID())
		}
	}
	return uids
}

func (i *installation) upgrade(t *testing.T) {
	i.checkout = filepath.Join(i.life.TempDir(), "clone")
	run(t, "", "git", "clone", "--quiet", "file://"+testenv.Path(t), i.checkout)
	i.core.Publish(t, i.checkout, secondVersion)

	shop := i.drillTeam(t, "shop")
	expectNoWrite(t, shop.admin, func() {
		i.run(t, installStep(t, "Upgrade the provider"))
		// Core deletes the old Deployment, and with it the pods.
		i.provider.Stop()
		i.runProvider(t, secondVersion)
		before := i.reconcileAll(t)

		i.run(t, installStep(t, "Upgrade the Configuration"))
		i.core.ServeFunction(t, crossplane.FunctionName)
		i.core.WaitConfiguration(t, secondVersion)
		for _, stream := range i.streams {
			waitTaken(t, stream)
		}
		i.kube.Kubectl(t, "delete", "functions.pkg.crossplane.io", "crossplane-contrib-function-go-templating")
		if diff := cmp.Diff(before, i.reconcileAll(t)); diff != "" || len(before) == 0 {
			t.Errorf("of %d parts, these are not the same (-before +after):\n%s", len(before), diff)
		}
	})
	for _, s := range i.subscribers {
		s.catchUp(t, i.platform)
	}
	if got := i.kube.Kubectl(t, "get", "providers", "--output=jsonpath={.items[*].metadata.name}"); got != crossplane.ProviderName {
		t.Errorf("the providers are %q, want only %s", got, crossplane.ProviderName)
	}

	t.Log("A field that the release set is still owned, so removing it un-sets it.")
	waitTaken(t, i.drillTeam(t, "billing").Object(platformAPI, "EventStream", "orders").Patch("spec: {retention: null}"))
	shop.admin.Expect("persistent/acme/billing/orders/retention", "")
}

func (i *installation) uninstall(t *testing.T) {
	shop := i.drillTeam(t, "shop")
	for _, stream := range i.streams {
		if stream.Field("metadata.namespace") == shop.Name {
			waitTaken(t, stream.Patch("spec: {managementPolicies: [Observe]}"))
		}
	}
	receipts, before := shop.app("orders-pulsar", "billing"), len(shop.admin.Writes(shop.space))
	whileClaimsGo(t, i.command(t, installStep(t, "Delete the resources")), "payments", shop, i.drillTeam(t, "billing"))
	i.run(t, installStep(t, "Delete the packages"))
	i.provider.Stop()

	testenv.Eventually(t, func() error {
		all := i.kube.Kubectl(t, "get", "crds,pkg,pkgrev,xrds,compositions,clusterroles,clusterrolebindings,deployments", "--all-namespaces", "--output=name")
		for name := range strings.Lines(all) {
			if strings.Contains(name, "pulsar") {
				return fmt.Errorf("the cluster still has %s", name)
			}
		}
		return nil
	})
	if writes := shop.admin.Writes(shop.space)[before:]; len(writes) > 0 {
		t.Errorf("the provider wrote to what was orphaned: %+v", writes)
	}
	shop.admin.Expect("namespaces/acme", "[acme/shop]")
	i.subscribers[0].catchUpWith(t, receipts)
}

func (i *installation) installWithCLI(t *testing.T) {
	_, command, _ := strings.Cut(testenv.ReadFile(t, testenv.Path(t, "docs", "install.md")), "`crossplane xpkg install")
	command, _, _ = strings.Cut(command, "`")
	current := strings.NewReplacer(firstVersion, secondVersion)
	i.run(t, "crossplane xpkg install"+current.Replace(command))
	i.core.Deployment(t, secondVersion)

	_, command, _ = strings.Cut(guideStep(t, "Install the packages"), "crossplane xpkg install")
	command, _, _ = strings.Cut(command, "\n")
	i.run(t, "crossplane xpkg install"+current.Replace(command))
	i.core.WaitConfiguration(t, secondVersion)
}
