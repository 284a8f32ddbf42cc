package compat_test

import (
	"debug/buildinfo"
	"os/exec"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func TestCommandsPrintTheVersionThatGoRecorded(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"./cmd/provider", "./cmd/pulsar-crossplane"} {
		binary := testenv.Build(t, command)
		build, err := buildinfo.ReadFile(binary)
		testenv.Check(t, err)
		// Go records no version for source that is not in git.
		want := strings.Replace(build.Main.Version, "(devel)", "dev", 1)
		if got := strings.TrimSpace(testenv.Output(t, exec.Command(binary, "--version"))); got != want {
			t.Errorf("%s --version printed %q, want %q", command, got, want)
		}
	}
}
