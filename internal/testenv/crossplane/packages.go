package crossplane

import (
	"fmt"
	"strings"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const (
	// PlatformGroup is the API group of the Configuration's kinds.
	PlatformGroup = "platform.pulsar.crossplane.io"

	// ProviderName is what core would call the Configuration's dependency. Under any other
	// name, core takes the provider for missing during an upgrade, and installs a second one.
	ProviderName = "pulsar-provider-pulsar"
	// FunctionName is what core calls the Configuration's copy of the function.
	FunctionName = "pulsar-configuration-pulsar-function"

	packageAPI = "pkg.crossplane.io/v1"
)

// Publish builds both packages from a checkout, for this machine alone, and pushes them.
func (c *Core) Publish(t testenv.T, checkout, version string) {
	t.Helper()
	c.Registry.Publish(t, checkout, version)
}

// InstallConfiguration lets core fetch the function and activate the kinds that the Compositions need.
func (c *Core) InstallConfiguration(t testenv.T, version string) {
	t.Helper()
	c.kube.In(t, Namespace).Apply(`{apiVersion: ` + packageAPI + `, kind: Configuration,
		metadata: {name: configuration-pulsar}, spec: {package: "` + c.Registry.Address + `/configuration-pulsar:` + version + `"}}`)
	c.ServeFunction(t, FunctionName)
	c.WaitConfiguration(t, version)
}

// InstallPublicFunction installs function-go-templating as its own instructions do, and returns its revision.
func (c *Core) InstallPublicFunction(t testenv.T) *testenv.Object {
	t.Helper()
	function := c.kube.In(t, Namespace).Apply(`{apiVersion: ` + packageAPI + `, kind: Function,
		metadata: {name: function-go-templating}, spec: {package: "` + publicRegistry + publicFunction(t) + `"}}`)
	return c.ServeFunction(t, function.Name)
}

// ServeFunction waits for a Function, reports what core's own runtime would once it ran in a pod, and returns its revision.
func (c *Core) ServeFunction(t testenv.T, name string) *testenv.Object {
	t.Helper()
	revision := waitExists(t, c.revision(t, "Function", name, moduleVersion(t, functionModule)))
	c.kube.Kubectl(t, "patch", "functionrevision", revision.Name, "--subresource=status", "--type=merge", "--patch",
		fmt.Sprintf(`{"status": {"endpoint": %q, "tlsServerSecretName": "crossplane-tls-client"}}`, c.functionAddress))
	return revision
}

// WaitConfiguration waits until the Configuration is at a version, and its kinds are served.
func (c *Core) WaitConfiguration(t testenv.T, version string) {
	t.Helper()
	c.revision(t, "Configuration", "configuration-pulsar", version).WaitFor("RevisionHealthy=True")
	c.kube.Kubectl(t, "wait", "xrd", "--all", "--for=condition=Established", "--timeout="+testenv.Patience.String())
	c.kube.Kubectl(t, "wait", "xrd/xeventstreams."+PlatformGroup, "--for=condition=Offered", "--timeout="+testenv.Patience.String())
}

// InstallProvider installs or upgrades the provider, and returns its Deployment.
func (c *Core) InstallProvider(t testenv.T, version string) *testenv.Object {
	t.Helper()
	system := c.kube.In(t, Namespace)
	system.Apply(testenv.ReadFile(t, testenv.Path(t, "cluster", "runtime-config.yaml")))
	system.Apply(`{apiVersion: ` + packageAPI + `, kind: Provider, metadata: {name: ` + ProviderName + `},
		spec: {package: "` + c.Registry.Address + `/provider-pulsar:` + version + `", runtimeConfigRef: {name: provider-pulsar}}}`)
	return c.Deployment(t, version)
}

// Deployment waits for the Deployment that core makes for a version of the provider. Nothing runs that Deployment.
func (c *Core) Deployment(t testenv.T, version string) *testenv.Object {
	t.Helper()
	system := c.kube.In(t, Namespace)
	revision := c.revision(t, "Provider", ProviderName, version)
	revision.WaitFor("RevisionHealthy=True")
	waitExists(t, system.Object("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "crossplane:provider:"+revision.Name+":system"))
	return waitExists(t, system.Object("apps/v1", "Deployment", revision.Name))
}

// Activate has core serve the provider's kind with this plural name, or all its kinds for "*".
func (c *Core) Activate(t testenv.T, plural string) {
	t.Helper()
	c.kube.In(t, Namespace).Apply(`{apiVersion: apiextensions.crossplane.io/v1alpha1, kind: ManagedResourceActivationPolicy,
		metadata: {name: ` + testenv.UniqueName() + `}, spec: {activate: ["` + plural + `.` + testenv.Group + `"]}}`)
}

// revision waits until a package's current revision is that of a version, and returns it.
func (c *Core) revision(t testenv.T, kind, name, version string) *testenv.Object {
	t.Helper()
	system := c.kube.In(t, Namespace)
	pkg := system.Object(packageAPI, kind, name)
	testenv.Eventually(t, func() error {
		if !pkg.Exists() {
			return fmt.Errorf("%s does not exist", pkg)
		}
		if !strings.HasSuffix(pkg.Field("status.currentIdentifier"), ":"+version) {
			return fmt.Errorf("%s is not at %s: %s", pkg, version, pkg.Field("status"))
		}
		return nil
	})
	return system.Object(packageAPI, kind+"Revision", pkg.Field("status.currentRevision"))
}

func waitExists(t testenv.T, o *testenv.Object) *testenv.Object {
	t.Helper()
	testenv.Eventually(t, func() error {
		if !o.Exists() {
			return fmt.Errorf("%s does not exist", o)
		}
		return nil
	})
	return o
}
