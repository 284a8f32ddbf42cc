package gitops_test

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-pulsar/provider-pulsar/internal/reason"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv/gitops"
)

// find returns what the first group of an expression matches in some files of the repository.
func find(t *testing.T, pattern, expression string) (found []string) {
	t.Helper()
	names, err := filepath.Glob(testenv.Path(t, pattern))
	testenv.Check(t, err)
	compiled := regexp.MustCompile(expression)
	for _, name := range names {
		for _, match := range compiled.FindAllStringSubmatch(testenv.ReadFile(t, name), -1) {
			found = append(found, match[1])
		}
	}
	if len(found) == 0 {
		t.Fatalf("nothing in %s matches %s", pattern, expression)
	}
	return found
}

func TestEveryReasonIsClassifiedAndMetOnARealObject(t *testing.T) {
	// WaitFor runs the checks on the object that it has waited for.
	awaited := strings.Join(find(t, "test/*/*_test.go", `WaitFor\("Ready=\w+"(.*)`), "")
	for _, why := range append(find(t, "apis/v1alpha1/*.go", `ConditionReason = "(\w+)"`), string(xpv2.ReasonDeleting)) {
		health, err := testenv.HealthChecks(t).Promised(why)
		if waits := reason.IsWaiting(xpv2.ConditionReason(why)); err != nil {
			t.Error(err)
		} else if waits != (health == gitops.Progressing) {
			t.Errorf("docs/gitops.md calls %s %s, but reason.IsWaiting is %t", why, health, waits)
		}
		if !strings.Contains(awaited, `"`+why+`"`) {
			t.Errorf("no test waits for the reason %s, so the health checks never meet it", why)
		}
	}
}

func TestTheCompositionsKnowWhichReasonsOnlyWait(t *testing.T) {
	want := `"Waiting"`
	for _, why := range reason.Waiting {
		want += ` "` + string(why) + `"`
	}
	if got := find(t, "configuration/pipeline/finish.gotmpl", `\$mild := list (.*) }}`)[0]; got != want {
		t.Errorf("finish.gotmpl lists %s, want %s", got, want)
	}
}

func TestNoKindIsHealthyBeforeItHasAStatus(t *testing.T) {
	for apiVersion, kinds := range map[string][]string{
		testenv.APIVersion:                       find(t, "apis/v1alpha1/*.go", `&(\w+?)List\{\}`),
		"platform.pulsar.crossplane.io/v1alpha1": find(t, "configuration/*.yaml", `kind: (\w+), plural`),
		"pkg.crossplane.io/v1":                   {"Configuration", "Function", "Provider"},
	} {
		for _, kind := range kinds {
			if kind == "ProviderConfigUsage" {
				continue // It is never in Git, and never has a status.
			}
			u := &unstructured.Unstructured{}
			u.SetAPIVersion(apiVersion)
			u.SetKind(kind)
			u.SetGeneration(1)
			if err := testenv.HealthChecks(t).Expect(u, gitops.Progressing); err != nil {
				t.Errorf("%s with no status: %v", kind, err)
			}
			u.Object["status"] = map[string]any{}
			if err := testenv.HealthChecks(t).Expect(u, gitops.Progressing); err != nil {
				t.Errorf("%s with no conditions: %v", kind, err)
			}
		}
	}
}

func TestTheEnginesStayOutOfTheBinaries(t *testing.T) {
	const lua, kstatus, cel = "github.com/yuin/gopher-lua", "github.com/fluxcd/cli-utils", "github.com/google/cel-go"
	for _, c := range []struct {
		pkg     string
		engines []string
		linked  bool
	}{
		{"./cmd/provider", []string{lua, kstatus, cel}, false},
		// The command line needs CEL for the rules of the CRDs.
		{"./cmd/pulsar-crossplane", []string{lua, kstatus}, false},
		{"./internal/testenv/gitops", []string{lua, kstatus, cel}, true},
	} {
		list := exec.Command("go", "list", "-deps", c.pkg)
		list.Dir = testenv.Path(t)
		packages := testenv.Output(t, list)
		for _, engine := range c.engines {
			if linked := strings.Contains(packages, engine); linked != c.linked {
				t.Errorf("%s depends on %s: %t, want %t", c.pkg, engine, linked, c.linked)
			}
		}
	}
}
