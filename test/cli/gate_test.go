package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// documentedSteps returns the scripts of the job at the top of docs/cli.md, by the name of their step.
func documentedSteps(t *testing.T) map[string]string {
	_, page, _ := strings.Cut(testenv.ReadFile(t, testenv.Path(t, "docs", "cli.md")), "```yaml\n")
	text, _, _ := strings.Cut(page, "```")
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Name, Run string } }
	}
	testenv.Check(t, yaml.Unmarshal([]byte(text), &workflow))
	scripts := map[string]string{}
	for _, step := range workflow.Jobs["plan"].Steps {
		scripts[step.Name] = step.Run
	}
	return scripts
}

// gate commits base, merges a branch with next as GitHub does for a pull request, and runs the documented job on
// a shallow clone. The result has the status and the log of the step Plan, and the comment as its output.
func gate(t *testing.T, env []string, base, next map[string]string) result {
	t.Helper()
	root := t.TempDir()
	origin, clone, temp := filepath.Join(root, "origin"), filepath.Join(root, "clone"), t.TempDir()
	env = append(slices.Clip(env), "PATH="+temp+":"+filepath.Dir(binary)+":"+os.Getenv("PATH"), "HOME="+root, "RUNNER_TEMP="+temp, "PULL_REQUEST=7")
	shell := func(dir, script string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "bash", "-e", "-c", script)
		cmd.Dir, cmd.Env = dir, env
		return cmd
	}
	testenv.Output(t, shell(root, "git config --global user.name Test; git config --global user.email test@example.com; git init -q -b main origin"))
	for _, files := range []map[string]string{base, next} {
		testenv.Output(t, shell(origin, "rm -rf pulsar; mkdir pulsar"))
		for name, content := range files {
			testenv.WriteFile(t, filepath.Join(origin, "pulsar", name), content)
		}
		testenv.Output(t, shell(origin, "git add -A; git commit -q --allow-empty -m Edit; git checkout -q -B edit"))
	}
	testenv.Output(t, shell(origin, `git checkout -q main; git merge -q --no-ff -m Merge edit; git clone -q --depth 2 "file://$PWD" ../clone`))
	// This gh prints the comment that it is asked to post.
	testenv.Check(t, os.WriteFile(filepath.Join(temp, "gh"), []byte("#!/bin/sh\ntest \"$1 $2 $3 $4\" = 'pr comment 7 --body-file' && cat \"$5\"\n"), 0o755))

	steps := documentedSteps(t)
	plan := shell(clone, steps["Plan"])
	log, err := plan.CombinedOutput()
	if !errors.As(err, new(*exec.ExitError)) {
		testenv.Check(t, err)
	}
	return result{t, testenv.Output(t, shell(clone, steps["Comment"])), string(log), plan.ProcessState.ExitCode()}
}

func TestTheDocumentedGateStopsEachHarmfulPullRequest(t *testing.T) {
	t.Parallel()
	ns, admin := stack.Kubernetes.NewNamespace(t), stack.Pulsar.Admin(t)
	tenant := ns.Name
	admin.CreateTenant(tenant)
	var mail []string
	for i := range 3 {
		on := fmt.Sprintf("topicRef: {name: mail%d}", i)
		mail = append(mail, manifest("Topic", fmt.Sprint("mail", i), "namespaceRef: {name: shop}"),
			manifest("Grant", fmt.Sprint("mailer", i), on+", role: mailer, actions: [consume]"), manifest("Subscription", fmt.Sprint("sender", i), on))
	}
	base := map[string]string{"mail.yaml": stream(tenant, mail...), "shop.yaml": stream(tenant,
		manifest("Namespace", "shop", "tenant: $T, retentionSize: 1Gi"),
		manifest("Topic", "ledger", "name: $T/shop/ledger, retentionTime: -1"),
		manifest("Topic", "orders", `namespace: $T/shop, maxProducers: 5, schemaInfo: {type: AVRO, schema: '{"type":"record","name":"Order","fields":[{"name":"id","type":"long"}]}'}`))}
	for _, o := range ns.ApplyAll(base["shop.yaml"] + "\n---\n" + base["mail.yaml"]) {
		o.WaitReady()
	}
	admin.Publish(tenant+"/shop/ledger", 3)
	admin.Publish(tenant+"/shop/mail1", 3)
	before := len(admin.Writes(tenant))

	env := []string{"PULSAR_URL=" + stack.Pulsar.URL}
	editing := func(file string, replacements ...string) result {
		next := maps.Clone(base)
		if next[file] = strings.NewReplacer(replacements...).Replace(base[file]); replacements == nil {
			delete(next, file)
		}
		return gate(t, env, base, next)
	}
	editing("shop.yaml", ", retentionTime: -1", "", ", retentionSize: 1Gi", "").exits(1, "Topic ledger: retentionTime and retentionSize: acknowledged messages are no longer kept").
		prints("#### Risks that are not accepted", "-1 and -1 -> inherited 0 and 0", "/shop/ledger would lose", "acceptLoss: {retentionTime: 0}")
	editing("mail.yaml").exits(1, "9 to delete", "Topic mail0: the topic is deleted from Pulsar").prints("- 3 Grants", "/shop/mail1\n", "held now: ")
	editing("shop.yaml", `"long"`, `"boolean"`).exits(2).prints("Topic orders: schemaInfo: schemaCompatibilityStrategy FULL does not let it follow version 0 (the latest): field id changes from long to boolean")
	editing("shop.yaml", "/shop/ledger", "/shop/journal").exits(2).prints("Topic ledger: spec.forProvider.name: name is immutable")
	editing("shop.yaml", "maxProducers: 5", "backlogQuotaLimitSize: 2Gi, backlogQuotaRetentionPolicy: producer_exception").exits(2).
		prints("Topic orders: backlogQuotaLimitSize: 2Gi must be below the retentionSize of 1Gi")
	editing("mail.yaml", "crossplane.io", "crosplane.io").exits(2, "9 with errors").prints("apiVersion: pulsar.m.crosplane.io/v1alpha1 is not the provider's")
	editing("shop.yaml", "maxProducers: 5", "maxProducers: 6").exits(0, "1 to update").prints("#### Changes", "maxProducers: 5 -> 6").neverPrints("Risks", "Errors")
	gate(t, env, nil, base).exits(0, "12 unchanged")
	gate(t, env, base, nil).exits(1, "12 to delete")
	expectNoWrite(t, admin, tenant, before)
}
