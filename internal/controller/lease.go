package controller

import (
	"context"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"k8s.io/client-go/tools/record"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/leaderelection"
	"sigs.k8s.io/controller-runtime/pkg/recorder"

	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// The timing of leader election is slower than the default, which a busy API server can miss.
const (
	leaseDuration = 60 * time.Second
	renewDeadline = 50 * time.Second
)

// A Lease is a leader election lock that knows whether it is still held. A leader that was frozen
// past its lease learns that from client-go only after renewDeadline, and would work on until then.
type Lease struct {
	resourcelock.Interface

	renewed atomic.Pointer[time.Time]
}

// Elect sets a manager's options up for leader election. The default namespace is the pod's.
func Elect(kube *rest.Config, namespace string, o *ctrl.Options) (*Lease, error) {
	const name = "crossplane-leader-election-provider-pulsar"
	lock, err := leaderelection.NewResourceLock(rest.CopyConfig(kube), noEvents{}, leaderelection.Options{
		LeaderElection: true, LeaderElectionID: name, LeaderElectionNamespace: namespace, RenewDeadline: renewDeadline,
	})
	lease := &Lease{Interface: lock}
	o.LeaderElection, o.LeaderElectionID, o.LeaderElectionResourceLockInterface, o.LeaderElectionReleaseOnCancel = true, name, lease, true
	o.LeaseDuration, o.RenewDeadline = new(leaseDuration), new(renewDeadline)
	return lease, err
}

// noEvents stands in for the manager, which does not exist yet. The lease's changes of hands are in the log.
type noEvents struct{ recorder.Provider }

func (noEvents) GetEventRecorderFor(string) record.EventRecorder { return nil }

// Held reports whether no other replica can have taken the lease yet.
func (l *Lease) Held() bool {
	renewed := l.renewed.Load()
	return renewed != nil && converge.Since(*renewed) < renewDeadline
}

// Create implements resourcelock.Interface.
func (l *Lease) Create(ctx context.Context, r resourcelock.LeaderElectionRecord) error {
	return l.note(time.Now(), r, l.Interface.Create(ctx, r))
}

// Update implements resourcelock.Interface.
func (l *Lease) Update(ctx context.Context, r resourcelock.LeaderElectionRecord) error {
	return l.note(time.Now(), r, l.Interface.Update(ctx, r))
}

func (l *Lease) note(sent time.Time, r resourcelock.LeaderElectionRecord, err error) error {
	switch {
	case r.HolderIdentity != l.Identity():
		l.renewed.Store(nil)
	case err == nil:
		l.renewed.Store(&sent)
	}
	return err
}
