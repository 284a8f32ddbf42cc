package converge

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// A Session is one pass over one resource. It reads each path once, and keeps what it reads back,
// so comparing again after the changes costs no call. It is not for concurrent use.
type Session struct {
	*pulsar.Client
	// ClusterName is the local cluster's name, if the config gives it.
	ClusterName string
	// BrokerVersion is empty if it is not known.
	BrokerVersion string
	// Snapshot, if set, is that of the resource's Pulsar namespace.
	Snapshot *Snapshot
	// Locks, if set, are those of the cluster.
	Locks *Locks

	polling bool
	seen    map[string][]byte
	// schemaTie is the tie of the schema that this session uploaded.
	schemaTie string
}

// Poll lets the session answer from the snapshot, which may be one poll old.
func (s *Session) Poll() { s.polling = s.Snapshot != nil }

// Polling reports whether the session answers from the snapshot.
func (s *Session) Polling() bool { return s.polling }

// Distrust makes the session forget what it has read, and read directly from now on.
func (s *Session) Distrust() { s.polling, s.seen = false, nil }

// Read implements pulsar.Reader.
func (s *Session) Read(ctx context.Context, path string) ([]byte, error) {
	if body, ok := s.seen[path]; ok {
		return body, nil
	}
	if s.polling && path == s.Snapshot.namespace.Path() {
		return s.Snapshot.shared(ctx, path)
	}
	return s.Refresh(ctx, path)
}

// Refresh reads a path from the broker, whatever was read before.
func (s *Session) Refresh(ctx context.Context, path string) ([]byte, error) {
	if s.Snapshot != nil && !s.polling {
		s.Snapshot.forget(path)
	}
	body, err := s.Client.Read(ctx, path)
	if err != nil {
		delete(s.seen, path)
		return nil, err
	}
	s.assume(path, body)
	return body, nil
}

func (s *Session) assume(path string, body []byte) {
	if s.seen == nil {
		s.seen = map[string][]byte{}
	}
	s.seen[path] = body
}

// atLeast reports whether the broker is known to have a version.
func (s *Session) atLeast(wanted string) bool {
	v, err := version.ParseGeneric(s.BrokerVersion)
	return err == nil && v.AtLeast(version.MustParseGeneric(wanted))
}

// LosesWrites reports whether the broker may undo a topic policy that was read back, when it takes the next.
func (s *Session) LosesWrites() bool { return !s.atLeast("4.0") }

// confirmWithin is how long a write may take to show. Pulsar 3.0 takes seconds in a new namespace.
const confirmWithin = 6 * time.Second

// Confirm reads a path until it shows a write. A 404 is passed to stored as an empty body.
func (s *Session) Confirm(ctx context.Context, path string, stored func(body []byte) bool) error {
	start := time.Now()
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		late := time.Since(start) > confirmWithin
		body, err := s.Refresh(ctx, path)
		switch {
		case pulsar.IgnoreNotFound(err) != nil:
			return err
		case stored(body):
			return nil
		case late && err != nil:
			return err
		case late:
			return reason.New(v1alpha1.ReasonNotStored, "the broker accepted the write and does not show it")
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// Exists is the check for Confirm that waits until there is anything at all.
func Exists(body []byte) bool { return len(body) > 0 }

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return &pulsar.Unreachable{Err: ctx.Err()}
	case <-time.After(d):
		return nil
	}
}
