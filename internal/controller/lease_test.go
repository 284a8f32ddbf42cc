package controller

import (
	"errors"
	"testing"
	"time"

	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

func TestALeaseIsHeldOnlyShortlyAfterItsOwnRenewal(t *testing.T) {
	lease := &Lease{Interface: &resourcelock.LeaseLock{LockConfig: resourcelock.ResourceLockConfig{Identity: "me"}}}
	mine, now := resourcelock.LeaderElectionRecord{HolderIdentity: "me"}, time.Now()
	for _, step := range []struct {
		what   string
		sent   time.Time
		record resourcelock.LeaderElectionRecord
		err    error
		held   bool
	}{
		{"a failed try", now, mine, errors.New("conflict"), false},
		{"a renewal whose reply came after a freeze", now.Add(-leaseDuration), mine, nil, false},
		{"a renewal", now, mine, nil, true},
		{"a release", now, resourcelock.LeaderElectionRecord{}, nil, false},
	} {
		if _ = lease.note(step.sent, step.record, step.err); lease.Held() != step.held {
			t.Errorf("after %s, it is held: %t", step.what, lease.Held())
		}
	}
}
