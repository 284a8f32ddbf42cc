//go:build e2e

package e2e

import (
	"bytes"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

var codeBlock = regexp.MustCompile("(?s)```\\w+\n(.*?)```")

// guideBlock is the first code block under a heading of a page in docs.
func guideBlock(t *testing.T, page, heading string) string {
	t.Helper()
	_, section, _ := strings.Cut(testenv.ReadFile(t, testenv.Path(t, "docs", page)), "# "+heading+"\n")
	block := codeBlock.FindStringSubmatch(section)
	if block == nil {
		t.Fatalf("docs/%s has no code under the heading %q", page, heading)
	}
	return block[1]
}

// shell runs a guide's commands in a folder, against this control plane. Each kubectl command gets flags.
func (p *platform) shell(t *testing.T, dir, commands string, flags ...string) *exec.Cmd {
	t.Helper()
	const kubectl = `kubectl() { command "$KUBECTL" $FLAGS "$@"; }` + "\n"
	shell := exec.Command("sh", "-ec", kubectl+strings.ReplaceAll(commands, "--timeout 10m", "--timeout "+testenv.Patience.String()))
	shell.Dir = dir
	shell.Env = append(shell.Environ(), "KUBECTL="+testenv.KubectlPath(t), "FLAGS="+strings.Join(flags, " "),
		"KUBECONFIG="+p.kube.Kubeconfig, "KUBECACHEDIR="+t.TempDir())
	return shell
}

// whileClaimsGo runs commands that delete a claim of each team, and ends the race that deleteLateParts describes.
func whileClaimsGo(t *testing.T, cmd *exec.Cmd, claim string, teams ...*team) {
	t.Helper()
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	testenv.Check(t, cmd.Start())
	defer func() {
		if err := cmd.Wait(); err != nil {
			t.Fatalf("%v: %s", err, &output)
		}
	}()
	for _, team := range teams {
		team.deleteLateParts("XEventStream", claim)
	}
}
