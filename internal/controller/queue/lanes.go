// Package queue keeps one slow Pulsar cluster from taking all of a controller's workers.
package queue

import (
	"maps"
	"slices"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
)

// Lanes is a priority queue that hands out only so many items of one lane at a time. The others are
// parked, and hold no worker while they wait.
//
// Retries get at most half of a lane. They go ahead of polls, and each may wait out a deadline on a broker that
// hangs, so they would otherwise keep the resources on that cluster's other brokers from being polled.
type Lanes[T comparable] struct {
	priorityqueue.PriorityQueue[T]
	width  int
	laneOf func(T) string

	mu    sync.Mutex
	lanes map[string]*lane[T]
	// seats has the place from which each item came that is being worked on, or has been called up.
	seats map[T]place
	// parked has the place of each waiting item. An entry elsewhere in a line is out of date.
	parked map[T]place
}

type place struct {
	lane     string
	priority int
}

type lane[T comparable] struct {
	// taken counts all seats in use, and retries those that retries hold.
	taken, retries int
	lines          map[int][]T
}

// NewLanes wraps a queue. laneOf is called as an item is handed out.
func NewLanes[T comparable](q priorityqueue.PriorityQueue[T], width int, laneOf func(T) string) *Lanes[T] {
	return &Lanes[T]{PriorityQueue: q, width: width, laneOf: laneOf, lanes: map[string]*lane[T]{}, seats: map[T]place{}, parked: map[T]place{}}
}

// Get returns the next item that has a seat.
func (q *Lanes[T]) Get() (item T, shutdown bool) {
	item, _, shutdown = q.GetWithPriority()
	return item, shutdown
}

// GetWithPriority is Get, with the item's priority.
func (q *Lanes[T]) GetWithPriority() (item T, priority int, shutdown bool) {
	for {
		item, priority, shutdown = q.PriorityQueue.GetWithPriority()
		if shutdown || q.seat(item, priority) {
			return item, priority, shutdown
		}
		q.PriorityQueue.Done(item)
	}
}

// seat gives an item a seat, or parks it.
func (q *Lanes[T]) seat(item T, priority int) bool {
	name := q.laneOf(item)
	q.mu.Lock()
	defer q.mu.Unlock()
	if _, calledUp := q.seats[item]; calledUp {
		return true
	}
	l := q.lanes[name]
	if l == nil {
		l = &lane[T]{lines: map[int][]T{}}
		q.lanes[name] = l
	}
	if q.hasRoom(l, priority) {
		q.take(l, item, place{name, priority})
		return true
	}
	if at, ok := q.parked[item]; !ok || at.lane != name || at.priority < priority {
		q.parked[item] = place{name, priority}
		l.lines[priority] = append(l.lines[priority], item)
	}
	return false
}

func (q *Lanes[T]) hasRoom(l *lane[T], priority int) bool {
	return l.taken < q.width && (priority != PriorityRetry || l.retries < max(q.width/2, 1))
}

func (q *Lanes[T]) take(l *lane[T], item T, from place) {
	l.count(from, 1)
	q.seats[item] = from
	delete(q.parked, item)
}

func (l *lane[T]) count(from place, seats int) {
	l.taken += seats
	if from.priority == PriorityRetry {
		l.retries += seats
	}
}

// IsRetry reports whether an item that is being worked on was handed out as a retry.
func (q *Lanes[T]) IsRetry(item T) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.seats[item].priority == PriorityRetry
}

// Done passes the item's seat to the first parked item of the highest priority that has room.
func (q *Lanes[T]) Done(item T) {
	defer q.PriorityQueue.Done(item)
	q.mu.Lock()
	defer q.mu.Unlock()
	from := q.seats[item]
	delete(q.seats, item)
	l := q.lanes[from.lane]
	l.count(from, -1)
	for _, priority := range slices.Backward(slices.Sorted(maps.Keys(l.lines))) {
		for len(l.lines[priority]) > 0 && q.hasRoom(l, priority) {
			next := l.lines[priority][0]
			l.lines[priority] = l.lines[priority][1:]
			if at, ok := q.parked[next]; ok && at == (place{from.lane, priority}) {
				q.take(l, next, at)
				q.AddWithOpts(priorityqueue.AddOpts{Priority: &priority}, next)
				return
			}
		}
	}
	if l.taken == 0 {
		delete(q.lanes, from.lane)
	}
}
