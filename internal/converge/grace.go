package converge

import (
	"slices"
	"time"
)

// firstDelays is how many delays the revocations of a new resource wait, or of one whose edit has failed.
// It may be the first of a whole repository to be applied.
const firstDelays = 6

// A sighting says when a revocation was first planned, and when last.
type sighting struct{ first, last time.Time }

// Grace returns how much longer a revocation waits for a resource that declares the grant. The wait starts again with each
// resource that arrives in the Pulsar namespace, up to MaxDelay. Unlike a Turn, it waits for no other resource to succeed.
func (o *Order) Grace(p Party, c Change) time.Duration {
	o.mu.Lock()
	defer o.mu.Unlock()
	now, own := o.Clock.Now(), o.progressOf(p)
	if own.sightings == nil {
		own.sightings = map[string]sighting{}
	}
	seen, known := own.sightings[c.String()]
	if !known || seen.last.Before(own.reconciled) {
		// The last reconcile did not plan it, so the grant was gone or declared meanwhile.
		seen.first = now
	}
	own.sightings[c.String()] = sighting{seen.first, now}

	least := o.Delay
	if p.Resource.ManagedStatus().ObservedGeneration == 0 {
		least *= firstDelays
	}
	end := slices.MaxFunc([]time.Time{
		seen.first.Add(least), o.arrived[p.Place.namespace()].Add(o.Delay), o.arrived[p.ownPlace().namespace()].Add(o.Delay),
	}, time.Time.Compare)
	return max(0, min(end.Sub(now), seen.first.Add(o.MaxDelay()).Sub(now)))
}

// Arrived notes that a new resource names a place.
func (o *Order) Arrived(place Place) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.arrived == nil {
		o.arrived = map[Place]time.Time{}
	}
	o.arrived[place.namespace()] = o.Clock.Now()
}

// Waiting is the error of a change that is made as soon as something else has happened. Its reason is ChangePending.
type Waiting string

func (w Waiting) Error() string { return string(w) }

// Is makes it count as a change that waits for its turn.
func (Waiting) Is(target error) bool { return target == errPending }
