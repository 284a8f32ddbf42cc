package holds

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// It is serial, since the guide edits the default config.
func TestTheGuideUndoesADelete(t *testing.T) {
	s := newSerialScene(t)
	t.Cleanup(func() {
		s.Object(testenv.APIVersion, "ClusterProviderConfig", "default").Patch("spec: {deletionDelay: null}")
	})
	var file strings.Builder
	for _, r := range [][3]string{
		{"Topic", "orders", inShop + ", retentionTime: 7d, deletionGuard: None"},
		{"Grant", "checkout", "topicRef: {name: orders}, role: checkout, actions: [produce]"},
		{"Subscription", "billing", "topicRef: {name: orders}"},
	} {
		s.Managed(r[0], r[1], r[2]).WaitReady()
		manifest := strings.Replace(testenv.Manifest(r[0], r[1], r[2]), "metadata: {", "metadata: {namespace: $NS, ", 1)
		file.WriteString("---\n" + strings.ReplaceAll(manifest, "$NS", s.Name) + "\n")
	}
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "shop.yaml"), file.String())
	s.publish("orders", 5, 1)
	s.app.Drain(s.shop+"/orders", "billing", 5)
	writes := len(s.admin.Writes(s.Name))

	var printed strings.Builder
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(testenv.ReadFile(t, testenv.Path(t, "docs", "undo.md")), -1) {
		for command := range strings.Lines(block[1]) {
			// The shell only splits the line into words.
			words := exec.Command("sh", "-c", `printf '%s\n' `+command)
			args := strings.Split(strings.TrimSpace(strings.ReplaceAll(testenv.Output(t, words), "shop.yaml", filepath.Join(dir, "shop.yaml"))), "\n")
			if args[0] != "kubectl" {
				t.Fatalf("the guide runs %s", command)
			}
			printed.WriteString(stack.Kubernetes.Kubectl(t, args[1:]...))
		}
	}

	if n := strings.Count(printed.String(), "deletionDelay lasts until"); n != 3 {
		t.Errorf("%d resources said until when they wait, want 3:\n%s", n, &printed)
	}
	s.Object(testenv.APIVersion, "Topic", "orders").WaitReady().WaitEvent("Adopted")
	s.expectNoWrite(s.Name, writes)
	s.admin.Expect(s.path("orders", "permissions"), "{checkout: [produce]}")
	s.admin.Expect(s.path("orders", "subscriptions"), "[billing]")
	s.app.ExpectStored(s.shop+"/orders", 5)
}
