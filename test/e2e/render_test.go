//go:build e2e

package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv/crossplane"
)

func TestDiffPlansAnEditOfARenderedEventStream(t *testing.T) {
	renderer, binary := crossplane.StartRenderer(t), testenv.Build(t, "./cmd/pulsar-crossplane")
	broker := testenv.StartPulsar(t, testenv.PulsarOptions{})
	admin := broker.Admin(t)
	admin.CreateNamespace("acme/shop")
	const orders = "persistent/acme/shop/orders"
	admin.Put(orders+"/partitions", "2")
	admin.Put(orders+"/subscription/billing", "")
	admin.Post(orders+"/retention", `{"retentionTimeInMinutes":4320,"retentionSizeInMB":-1}`)
	admin.Post(orders+"/permissions/checkout", `["produce"]`)
	admin.Post("namespaces/acme/shop/retention", `{"retentionTimeInMinutes":1440,"retentionSizeInMB":-1}`)
	admin.WaitFor(orders+"/retention", "{retentionTimeInMinutes: 4320}")
	admin.Publish("acme/shop/orders", 4)

	render := func(kind string, edits ...string) string {
		example := testenv.ReadFile(t, testenv.Path(t, "configuration", "examples", strings.ToLower(kind)+".yaml"))
		edited := strings.NewReplacer(append(edits, "metadata:", "metadata:\n  namespace: shop")...).Replace(example)
		return testenv.WriteFile(t, filepath.Join(t.TempDir(), kind+".yaml"), renderer.Render(t, kind, edited))
	}
	space, before, after := render("TeamSpace"), render("EventStream"), render("EventStream", "retention: 3d", "retention: 0", "[checkout]", "[till]")

	piped := exec.Command(binary, "diff", "--url", broker.URL, "--fail-on", "risk", space, "-")
	piped.Stdin = strings.NewReader(testenv.ReadFile(t, before))
	if out := testenv.Output(t, piped); !strings.Contains(out, "+ Grant persistent://acme/shop/orders/billing") || strings.Contains(out, "checkout") {
		t.Errorf("without a base, the plan is:\n%s", out)
	}

	cmd := exec.Command(binary, "diff", "--url", broker.URL, "--fail-on", "risk", "--base", space, "--base", before, space, after)
	out, err := cmd.CombinedOutput()
	t.Logf("%s", out)
	if cmd.ProcessState.ExitCode() != 1 || strings.Contains(string(out), "not compared") {
		t.Errorf("diff gave %v, want the status 1 and every part compared", err)
	}
	for _, want := range []string{
		"3d and -1 -> 0 and 0", "persistent://acme/shop/orders would lose", "acceptLoss: {retentionTime: 0}", "1 to delete",
		"- Grant persistent://acme/shop/orders/checkout", "+ Grant persistent://acme/shop/orders/till", "+ Topic persistent://acme/shop/orders-billing-DLQ",
	} {
		if !strings.Contains(string(out), want) {
			t.Errorf("the plan lacks %q", want)
		}
	}
}
