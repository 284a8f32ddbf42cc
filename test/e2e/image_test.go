//go:build e2e

package e2e

import (
	"archive/tar"
	"crypto/x509"
	"debug/elf"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	return testenv.Output(t, cmd)
}

// unpackProgram takes the entry point out of an image, after checking that it could run with nothing else there.
func unpackProgram(t *testing.T, image v1.Image, dir string) (path string) {
	t.Helper()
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
