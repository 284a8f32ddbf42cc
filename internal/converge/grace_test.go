package converge

import (
	"testing"
	"time"
)

func TestARevocationWaitsForGrantsThatMayFollow(t *testing.T) {
	o, clock := newOrder()
	namespace, first, second := party("acme/shop"), Change{Found: "a"}, Change{Found: "b"}
	expect := func(c Change, want time.Duration) {
		t.Helper()
		if got := o.Grace(namespace, c); got != want {
			t.Fatalf("%s waits for %s, want %s", c.Found, got, want)
		}
	}
	expect(first, firstDelays*delay)
	agreed(namespace)
	clock.Step(delay - time.Second)
	o.Arrived(party("acme/bank/orders").Place)
	expect(first, time.Second)
	expect(second, delay)

	// Arrivals put it off, but not for ever.
	for waited := delay - time.Second; waited < o.MaxDelay(); waited += time.Second {
		o.Arrived(party("acme/shop/orders").Place)
		expect(first, min(delay, o.MaxDelay()-waited))
		clock.Step(time.Second)
	}
	expect(first, 0)

	// A reconcile that plans only the first has found the second declared, so that one starts again.
	o.Report(namespace, clock.Now(), Remaining{}, false)
	clock.Step(delay)
	expect(first, 0)
	expect(second, delay)
}
