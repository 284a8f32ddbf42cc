package crossplane

import (
	"crypto/rand"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const (
	publicRegistry = "xpkg.crossplane.io"

	// release is the commit of the last release.
	release = "ea6300e"
)

// A Registry is an OCI registry on loopback. It starts with a mirror of function-go-templating.
type Registry struct {
	// Address is the REGISTRY to publish to.
	Address string
	// Login is what a private registry demands.
	Login authn.Basic

	server *httptest.Server
	caFile string
	// env lets a command push.
	env []string
}

// StartRegistry starts a Registry that is open to all.
func StartRegistry(t testenv.T) *Registry {
	t.Helper()
	return (&Registry{server: httptest.NewServer(images())}).fill(t)
}

// StartPrivateRegistry starts a Registry with TLS and a password. Only on Linux can a command be told to trust it.
func StartPrivateRegistry(t testenv.T) *Registry {
	t.Helper()
	r, store := &Registry{Login: authn.Basic{Username: "publisher", Password: rand.Text()}}, images()
	r.server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if user, password, _ := request.BasicAuth(); user != r.Login.Username || password != r.Login.Password {
			w.Header().Set("WWW-Authenticate", `Basic realm="packages"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		store.ServeHTTP(w, request)
	}))
	// On loopback a client tries plain HTTP too.
	r.server.Config.ErrorLog = log.New(io.Discard, "", 0)
	r.server.StartTLS()

	roots, docker := testenv.TempDir(t), testenv.TempDir(t)
	r.caFile = testenv.WriteFile(t, filepath.Join(roots, "ca.crt"), string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: r.server.Certificate().Raw})))
	testenv.WriteFile(t, filepath.Join(docker, "config.json"),
		fmt.Sprintf(`{"auths": {%q: {"username": %q, "password": %q}}}`, r.server.Listener.Addr(), r.Login.Username, r.Login.Password))
	r.env = []string{"SSL_CERT_DIR=" + roots, "DOCKER_CONFIG=" + docker}
	return r.fill(t)
}

func images() http.Handler { return registry.New(registry.Logger(log.New(io.Discard, "", 0))) }

// publicFunction is the path and the tag of function-go-templating in its registry.
func publicFunction(t testenv.T) string {
	t.Helper()
	return "/crossplane-contrib/function-go-templating:" + moduleVersion(t, functionModule)
}

func (r *Registry) fill(t testenv.T) *Registry {
	t.Helper()
	t.Cleanup(r.server.Close)
	r.Address = r.server.Listener.Addr().String() + "/pulsar"
	file := filepath.Join(testenv.TempDir(t), "function.xpkg")
	run(t, testenv.Path(t), "go", "run", "./tools/xpkg", "build", filepath.Join(buildTools(t), "package"), file)
	r.push(t, testenv.Path(t), "go", "run", "./tools/xpkg", "push", r.Address+publicFunction(t), file)
	return r
}

func run(t testenv.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	return testenv.Output(t, cmd)
}

// push runs a command that is logged in.
func (r *Registry) push(t testenv.T, dir, program string, args ...string) {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), r.env...)
	testenv.Output(t, cmd)
}

// Publish runs make publish in a checkout, for this machine's architecture unless args for make say otherwise.
func (r *Registry) Publish(t testenv.T, checkout, version string, args ...string) {
	t.Helper()
	r.push(t, checkout, "make", append([]string{
		"publish", "REGISTRY=" + r.Address, "FUNCTION_REGISTRY=" + r.Address, "VERSION=" + version, "ARCHS=" + runtime.GOARCH, "XPKG_DIR=" + testenv.TempDir(t),
	}, args...)...)
}

// PublishRelease publishes the last release with its own Makefile, and returns a folder with its sources.
func (r *Registry) PublishRelease(t testenv.T, version string) (checkout string) {
	t.Helper()
	checkout, output := testenv.TempDir(t), testenv.TempDir(t)
	sources := filepath.Join(output, "sources.tar")
	if out, err := exec.Command("git", "-C", testenv.Path(t), "archive", "--output", sources, release).CombinedOutput(); err != nil {
		t.Fatalf("The upgrade starts from commit %s. In a shallow clone, run git fetch --unshallow. git archive: %v: %s", release, err, out)
	}
	run(t, checkout, "tar", "-xf", sources)

	// The Configuration has the registry's address in it, so only the provider can be kept.
	provider := "provider-pulsar-" + runtime.GOARCH + ".xpkg"
	kept := testenv.Cached(t, fmt.Sprintf("release-%s-%s-%s", release, version, runtime.GOARCH), func(dir string) {
		run(t, checkout, "make", filepath.Join(dir, provider), "VERSION="+version, "ARCHS="+runtime.GOARCH, "XPKG_DIR="+dir)
	})
	testenv.Check(t, os.Symlink(filepath.Join(kept, provider), filepath.Join(output, provider)))
	r.Publish(t, checkout, version, "XPKG_DIR="+output, "--old-file="+filepath.Join(output, provider))
	return checkout
}

// Pull fetches an image for an architecture.
func (r *Registry) Pull(t testenv.T, reference, arch string) v1.Image {
	t.Helper()
	ref, err := name.ParseReference(reference)
	testenv.Check(t, err)
	image, err := remote.Image(ref, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: arch}),
		remote.WithTransport(r.server.Client().Transport), remote.WithAuth(&r.Login))
	testenv.Check(t, err)
	return image
}
