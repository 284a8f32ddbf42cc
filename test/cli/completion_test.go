package cli

import (
	"path/filepath"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func TestAShellCompletesCommandsFlagsValuesAndFiles(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "orders.yaml"), "")
	for line, want := range map[string]string{
		"au":                               "audit\n",
		"export --allow":                   "--allow-delete\n",
		"audit --output j":                 "json\n",
		"diff " + dir + "/o":               dir + "/orders.yaml\n",
		"audit --manifests " + dir + "/or": dir + "/orders.yaml\n",
	} {
		runWith(t, []string{"COMP_LINE=pulsar-crossplane " + line}, "").exits(0).prints(want)
	}
	for _, shell := range []string{"bash", "zsh", "fish"} {
		run(t, "", "completion", shell).exits(0).prints("complete ")
	}
}
