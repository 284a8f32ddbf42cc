//go:build e2e

package e2e

import (
	"archive/tar"
	"crypto/x509"
	"debug/elf"
	"errors"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// startRegistry returns the REGISTRY to publish to.
func startRegistry(t *testing.T) string {
	t.Helper()
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String() + "/platform"
}

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	return testenv.Output(t, cmd)
}

// publish builds both packages from a checkout, for this machine alone, and pushes them.
func (p *platform) publish(t *testing.T, checkout, version string) {
	t.Helper()
	run(t, checkout, "make", "publish", "REGISTRY="+p.registry, "VERSION="+version, "ARCHS="+runtime.GOARCH, "XPKG_DIR="+t.TempDir())
}

// mirrorFunction stands in for the function's public registry, so that core resolves the dependency as written.
func (p *platform) mirrorFunction(t *testing.T) (version string) {
	t.Helper()
	version, file := moduleVersion(t, functionModule), filepath.Join(t.TempDir(), "function.xpkg")
	run(t, testenv.Path(t), "go", "run", "./tools/xpkg", "build", filepath.Join(p.tools, "package"), file)
	run(t, testenv.Path(t), "go", "run", "./tools/xpkg", "push", p.registry+"/crossplane-contrib/function-go-templating:"+version, file)
	p.kube.In(t, coreNamespace).Apply(`{apiVersion: pkg.crossplane.io/v1beta1, kind: ImageConfig, metadata: {name: mirror},
		spec: {matchImages: [{prefix: xpkg.crossplane.io}], rewriteImage: {prefix: "` + p.registry + `"}}}`)
	return version
}

// pullProgram takes the entry point out of an image, after checking that it could run with nothing else there.
func pullProgram(t *testing.T, reference, dir string) (path string) {
	t.Helper()
	ref, err := name.ParseReference(reference)
	testenv.Check(t, err)
	image, err := remote.Image(ref)
	testenv.Check(t, err)
	config, err := image.ConfigFile()
	testenv.Check(t, err)
	user, _, _ := strings.Cut(config.Config.User, ":")
	if uid, _ := strconv.Atoi(user); uid == 0 {
		t.Errorf("the image runs as %q, want a numeric user that is not root", config.Config.User)
	}

	for archive := tar.NewReader(mutate.Extract(image)); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		testenv.Check(t, err)
		content, err := io.ReadAll(archive)
		testenv.Check(t, err)
		testenv.Check(t, os.WriteFile(filepath.Join(dir, filepath.Base(header.Name)), content, header.FileInfo().Mode()))
	}
	if !x509.NewCertPool().AppendCertsFromPEM([]byte(testenv.ReadFile(t, filepath.Join(dir, "ca-certificates.crt")))) {
		t.Error("the image has no CA roots")
	}

	path = filepath.Join(dir, config.Config.Entrypoint[0])
	program, err := elf.Open(path)
	testenv.Check(t, err)
	defer program.Close()
	if program.Section(".interp") != nil {
		t.Error("the program is not static")
	}
	return path
}
