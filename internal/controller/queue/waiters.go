package queue

import (
	"sync"
)

// Waiters retries a stuck resource as soon as what it waits for has happened. It takes the place of
// watches between kinds, any of which may not be activated. The zero value is ready.
//
// A reconcile says what it waits for before it looks, so nothing can happen unnoticed in between.
type Waiters[W comparable] struct {
	mu    sync.Mutex
	byKey map[string]map[W]func()
	keys  map[W][]string
}

// Await has retry called when a key is woken, unless the waiter is forgotten first.
func (ws *Waiters[W]) Await(key string, w W, retry func()) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.byKey == nil {
		ws.byKey, ws.keys = map[string]map[W]func(){}, map[W][]string{}
	}
	if ws.byKey[key] == nil {
		ws.byKey[key] = map[W]func(){}
	}
	ws.byKey[key][w] = retry
	ws.keys[w] = append(ws.keys[w], key)
}

// Forget ends all of a waiter's waits.
func (ws *Waiters[W]) Forget(w W) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for _, key := range ws.keys[w] {
		if delete(ws.byKey[key], w); len(ws.byKey[key]) == 0 {
			delete(ws.byKey, key)
		}
	}
	delete(ws.keys, w)
}

// Wake retries all that wait for any of the keys.
func (ws *Waiters[W]) Wake(keys ...string) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for _, key := range keys {
		for _, retry := range ws.byKey[key] {
			retry()
		}
		delete(ws.byKey, key)
	}
}
