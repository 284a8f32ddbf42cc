package queue_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"

	"github.com/provider-pulsar/provider-pulsar/internal/controller/queue"
)

// A desk takes every item that a queue hands out. An item's lane is its first letter, unless it has moved.
type desk struct {
	*queue.Lanes[string]
	t      *testing.T
	handed chan string
	moved  sync.Map
}

func withDesk(t *testing.T, width int, test func(*desk)) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{t: t, handed: make(chan string, 100)}
		d.Lanes = queue.NewLanes(priorityqueue.New[string](""), width, func(item string) string {
			if lane, ok := d.moved.Load(item); ok {
				return lane.(string)
			}
			return item[:1]
		})
		defer d.ShutDown()
		go func() {
			for item, shutdown := d.Get(); !shutdown; item, shutdown = d.Get() {
				d.handed <- item
			}
		}()
		test(d)
	})
}

func (d *desk) add(priority int, items string) {
	for item := range strings.FieldsSeq(items) {
		d.AddWithOpts(priorityqueue.AddOpts{Priority: &priority}, item)
		synctest.Wait()
	}
}

// expect checks what has been handed out since the last check.
func (d *desk) expect(want string) {
	d.t.Helper()
	synctest.Wait()
	var got []string
	for len(d.handed) > 0 {
		got = append(got, <-d.handed)
	}
	if !slices.Equal(got, strings.Fields(want)) {
		d.t.Fatalf("handed out %q, want %q", got, want)
	}
}

// finish ends the work on an item, and checks what is handed out next.
func (d *desk) finish(item, next string) {
	d.t.Helper()
	d.Done(item)
	d.expect(next)
}

func TestFullLaneHoldsUpNoOther(t *testing.T) {
	withDesk(t, 2, func(d *desk) {
		d.add(0, "a1 a2 a3 a4 b1")
		d.expect("a1 a2 b1")
		d.finish("b1", "")
		d.finish("a2", "a3")
		d.finish("a1", "a4")
	})
}

func TestSeatGoesToHighestPriorityThenToFirstComer(t *testing.T) {
	withDesk(t, 1, func(d *desk) {
		d.add(-100, "a1 a2 a3")
		d.add(0, "a4")
		d.add(-10, "a5")
		d.expect("a1")
		d.finish("a1", "a4")
		d.finish("a4", "a5")
		d.finish("a5", "a2")
		d.finish("a2", "a3")
	})
}

func TestRetriesLeaveHalfOfALaneToPolls(t *testing.T) {
	withDesk(t, 4, func(d *desk) {
		d.add(-50, "a1 a2 a3 a4 a5")
		d.expect("a1 a2")
		d.add(-100, "a6 a7 a8")
		d.expect("a6 a7")
		d.finish("a6", "a8")
		d.finish("a7", "")
		d.finish("a1", "a3")

		// An edit does not wait among the retries, and leaves no second turn there.
		d.add(0, "a4")
		d.expect("a4")
		d.finish("a4", "")
		d.finish("a2", "a5")
	})
}

func TestWaitingItemMovesUpButNeverDownAndRunsOnce(t *testing.T) {
	withDesk(t, 1, func(d *desk) {
		d.add(-100, "a1 a2 a3")
		d.add(0, "a3")
		d.add(-100, "a3 a2")
		d.expect("a1")
		d.finish("a1", "a3")
		d.finish("a3", "a2")
		d.finish("a2", "")
	})
}

func TestItemAddedWhileItRunsRunsAgainInItsTurn(t *testing.T) {
	withDesk(t, 1, func(d *desk) {
		d.add(0, "a1 a2 a1")
		d.expect("a1")
		d.finish("a1", "a2")
		d.finish("a2", "a1")
		d.finish("a1", "")
	})
}

func TestWaitingItemCanLeaveForAnotherLane(t *testing.T) {
	withDesk(t, 1, func(d *desk) {
		d.add(0, "a1 a2")
		d.expect("a1")
		d.moved.Store("a2", "b")
		d.add(0, "a2")
		d.expect("a2")
		d.finish("a2", "")
		d.finish("a1", "")
		d.add(0, "a3 b1")
		d.expect("a3 b1")
	})
}

func TestWorkersRunEveryItemAndNeverExceedTheWidth(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const width, items = 3, 200
		q := queue.NewLanes(priorityqueue.New[string](""), width, func(item string) string { return item[:1] })
		var mu sync.Mutex
		running, peak, ran := map[byte]int{}, 0, map[string]bool{}
		note := func(item string, change int) {
			mu.Lock()
			defer mu.Unlock()
			running[item[0]] += change
			peak, ran[item] = max(peak, running[item[0]]), true
		}
		var workers sync.WaitGroup
		for range 20 {
			workers.Go(func() {
				for item, shutdown := q.Get(); !shutdown; item, shutdown = q.Get() {
					note(item, 1)
					time.Sleep(time.Second)
					note(item, -1)
					q.Done(item)
				}
			})
		}
		for i := range 2 * items {
			q.AddWithOpts(priorityqueue.AddOpts{Priority: new(i % 7)}, fmt.Sprint(i%items%4, "-", i%items))
		}
		time.Sleep(time.Hour)
		q.ShutDown()
		workers.Wait()
		if len(ran) != items || peak != width {
			t.Errorf("%d items ran, up to %d at once in a lane; want %d and %d", len(ran), peak, items, width)
		}
	})
}
