package clients

import (
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv/memory"
)

const (
	listPath   = "/admin/v2/persistent/acme/shop"
	policyPath = "/admin/v2/persistent/acme/shop/orders/retention"
)

func repeat(status int, text string, times int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		for range times {
			if _, err := io.WriteString(w, text); err != nil {
				return
			}
		}
	}
}

func readFrom(t *testing.T, handle http.HandlerFunc, path string) ([]byte, error) {
	return connect(t, Settings{URL: serve(t, handle).URL}, Limits{Timeout: 2 * time.Minute}).Read(t.Context(), path)
}

func TestReplyCapAdmitsAHugeNamespaceAndEndsAnEndlessReply(t *testing.T) {
	name := `"non-persistent://` + strings.Repeat("t", 255) + "/" + strings.Repeat("n", 255) + "/" + strings.Repeat("x", 512) + `-partition-99999",`
	if body, err := readFrom(t, repeat(http.StatusOK, strings.Repeat(name, 100), 1000), listPath); len(body) != 100_000*len(name) {
		t.Errorf("read %d bytes, %v", len(body), err)
	}
	announce := func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", strconv.Itoa(1<<30)) }
	for _, handle := range []http.HandlerFunc{announce, repeat(http.StatusOK, strings.Repeat(name, 100), 1<<30)} {
		for path, limit := range map[string]string{listPath: "128 MiB", policyPath: "10 MiB"} {
			_, err := readFrom(t, handle, path)
			wantError(t, err, limit)
		}
	}
}

func TestReplyWithTooManyValuesIsRefused(t *testing.T) {
	_, err := readFrom(t, repeat(http.StatusOK, strings.Repeat("{},", 1000), 1000), listPath)
	wantError(t, err, "JSON values")
	// A schema's definition is one string, whatever is in it.
	if _, err := readFrom(t, repeat(http.StatusOK, `"\"`+strings.Repeat("{},", 1000)+`\\",`, 1000), listPath); err != nil {
		t.Error(err)
	}
}

func TestEndlessErrorIsCutShort(t *testing.T) {
	handle := repeat(http.StatusBadGateway, strings.Repeat("x", 1<<10), 1<<30)
	memory.Linear(t, pulsar.SmallReply, 200, func() {
		_, err := readFrom(t, handle, listPath)
		wantError(t, err, "HTTP 502")
	})
}

// hang makes ten calls that get no complete answer until the test ends.
func hang(ctx context.Context, t *testing.T, c *Connection, path string) {
	var calls sync.WaitGroup
	t.Cleanup(calls.Wait)
	for range 10 {
		calls.Go(func() { _, _ = c.Read(ctx, path) })
	}
}

func waitUntil(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestServerThatStallsInLargeRepliesLeavesRoomForOthers(t *testing.T) {
	large := repeat(http.StatusOK, strings.Repeat("x", 1<<20), 12)
	stalling := serve(t, func(w http.ResponseWriter, r *http.Request) {
		large(w, r)
		<-r.Context().Done()
	})
	hang(t.Context(), t, connect(t, Settings{URL: stalling.URL}, Limits{Timeout: time.Hour}), listPath)
	waitUntil(t, "the server holds its slots", func() bool {
		return stalling.requests.Load() == 10 && len(sharedLists) == 1 && len(sharedDocuments) == 2
	})
	if body, err := readFrom(t, large, listPath); len(body) != 12<<20 {
		t.Errorf("read %d bytes, %v", len(body), err)
	}
}

func TestRetriesThatHangLeaveHalfOfTheSlots(t *testing.T) {
	var hanging atomic.Int64
	s := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/hang" {
			hanging.Add(1)
			<-r.Context().Done()
		}
	})
	c := connect(t, Settings{URL: s.URL}, Limits{InFlight: 4, Timeout: 2 * time.Minute})
	hang(AsRetry(t.Context()), t, c, "/hang")
	waitUntil(t, "two calls hang", func() bool { return hanging.Load() >= 2 })
	for range 20 {
		mustRead(t, c)
	}
	if n := hanging.Load(); n != 2 {
		t.Errorf("%d retries at once", n)
	}
}
