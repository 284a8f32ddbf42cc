package testenv

import (
	"fmt"
	"os"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv/gitops"
)

var healthChecks = sync.OnceValues(func() (*gitops.Checks, error) {
	root, err := moduleRoot()
	if err != nil {
		return nil, err
	}
	return gitops.Load(os.DirFS(root))
})

// HealthChecks are the checks that ship for Argo CD and Flux.
func HealthChecks(t T) *gitops.Checks {
	t.Helper()
	checks, err := healthChecks()
	Check(t, err)
	return checks
}

// WaitHealth waits until Argo CD and Flux both give the object a verdict, and Argo CD's message has each of texts.
func (o *Object) WaitHealth(want gitops.Health, texts ...string) *Object {
	o.in.t.Helper()
	checks := HealthChecks(o.in.t)
	Eventually(o.in.t, func() error {
		u, err := o.read()
		if err != nil {
			return err
		}
		if err := checks.Expect(u, want); err != nil {
			return fmt.Errorf("%s: %w\nIt has%s", o, err, describe(conditions(u)))
		}
		if message := checks.Message(u); !says("", message, texts) {
			return fmt.Errorf("%s: Argo CD says %q, want %q", o, message, texts)
		}
		return nil
	})
	return o
}

// checkHealth puts each state that any test waits for before the health checks, so that they need no states of their own.
func (o *Object) checkHealth(u *unstructured.Unstructured, awaited metav1.Condition) {
	o.in.t.Helper()
	if awaited.Type != "Ready" {
		return
	}
	if err := HealthChecks(o.in.t).ExpectPromised(u); err != nil {
		o.in.t.Errorf("%s: %v\nIt has%s", o, err, describe(conditions(u)))
	}
}
