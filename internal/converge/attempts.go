package converge

import (
	"maps"
	"slices"
	"time"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

const (
	maxAttempts = 3
	// forgetAfter gives a broker that was upgraded another chance.
	forgetAfter = time.Hour
)

// Attempts counts the changes to one resource that the broker accepted and that did not last, so that a
// value that the broker drops is not written for ever. The zero value is ready.
type Attempts struct {
	since      time.Time
	generation int64
	counts     map[string]int
}

// begin starts the counts again after an edit, or after a while.
func (a *Attempts) begin(generation int64, now time.Time) {
	if a.counts == nil || a.generation != generation || now.Sub(a.since) > forgetAfter {
		*a = Attempts{now, generation, map[string]int{}}
	}
}

// try runs write, unless the change has been made too often already.
func (a *Attempts) try(c Change, write func() error) error {
	if a.counts[c.String()] < maxAttempts {
		err := write()
		dropped := reason.Of(err) == v1alpha1.ReasonNotStored
		if err == nil || dropped {
			a.counts[c.String()]++
		}
		if !dropped {
			return err
		}
	}
	return reason.New(v1alpha1.ReasonNotStored, "%s: the broker accepts %s but holds %s; this version of Pulsar may not support the value", c.Field, c.Wanted, c.Found)
}

// KeepOnly forgets the changes that are no longer pending.
func (a *Attempts) KeepOnly(pending []Change) {
	maps.DeleteFunc(a.counts, func(key string, _ int) bool {
		return !slices.ContainsFunc(pending, func(c Change) bool { return c.String() == key })
	})
}

// Empty reports whether there is nothing to remember.
func (a *Attempts) Empty() bool { return len(a.counts) == 0 }
