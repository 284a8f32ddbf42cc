package monitoring

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"sigs.k8s.io/yaml"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// findPromtool takes it from PATH, or else from the distribution's package, since conda-forge's Prometheus lacks it.
// The package is only unpacked, which needs no root and starts no service.
func findPromtool(t testenv.T) string {
	t.Helper()
	if path, err := exec.LookPath("promtool"); err == nil {
		return path
	}
	if _, err := exec.LookPath("apt-get"); err != nil {
		t.Fatalf("Put promtool on PATH. It comes with Prometheus.")
	}
	return filepath.Join(testenv.Cached(t, "promtool", func(dir string) {
		state := testenv.TempDir(t)
		testenv.Check(t, os.Mkdir(filepath.Join(state, "partial"), 0o755))
		apt := func(command string, args ...string) string {
			cmd := exec.Command(command, append([]string{"-o", "Dir::State::Lists=" + state, "-o", "Dir::Cache=" + state}, args...)...)
			cmd.Dir = state
			return testenv.Output(t, cmd)
		}
		apt("apt-get", "update")
		name := "promtool"
		if apt("apt-cache", "pkgnames", name) == "" {
			name = "prometheus" // Before Debian 13.
		}
		apt("apt-get", "download", name)
		archives, _ := filepath.Glob(filepath.Join(state, "*.deb"))
		if len(archives) != 1 {
			t.Fatalf("apt-get download %s gave %v. Put promtool on PATH.", name, archives)
		}
		testenv.Output(t, exec.Command("dpkg-deb", "--extract", archives[0], dir))
	}), "usr", "bin", "promtool")
}

// Promtool runs it in a folder where rules.yaml has the shipped rules, and input.yaml has input.
func Promtool(t testenv.T, input []byte, args ...string) error {
	t.Helper()
	dir := testenv.TempDir(t)
	rules, err := yaml.JSONToYAML(read[struct{ Spec json.RawMessage }](t, "alerts.yaml").Spec)
	testenv.Check(t, err)
	testenv.WriteFile(t, filepath.Join(dir, "rules.yaml"), string(rules))
	testenv.WriteFile(t, filepath.Join(dir, "input.yaml"), string(input))
	cmd := exec.Command(findPromtool(t), args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("promtool %v: %w\n%s", args, err, out)
	}
	return nil
}
