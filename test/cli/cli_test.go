// Package cli tests the pulsar-crossplane binary against a real broker and API server.
package cli

import (
	"errors"
	"os/exec"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/test/policies"
)

var (
	stack  *testenv.Stack
	binary string
)

func TestMain(m *testing.M) {
	testenv.Main(m, func(t testenv.T) {
		binary = testenv.Build(t, "./cmd/pulsar-crossplane")
		pulsar := testenv.StartPulsar(t, policies.Options(t))
		policies.Furnish(t, pulsar)
		stack = testenv.StartStack(t, pulsar, "--poll=10s")
	})
}

type result struct {
	t              *testing.T
	stdout, stderr string
	status         int
}

// run runs the binary, with the shared broker's URL and nothing else in its environment.
func run(t *testing.T, stdin string, args ...string) result {
	t.Helper()
	return runWith(t, []string{"PULSAR_URL=" + stack.Pulsar.URL}, stdin, args...)
}

func runWith(t *testing.T, env []string, stdin string, args ...string) result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = append([]string{}, env...), strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		testenv.Check(t, err)
	}
	return result{t, stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// exits checks the status, and that standard error has each of messages.
func (r result) exits(status int, messages ...string) result {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("exit status %d, want %d\n%s%s", r.status, status, r.stderr, r.stdout)
	}
	for _, message := range messages {
		if !strings.Contains(r.stderr, message) {
			r.t.Errorf("standard error lacks %q:\n%s", message, r.stderr)
		}
	}
	return r
}

func (r result) prints(texts ...string) result {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.stdout, text) {
			r.t.Errorf("the output lacks %q:\n%s", text, r.stdout)
		}
	}
	return r
}

func (r result) neverPrints(texts ...string) result {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(r.stdout+r.stderr, text) {
			r.t.Errorf("the output has %q:\n%s%s", text, r.stdout, r.stderr)
		}
	}
	return r
}

// newTenant makes a tenant with a namespace "shop".
func newTenant(t *testing.T) (string, testenv.Admin) {
	tenant, admin := testenv.UniqueName(), stack.Pulsar.Admin(t)
	admin.CreateNamespace(tenant + "/shop")
	return tenant, admin
}

// stream joins manifests, in which $T stands for the tenant.
func stream(tenant string, manifests ...string) string {
	return "# Manifests.\n" + strings.ReplaceAll(strings.Join(manifests, "\n---\n"), "$T", tenant)
}
