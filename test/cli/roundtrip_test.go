package cli

import (
	"encoding/json"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/provider-pulsar/provider-pulsar/internal/cli/diff"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/test/policies"
)

var seed = flag.Uint64("seed", 1, "the seed of the random cluster and the random pull requests")

func TestRandomClusterIsTakenOverUnchanged(t *testing.T) {
	t.Parallel()
	ns, admin := stack.Kubernetes.NewNamespace(t), stack.Pulsar.Admin(t)
	tenant := ns.Name
	set, reads := populate(t, admin, tenant, dice{rand.New(rand.NewPCG(*seed, 0))})

	exported := run(t, "", "export", tenant).exits(0).neverPrints("warning", "__change_events", "Delete\n").stdout
	if again := run(t, "", "export", tenant).exits(0).stdout; again != exported {
		t.Errorf("a second export differs:\n%s\n%s", exported, again)
	}
	expectEveryPolicy(t, exported)

	var report diff.Report
	testenv.Check(t, json.Unmarshal([]byte(run(t, exported, "diff", "-o", "json", "-").exits(1).stdout), &report))
	var predicted []string
	for _, entry := range report.Resources {
		for _, change := range entry.Changes {
			if entry.Action != diff.Update || !strings.Contains(change.Note, "idle") {
				t.Errorf("diff would %s %s: %+v", entry.Action, entry.PulsarName, change)
			}
			domain, name, _ := strings.Cut(entry.PulsarName, "://")
			parts := strings.Split(name, "/")
			predicted = append(predicted, "POST /admin/v2/"+domain+"/"+parts[0]+"/"+escape(parts[1])+"/"+escape(parts[2])+"/inactiveTopicPolicies")
		}
	}
	if writes := admin.Writes(tenant); len(writes) > 0 || report.Summary.Create > 0 {
		t.Fatalf("export and diff wrote %v, and diff says: %s", writes, report.Summary)
	}

	for _, object := range ns.ApplyAll(exported) {
		object.WaitReady()
	}
	var made []string
	for _, write := range admin.Writes(tenant) {
		made = append(made, write.Method+" "+write.Path)
	}
	if !slices.Equal(slices.Sorted(slices.Values(made)), slices.Sorted(slices.Values(predicted))) {
		t.Errorf("the provider wrote\n%v\nand diff had shown\n%v", made, predicted)
	}
	if r := run(t, exported, "diff", "-").exits(0); r.stdout != "" {
		t.Errorf("diff is not empty:\n%s", r.stdout)
	}

	if adopted := run(t, "", "export", tenant).exits(0).stdout; adopted != exported || len(made) == 0 {
		t.Errorf("an export after adoption, which made %d writes, differs:\n%s", len(made), cmp.Diff(exported, adopted))
	}
	run(t, exported, "audit", "--manifests", "-", "--findings", "undeclared", tenant).exits(0)

	// Nothing was lost if the manifests build the same cluster again.
	other := stack.Kubernetes.NewNamespace(t)
	for _, object := range other.ApplyAll(strings.ReplaceAll(exported, tenant, other.Name)) {
		object.WaitReady()
	}
	for base, cases := range set {
		cases.Expect(admin, strings.ReplaceAll(base, tenant, other.Name))
	}
	for _, path := range reads {
		admin.Expect(strings.ReplaceAll(path, tenant, other.Name), admin.Get(path))
	}
}

func expectEveryPolicy(t *testing.T, exported string) {
	for kind, cases := range map[string]policies.Cases{"Namespace": policies.Namespace.Without("replicationClusters"), "Topic": policies.Topic} {
		documents := slices.DeleteFunc(strings.Split(exported, "---\n"), func(d string) bool { return !strings.Contains(d, "\nkind: "+kind+"\n") })
		for _, c := range cases.Supported() {
			if !strings.Contains(strings.Join(documents, ""), "\n    "+c.Field()+":") {
				t.Errorf("no exported %s has %s", kind, c.Field())
			}
		}
	}
}
