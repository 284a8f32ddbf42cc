package converge

import (
	"context"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// A Deletion deletes a topic, or a subscription on it. Pulsar cannot check and delete in one step, and does not
// undo a delete that fails half way. So the delete closely follows the check, and what it can take is saved first.
type Deletion struct {
	Restorer
	// Forced deletes what cannot be saved or restored too.
	Forced bool
	// Check fails if the deletion has to wait.
	Check func(ctx context.Context) (Clearance, error)
	// Send sends the delete.
	Send func(ctx context.Context) error
}

// A Clearance is the result of a check that has passed.
type Clearance struct {
	// Saved is what to put back if the delete fails.
	Saved v1alpha1.Restore
	// ReadAt is when the check began to read what a producer can change. It is zero if no message is at stake.
	ReadAt time.Time
}

const (
	// recheckAfter is how long a delete may wait for its lock before the check is made again.
	recheckAfter = 50 * time.Millisecond
	// A check holds for firstMaxAge, and a little longer for each partition. Slow brokers get twice as long at each try.
	firstMaxAge     = time.Second
	agePerPartition = 20 * time.Millisecond
	tries           = 3
)

var errOutdated = reason.New(v1alpha1.ReasonBrokerError, "the broker answers so slowly that the check for messages is out of date before the delete can be sent")

// Run deletes under the namespace's lock, since the broker also drops a topic's grants from the namespace's document.
func (d Deletion) Run(ctx context.Context, w *Writer) error {
	// An earlier delete may have taken a subscription whose backlog the check must see.
	if *d.Record != nil {
		if err := w.Locked(ctx, d.Topic, func() error { return d.Restore(ctx, w) }); err != nil && !d.Forced {
			return err
		}
	}
	for try := range tries {
		if err := d.try(ctx, w, (firstMaxAge+time.Duration(d.Partitions)*agePerPartition)<<try); !errors.Is(err, errOutdated) {
			return err
		}
	}
	return Blocked(errOutdated, "Wait for the broker to recover, or set deletionGuard: Clients to delete without that check")
}

func (d Deletion) try(ctx context.Context, w *Writer, maxAge time.Duration) error {
	earlier := *d.Record
	var cleared Clearance
	var checked time.Time
	check := func() (err error) {
		if cleared, err = d.Check(ctx); err == nil {
			checked = time.Now()
			if err = d.Save(ctx, cleared.Saved); d.Forced && errors.Is(err, errTooLarge) {
				return nil
			}
		}
		if err != nil {
			*d.Record = earlier
		}
		return err
	}
	if err := check(); err != nil {
		return err
	}
	return w.Locked(ctx, d.Topic, func() error {
		if Since(checked) > recheckAfter {
			if err := check(); err != nil {
				return err
			}
		}
		err := d.Send(pulsar.WithFence(ctx, func(context.Context) error {
			if !cleared.ReadAt.IsZero() && Since(cleared.ReadAt) > maxAge {
				return errOutdated
			}
			return nil
		}))
		if err == nil {
			*d.Record = nil
			return nil
		}
		// Partitions need no record, since the topic keeps their number.
		if *d.Record == nil && d.Partitions > 0 {
			*d.Record = &v1alpha1.Restore{Until: &metav1.Time{Time: time.Now().Add(lateDelete)}}
		}
		if answer, ok := errors.AsType[*pulsar.Error](err); ok && answer.FromBroker && *d.Record != nil && earlier == nil {
			(*d.Record).Until = nil // The broker has finished with it.
		}
		return errors.Join(err, d.Restore(ctx, w))
	})
}
