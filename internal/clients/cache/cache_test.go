package cache

import (
	"context"
	"net/http"
	"testing"
	"time"

	clocktest "k8s.io/utils/clock/testing"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

var orders = pulsar.Name{Domain: pulsar.Persistent, Tenant: "acme", Namespace: "shop", Topic: "orders"}

// A world answers reads from a map, and counts them.
type world struct {
	*Cache
	t      *testing.T
	clock  *clocktest.FakeClock
	values map[string]string
	reads  map[string]int
}

const (
	ttl     = "/admin/v2/persistent/acme/shop/orders/messageTTL"
	logPath = "/admin/v2/persistent/acme/shop/__change_events/internalStats"
)

func newWorld(t *testing.T) *world {
	clock := clocktest.NewFakeClock(time.Unix(1e9, 0))
	return &world{Cache: &Cache{Poll: time.Minute, FullRead: time.Hour, Clock: clock}, t: t, clock: clock, reads: map[string]int{}, values: map[string]string{
		"/admin/v2/persistent/acme/shop/partitioned?includeSystemTopic=true": `[]`,
		"/admin/v2/persistent/acme/shop?includeSystemTopic=true":             `["persistent://acme/shop/orders", "persistent://acme/shop/__change_events"]`,
		logPath: `{"lastConfirmedEntry": "1:1"}`,
		ttl:     "60",
	}}
}

func (w *world) Read(_ context.Context, path string) ([]byte, error) {
	w.reads[path]++
	if value, ok := w.values[path]; ok {
		return []byte(value), nil
	}
	return nil, &pulsar.Error{Status: http.StatusForbidden, FromBroker: true}
}

// poll moves on to the next poll, and reads the TTL as a resource that is Ready would.
func (w *world) poll(credential string) string {
	w.clock.Step(w.Poll)
	r := w.Reader(credential, w, orders)
	r.StartPolling()
	body, err := r.ReadTopicPolicy(w.t.Context(), ttl)
	if err != nil {
		w.t.Fatal(err)
	}
	return string(body)
}

func (w *world) expectReads(path string, want int) {
	w.t.Helper()
	if w.reads[path] != want {
		w.t.Errorf("%s was read %d times, want %d", path, w.reads[path], want)
	}
}

func TestAPolicyIsKeptOnceTheChangeLogHasStood(t *testing.T) {
	w := newWorld(t)
	for range 10 {
		w.poll("a")
	}
	w.expectReads(ttl, 2)
	w.expectReads(logPath, 10)

	// The broker serves the old value for a moment after the log has moved.
	w.values[logPath] = `{"lastConfirmedEntry": "1:2"}`
	w.poll("a")
	if w.values[ttl] = "5"; w.poll("a") != "5" {
		t.Error("the old value was kept under the new position")
	}
}

func TestNothingIsKeptWithoutAChangeLog(t *testing.T) {
	w := newWorld(t)
	delete(w.values, logPath)
	for range 5 {
		w.poll("a")
	}
	w.expectReads(ttl, 5)
}

func TestTheFullReadFindsWhatTheChangeLogHides(t *testing.T) {
	w := newWorld(t)
	w.poll("a")
	w.poll("a")
	w.values[ttl] = "5"
	polls := 1
	for ; w.poll("a") != "5" && polls < 100; polls++ {
	}
	if polls < 30 || polls > 61 {
		t.Errorf("it was read again after %d polls, want 30 to 60", polls)
	}
}

func TestOnlyAPollWithTheSameCredentialIsServedFromMemory(t *testing.T) {
	w := newWorld(t)
	w.poll("a")
	w.poll("a")
	if w.values[ttl] = "5"; w.poll("a") != "60" || w.poll("b") != "5" {
		t.Error("credentials share their reads")
	}
	if body, _ := w.Reader("a", w, orders).ReadTopicPolicy(t.Context(), ttl); string(body) != "5" || w.poll("a") != "5" {
		t.Error("a direct read did not replace the kept one")
	}
}

func TestARoleThatMayNotReadTheSettingsSeldomAsks(t *testing.T) {
	w := newWorld(t)
	for range 15 {
		w.clock.Step(w.Poll)
		if settings, err := w.Reader("a", w, orders).Settings(t.Context()); settings != nil || err != nil {
			t.Fatal(settings, err)
		}
	}
	w.expectReads("/admin/v2/brokers/configuration/runtime", 2)
}
