package managed

import (
	"context"
	"time"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
)

// checkpoint stores what a kind has put into the status, ahead of a write to Pulsar that must not happen without it.
// The conditions stay as they were read until the reconcile ends.
func (p *pass) checkpoint(ctx context.Context) error {
	stored, sent := p.mg.DeepCopyObject().(v1alpha1.Resource), time.Now()
	p.before.ManagedStatus().DeepCopyInto(stored.ManagedStatus())
	if err := p.kube.Status().Update(ctx, stored); err != nil {
		return err
	}
	stored.SetPin(p.before.GetPin())
	p.mg.SetResourceVersion(stored.GetResourceVersion())
	p.before, p.specConfirmed = stored, sent
	return nil
}
