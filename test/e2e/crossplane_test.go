//go:build e2e

package e2e

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const (
	coreModule     = "github.com/crossplane/crossplane/v2"
	functionModule = "github.com/crossplane-contrib/function-go-templating"

	packageAPI    = "pkg.crossplane.io/v1"
	coreNamespace = "crossplane-system"
)

// goTools runs the go command in the module that pins core and the function.
func goTools(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir = testenv.Path(t, "test", "e2e", "tools")
	cmd.Env = append(cmd.Environ(), "GOTOOLCHAIN=auto", "CGO_ENABLED=0")
	return strings.TrimSpace(testenv.Output(t, cmd))
}

func moduleVersion(t *testing.T, module string) string {
	t.Helper()
	return goTools(t, "list", "-m", "-f", "{{.Version}}", module)
}

// buildTools returns a folder with core and its CRDs, and the function and its package.
func buildTools(t *testing.T) string {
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

// startCrossplane does what the Helm chart does, but activates no kind and serves no webhook.
func (p *platform) startCrossplane(t *testing.T) {
	t.Helper()
	p.kube.Kubectl(t, "create", "namespace", coreNamespace)
	p.kube.Kubectl(t, "create", "serviceaccount", "crossplane", "--namespace", coreNamespace)

	// One certificate serves both ends of the calls from core to the function.
	ca, certs := testenv.NewCA(t), t.TempDir()
	cert, key := ca.Issue(t, "crossplane")
	for name, content := range map[string]string{"ca.crt": ca.PEM, "tls.crt": cert, "tls.key": key} {
		testenv.WriteFile(t, filepath.Join(certs, name), content)
	}

	core := filepath.Join(p.tools, "crossplane")
	env := []string{
		"KUBECONFIG=" + p.kube.ProviderKubeconfig, "ENABLE_WEBHOOKS=false", "METRICS_PORT=0", "HEALTH_PROBE_PORT=0",
		"CRDS_PATH=" + filepath.Join(p.tools, "crds"), "XPKG_CACHE_DIR=" + t.TempDir(),
		"TLS_CA_SECRET_NAME=crossplane-root-ca", "TLS_CLIENT_SECRET_NAME=crossplane-tls-client", "TLS_CLIENT_CERTS_DIR=" + certs,
		"PACKAGE_RUNTIME=Provider=Deployment;Function=External",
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
	testenv.StartProcess(t, testenv.Command{Name: "crossplane", Args: []string{core, "core", "start", "--max-concurrent-package-establishers=2"}, Env: env})
	testenv.StartProcess(t, testenv.Command{Name: "crossplane-rbac", Args: []string{core, "rbac", "start"}, Env: env})

	p.functionAddress = fmt.Sprint("127.0.0.1:", testenv.FreePort(t))
	testenv.StartProcess(t, testenv.Command{Name: "function", Args: []string{
		filepath.Join(p.tools, "function-go-templating"), "--address", p.functionAddress, "--tls-certs-dir", certs,
	}})
}

// revision waits until a package's current revision is that of a version, and returns it.
func (p *platform) revision(t *testing.T, kind, name, version string) *testenv.Object {
	t.Helper()
	system := p.kube.In(t, coreNamespace)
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

func waitExists(t *testing.T, o *testenv.Object) *testenv.Object {
	t.Helper()
	testenv.Eventually(t, func() error {
		if !o.Exists() {
			return fmt.Errorf("%s does not exist", o)
		}
		return nil
	})
	return o
}
