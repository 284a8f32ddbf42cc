// Package crossplane runs real Crossplane on a test control plane, and installs this project's packages on it.
// There is no kubelet, so what a cluster would run as pods runs as processes.
package crossplane

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const (
	coreModule     = "github.com/crossplane/crossplane/v2"
	functionModule = "github.com/crossplane-contrib/function-go-templating"

	// Namespace is where core and the packages' Deployments are.
	Namespace = "crossplane-system"
)

// Core is Crossplane's core and RBAC manager, with the composition function and a registry for packages.
type Core struct {
	// Registry has the published packages, and stands in for the function's public registry.
	Registry *Registry

	kube                   *testenv.Kubernetes
	tools, functionAddress string
}

// goTools runs the go command in the module that pins core and the function.
func goTools(t testenv.T, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir = testenv.Path(t, "test", "e2e", "tools")
	cmd.Env = append(cmd.Environ(), "GOTOOLCHAIN=auto", "CGO_ENABLED=0")
	return strings.TrimSpace(testenv.Output(t, cmd))
}

func moduleVersion(t testenv.T, module string) string {
	t.Helper()
	return goTools(t, "list", "-m", "-f", "{{.Version}}", module)
}

// buildTools returns a folder with core and its CRDs, and the function and its package.
func buildTools(t testenv.T) string {
	t.Helper()
	pins := sha256.Sum256([]byte(testenv.ReadFile(t, testenv.Path(t, "test", "e2e", "tools", "go.mod"))))
	return testenv.Cached(t, fmt.Sprintf("crossplane-%x", pins[:4]), func(dir string) {
		goTools(t, "build", "-o", dir,
			// Unoptimized code compiles much sooner.
			"-gcflags", "all=-N -l -dwarf=false",
			"-ldflags", "-s -w -X github.com/crossplane/crossplane-runtime/v2/pkg/version.version="+moduleVersion(t, coreModule)+
				// The RBAC manager has no flag to keep it off port 8080.
				" -X sigs.k8s.io/controller-runtime/pkg/metrics/server.DefaultBindAddress=127.0.0.1:0",
			"tool")
		for module, folder := range map[string]string{coreModule: "cluster/crds", functionModule: "package"} {
			source := filepath.Join(goTools(t, "list", "-m", "-f", "{{.Dir}}", module), folder)
			testenv.Check(t, os.CopyFS(filepath.Join(dir, filepath.Base(folder)), os.DirFS(source)))
		}
	})
}

// Start does what the Helm chart does, but activates no kind and serves no webhook. The first call compiles Crossplane.
func Start(t testenv.T, kube *testenv.Kubernetes) *Core {
	t.Helper()
	return StartWith(t, kube, StartRegistry(t))
}

// StartWith is Start with a registry of the caller's. Core trusts its CA, and is given none of its credentials.
func StartWith(t testenv.T, kube *testenv.Kubernetes, registry *Registry) *Core {
	t.Helper()
	c := &Core{Registry: registry, kube: kube, tools: buildTools(t)}
	c.kube.Kubectl(t, "create", "namespace", Namespace)
	c.kube.Kubectl(t, "create", "serviceaccount", "crossplane", "--namespace", Namespace)

	// One certificate serves both ends of the calls from core to the function.
	ca, certs := testenv.NewCA(t), testenv.TempDir(t)
	cert, key := ca.Issue(t, "crossplane")
	for name, content := range map[string]string{"ca.crt": ca.PEM, "tls.crt": cert, "tls.key": key} {
		testenv.WriteFile(t, filepath.Join(certs, name), content)
	}

	core := filepath.Join(c.tools, "crossplane")
	env := []string{
		"KUBECONFIG=" + c.kube.ProviderKubeconfig, "ENABLE_WEBHOOKS=false", "METRICS_PORT=0", "HEALTH_PROBE_PORT=0",
		"CRDS_PATH=" + filepath.Join(c.tools, "crds"), "XPKG_CACHE_DIR=" + testenv.TempDir(t),
		"TLS_CA_SECRET_NAME=crossplane-root-ca", "TLS_CLIENT_SECRET_NAME=crossplane-tls-client", "TLS_CLIENT_CERTS_DIR=" + certs,
		"PACKAGE_RUNTIME=Provider=Deployment;Function=External", "CA_BUNDLE_PATH=" + registry.caFile,
	}
	// The first attempt can outrun the CRDs that it has just made.
	testenv.Eventually(t, func() error {
		cmd := exec.CommandContext(context.Background(), core, "core", "init")
		cmd.Env = append(cmd.Environ(), env...)
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("core init: %w: %s", err, out)
		}
		return nil
	})
	// Ten CRDs at once can time out a small API server.
	// A test edits one XR far faster than a person would. At the default burst, core would then compose it only once a minute.
	start := []string{core, "core", "start", "--max-concurrent-package-establishers=2", "--circuit-breaker-burst=2000"}
	testenv.StartProcess(t, testenv.Command{Name: "crossplane", Args: start, Env: env})
	testenv.StartProcess(t, testenv.Command{Name: "crossplane-rbac", Args: []string{core, "rbac", "start"}, Env: env})

	c.kube.In(t, Namespace).Apply(`{apiVersion: pkg.crossplane.io/v1beta1, kind: ImageConfig, metadata: {name: mirror},
		spec: {matchImages: [{prefix: ` + publicRegistry + `}], rewriteImage: {prefix: "` + registry.Address + `"}}}`)
	c.functionAddress = fmt.Sprint("127.0.0.1:", testenv.FreePort(t))
	testenv.StartProcess(t, testenv.Command{Name: "function", Args: []string{
		filepath.Join(c.tools, "function-go-templating"), "--address", c.functionAddress, "--tls-certs-dir", certs,
	}})
	return c
}
