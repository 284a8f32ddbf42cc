package converge

import (
	"context"
	"slices"
	"sync"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

// An Action is what a change does to an external resource.
type Action int

// Actions.
const (
	ActionUpdate Action = iota
	ActionCreate
	ActionDelete
	// ActionRestore puts back what an interrupted delete has taken.
	ActionRestore
)

// A Write is a change that was made, or that may have been made in part.
type Write struct {
	// Name is the subject's, or that of something inside it which it has deleted.
	Name   pulsar.Name
	Change Change
	// Calls is empty if the change shared the call of the one before it.
	Calls []pulsar.Sent
	Err   error
}

// run makes a change, and adds it to the audit trail if Pulsar may now hold something else. It goes by the calls that
// were sent, so that no kind can write unseen, and a change that is refused at every retry adds nothing.
func (w *Writer) run(ctx context.Context, name pulsar.Name, c Change) error {
	var mu sync.Mutex
	write := Write{Name: name, Change: c}
	write.Err = c.Apply(pulsar.WithWitness(ctx, func(call pulsar.Sent) {
		mu.Lock()
		defer mu.Unlock()
		write.Calls = append(write.Calls, call)
	}), w)
	sent := slices.ContainsFunc(write.Calls, func(call pulsar.Sent) bool { return !call.Refused() })
	if shared := len(c.Shares) > 0 && write.Err == nil; w.log != nil && (sent || shared) {
		w.log(write)
	}
	return write.Err
}
