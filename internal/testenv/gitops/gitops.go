// Package gitops runs the health checks in cluster/ on the engines that Argo CD and Flux run them on.
package gitops

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

// Health is a verdict in Argo CD's words.
type Health string

// The verdicts that the checks give.
const (
	Healthy     Health = "Healthy"
	Progressing Health = "Progressing"
	Degraded    Health = "Degraded"
	Suspended   Health = "Suspended"
)

var inFlux = map[Health]status.Status{Healthy: status.CurrentStatus, Progressing: status.InProgressStatus, Degraded: status.FailedStatus}

// Checks are the health checks of both tools, and the guide's table of what they should say.
type Checks struct {
	argo  argoCD
	flux  flux
	guide guide
}

// Load reads the checks from the root of the repository.
func Load(root fs.FS) (*Checks, error) {
	argo, argoErr := loadArgoCD(root)
	flux, fluxErr := loadFlux(root)
	guide, guideErr := loadGuide(root)
	return &Checks{argo, flux, guide}, errors.Join(argoErr, fluxErr, guideErr)
}

// Expect fails unless both tools give the object this verdict. Flux knows no Suspended, so for a paused object want is
// what lies beneath the pause.
func (c *Checks) Expect(u *unstructured.Unstructured, want Health) error {
	wantArgo, wantFlux := want, inFlux[want]
	if u.GetDeletionTimestamp() == nil {
		if condition(u, "Synced").Reason == "ReconcilePaused" {
			wantArgo = Suspended
		}
		// No expression can ask whether status exists. Flux goes on waiting for an object that is Unknown.
		if _, has := u.Object["status"]; !has && want == Progressing {
			wantFlux = status.UnknownStatus
		}
	}
	var faults []error
	if got, message := c.argo.health(u); got != wantArgo {
		faults = append(faults, fmt.Errorf("in Argo CD it is %s (%s), want %s", got, message, wantArgo))
	}
	if got, message := c.flux.health(u); got != wantFlux {
		faults = append(faults, fmt.Errorf("in Flux it is %s (%s), want %s", got, message, wantFlux))
	}
	return errors.Join(faults...)
}

// Message is the text that Argo CD shows beside its verdict.
func (c *Checks) Message(u *unstructured.Unstructured) string {
	_, message := c.argo.health(u)
	return message
}

func decode[T any](root fs.FS, name string) (value T, _ error) {
	content, err := fs.ReadFile(root, name)
	if err == nil {
		err = yaml.Unmarshal(content, &value)
	}
	if err != nil {
		return value, fmt.Errorf("%s: %w", name, err)
	}
	return value, nil
}
