package converge

import (
	"context"
	"sync"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

// Locks keeps writes to each namespace's document on one cluster in sequence. Brokers answer 204 to
// concurrent writes, and lose some. The zero value is ready.
type Locks struct{ byNamespace sync.Map }

// A lock holds the time of the last write while it is free.
type lock chan time.Time

// spread is how long a write takes to reach the caches of a cluster's other brokers, with room to spare.
const spread = 300 * time.Millisecond

// WriteDocument runs a write to a namespace's document, with its read-back, alone. Grants are in that
// document too. wholeDocument marks a call that stores the document as its broker last saw it: that
// one waits until every broker has seen the write before it.
func (s *Session) WriteDocument(ctx context.Context, namespace pulsar.Name, wholeDocument bool, write func() error) error {
	if s.Locks == nil {
		return write()
	}
	free := make(lock, 1)
	free <- time.Time{}
	stored, _ := s.Locks.byNamespace.LoadOrStore(namespace.InNamespace(), free)
	l := stored.(lock)

	var last time.Time
	select {
	case last = <-l:
	case <-ctx.Done():
		return &pulsar.Unreachable{Err: ctx.Err()}
	}
	defer func() { l <- time.Now() }()
	if wholeDocument {
		if err := sleep(ctx, time.Until(last.Add(spread))); err != nil {
			return err
		}
	}
	return write()
}
