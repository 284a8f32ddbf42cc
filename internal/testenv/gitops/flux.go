package gitops

import (
	"fmt"
	"io/fs"

	"github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// flux has the expressions of each kind, in the order in which they are tried.
type flux map[schema.GroupKind][]expression

type expression struct {
	cel.Program

	verdict status.Status
}

type kustomization struct {
	Spec struct {
		HealthCheckExprs []struct{ APIVersion, Kind, InProgress, Failed, Current string }
	}
}

func loadFlux(root fs.FS) (flux, error) {
	patch, err := decode[kustomization](root, "cluster/flux/health.yaml")
	if err != nil {
		return nil, err
	}
	// Flux also offers extensions for strings, sets and encoders, which no check uses.
	env, err := cel.NewEnv(cel.HomogeneousAggregateLiterals(), cel.CrossTypeNumericComparisons(true), cel.OptionalTypes())
	if err != nil {
		return nil, err
	}
	checks := flux{}
	for _, check := range patch.Spec.HealthCheckExprs {
		kind := schema.FromAPIVersionAndKind(check.APIVersion, check.Kind).GroupKind()
		if checks[kind] != nil {
			return nil, fmt.Errorf("%s has two checks, which Flux refuses", kind)
		}
		verdicts := []status.Status{status.InProgressStatus, status.FailedStatus, status.CurrentStatus}
		for i, text := range []string{check.InProgress, check.Failed, check.Current} {
			parsed, issues := env.Parse(text)
			if issues.Err() != nil {
				return nil, fmt.Errorf("%s: %w", kind, issues.Err())
			}
			program, err := env.Program(parsed, cel.EvalOptions(cel.OptOptimize))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", kind, err)
			}
			checks[kind] = append(checks[kind], expression{program, verdicts[i]})
		}
	}
	return checks, nil
}

// health takes the steps of kustomize-controller, which has them in github.com/fluxcd/pkg/runtime/cel.
func (f flux) health(u *unstructured.Unstructured) (_ status.Status, message string) {
	expressions, found := f[u.GroupVersionKind().GroupKind()]
	if !found {
		return WithoutChecks(u), "there is no check for " + u.GetKind()
	}
	if observed, has, _ := unstructured.NestedInt64(u.Object, "status", "observedGeneration"); has && observed != u.GetGeneration() {
		return status.InProgressStatus, "status.observedGeneration is behind"
	}
	for _, e := range expressions {
		result, _, err := e.Eval(u.Object)
		switch {
		case err != nil:
			return status.UnknownStatus, err.Error()
		case result == types.True:
			return e.verdict, "its expression is true"
		case result != types.False:
			return status.UnknownStatus, fmt.Sprint("an expression gives ", result)
		}
	}
	return status.InProgressStatus, "no expression is true"
}

// WithoutChecks is the verdict of kstatus, which Flux goes by where it has no expressions.
func WithoutChecks(u *unstructured.Unstructured) status.Status {
	result, err := status.Compute(u)
	if err != nil {
		return status.UnknownStatus
	}
	return result.Status
}
