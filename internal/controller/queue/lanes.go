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
type Lanes[T comparable] struct {
	priorityqueue.PriorityQueue[T]
	width  int
	laneOf func(T) string

	mu    sync.Mutex
	lanes map[string]*lane[T]
	// seats has the lane of each item that is being worked on, or has been called up.
	seats map[T]string
	// parked has the place of each waiting item. An entry elsewhere in a line is out of date.
	parked map[T]place
}

type place struct {
	lane     string
	priority int
}

type lane[T comparable] struct {
	taken int
	lines map[int][]T
}

// NewLanes wraps a queue. laneOf is called as an item is handed out.
func NewLanes[T comparable](q priorityqueue.PriorityQueue[T], width int, laneOf func(T) string) *Lanes[T] {
	return &Lanes[T]{PriorityQueue: q, width: width, laneOf: laneOf, lanes: map[string]*lane[T]{}, seats: map[T]string{}, parked: map[T]place{}}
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
	if l.taken < q.width {
		l.taken++
		q.seats[item] = name
		delete(q.parked, item)
		return true
	}
	if at, ok := q.parked[item]; !ok || at.lane != name || at.priority < priority {
		q.parked[item] = place{name, priority}
		l.lines[priority] = append(l.lines[priority], item)
	}
	return false
}

// Done passes the item's seat to the first parked item of the highest priority.
func (q *Lanes[T]) Done(item T) {
	defer q.PriorityQueue.Done(item)
	q.mu.Lock()
	defer q.mu.Unlock()
	name := q.seats[item]
	delete(q.seats, item)
	l := q.lanes[name]
	for len(l.lines) > 0 {
		priority := slices.Max(slices.Collect(maps.Keys(l.lines)))
		next := l.lines[priority][0]
		if l.lines[priority] = l.lines[priority][1:]; len(l.lines[priority]) == 0 {
			delete(l.lines, priority)
		}
		if at, ok := q.parked[next]; ok && at == (place{name, priority}) {
			delete(q.parked, next)
			q.seats[next] = name
			q.AddWithOpts(priorityqueue.AddOpts{Priority: &priority}, next)
			return
		}
	}
	if l.taken--; l.taken == 0 {
		delete(q.lanes, name)
	}
}
