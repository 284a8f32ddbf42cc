package lifecycle

import (
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

// Waiters retries a stuck resource as soon as what it waits for has happened. It takes the place of
// watches between kinds, any of which may not be activated. The zero value is ready.
//
// A pass says what it waits for before it looks, so nothing can happen unnoticed in between.
type Waiters struct {
	mu    sync.Mutex
	byKey map[string]map[waiter]func()
	keys  map[waiter][]string
}

type waiter struct {
	kind string
	reconcile.Request
}

const configKey = "config"

func readyKey(n pulsar.Name) string   { return "ready " + n.String() }
func goneKey(n pulsar.Name) string    { return "gone " + n.String() }
func emptiedKey(n pulsar.Name) string { return "emptied " + n.String() }

// resourceKey stands for one resource, or with no name for any of its kind in a Kubernetes namespace.
func resourceKey(kind, namespace, name string) string { return kind + " " + namespace + "/" + name }

// ConfigChanged retries what may be stuck on a config or a Secret.
func (ws *Waiters) ConfigChanged() { ws.wake(configKey) }

func (ws *Waiters) await(key string, w waiter, retry func()) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.byKey == nil {
		ws.byKey, ws.keys = map[string]map[waiter]func(){}, map[waiter][]string{}
	}
	if ws.byKey[key] == nil {
		ws.byKey[key] = map[waiter]func(){}
	}
	ws.byKey[key][w] = retry
	ws.keys[w] = append(ws.keys[w], key)
}

func (ws *Waiters) forget(w waiter) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for _, key := range ws.keys[w] {
		if delete(ws.byKey[key], w); len(ws.byKey[key]) == 0 {
			delete(ws.byKey, key)
		}
	}
	delete(ws.keys, w)
}

func (ws *Waiters) wake(keys ...string) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for _, key := range keys {
		for _, retry := range ws.byKey[key] {
			retry()
		}
		delete(ws.byKey, key)
	}
}
