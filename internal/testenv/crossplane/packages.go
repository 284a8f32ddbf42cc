package crossplane

import (
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/google/go-containerregistry/pkg/registry"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const (
	// PlatformGroup is the API group of the Configuration's kinds.
	PlatformGroup = "platform.pulsar.crossplane.io"

	// ProviderName is what core would call the Configuration's dependency. Under any other
	// name, core takes the provider for missing during an upgrade, and installs a second one.
	ProviderName = "platform-provider-pulsar"

	packageAPI = "pkg.crossplane.io/v1"
)

// startRegistry returns the REGISTRY to publish to.
func startRegistry(t testenv.T) string {
	t.Helper()
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String() + "/platform"
}

func run(t testenv.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	return testenv.Output(t, cmd)
}

// Publish builds both packages from a checkout, for this machine alone, and pushes them.
func (c *Core) Publish(t testenv.T, checkout, version string) {
	t.Helper()
	run(t, checkout, "make", "publish", "REGISTRY="+c.registry, "VERSION="+version, "ARCHS="+runtime.GOARCH, "XPKG_DIR="+testenv.TempDir(t))
}

// mirrorFunction stands in for the function's public registry, so that core resolves the dependency as written.
func (c *Core) mirrorFunction(t testenv.T) (version string) {
	t.Helper()
	version, file := moduleVersion(t, functionModule), filepath.Join(testenv.TempDir(t), "function.xpkg")
	run(t, testenv.Path(t), "go", "run", "./tools/xpkg", "build", filepath.Join(c.tools, "package"), file)
	run(t, testenv.Path(t), "go", "run", "./tools/xpkg", "push", c.registry+"/crossplane-contrib/function-go-templating:"+version, file)
	c.kube.In(t, Namespace).Apply(`{apiVersion: pkg.crossplane.io/v1beta1, kind: ImageConfig, metadata: {name: mirror},
		spec: {matchImages: [{prefix: xpkg.crossplane.io}], rewriteImage: {prefix: "` + c.registry + `"}}}`)
	return version
}

// InstallConfiguration lets core fetch the function and activate the kinds that the Compositions need.
func (c *Core) InstallConfiguration(t testenv.T, version string) {
	t.Helper()
	functionVersion := c.mirrorFunction(t)
	configuration := c.kube.In(t, Namespace).Apply(`{apiVersion: ` + packageAPI + `, kind: Configuration,
		metadata: {name: configuration-pulsar}, spec: {package: "` + c.registry + `/configuration-pulsar:` + version + `"}}`)

	// What core's own runtime would report of a function that runs in a pod.
	function := waitExists(t, c.revision(t, "Function", "crossplane-contrib-function-go-templating", functionVersion))
	c.kube.Kubectl(t, "patch", "functionrevision", function.Name, "--subresource=status", "--type=merge", "--patch",
		fmt.Sprintf(`{"status": {"endpoint": %q, "tlsServerSecretName": "crossplane-tls-client"}}`, c.functionAddress))

	configuration.WaitFor("Healthy=True")
	c.kube.Kubectl(t, "wait", "xrd", "--all", "--for=condition=Established", "--timeout="+testenv.Patience.String())
	c.kube.Kubectl(t, "wait", "xrd/xeventstreams."+PlatformGroup, "--for=condition=Offered", "--timeout="+testenv.Patience.String())
}

// InstallProvider installs or upgrades the provider, and returns the Deployment that core makes for it. Nothing runs that Deployment.
func (c *Core) InstallProvider(t testenv.T, version string) *testenv.Object {
	t.Helper()
	system := c.kube.In(t, Namespace)
	system.Apply(testenv.ReadFile(t, testenv.Path(t, "cluster", "runtime-config.yaml")))
	system.Apply(`{apiVersion: ` + packageAPI + `, kind: Provider, metadata: {name: ` + ProviderName + `},
		spec: {package: "` + c.registry + `/provider-pulsar:` + version + `", runtimeConfigRef: {name: provider-pulsar}}}`)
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
