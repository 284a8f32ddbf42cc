package clients

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/apache/pulsar-client-go/pulsaradmin/pkg/admin/config"
	"github.com/apache/pulsar-client-go/pulsaradmin/pkg/utils"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

// A server counts its requests and sockets.
type server struct {
	*httptest.Server
	requests, opened, closed atomic.Int64
}

func newServer(t *testing.T, handle http.HandlerFunc) *server {
	s := &server{}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		handle(w, r)
	}))
	s.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		switch state {
		case http.StateNew:
			s.opened.Add(1)
		case http.StateClosed:
			s.closed.Add(1)
		}
	}
	t.Cleanup(s.Close)
	return s
}

func serve(t *testing.T, handle http.HandlerFunc) *server {
	s := newServer(t, handle)
	s.Start()
	return s
}

func succeed(http.ResponseWriter, *http.Request) {}

func redirect(to string, status int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, to+r.URL.RequestURI(), status) }
}

func connect(t *testing.T, s Settings, l Limits) *Connection {
	t.Helper()
	c, err := New(s, l)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func mustRead(t *testing.T, c *Connection) []byte {
	t.Helper()
	body, err := c.Read(t.Context(), "/")
	if err != nil {
		t.Error(err)
	}
	return body
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want one with %q", err, part)
	}
}

func TestRedirectKeepsMethodPathBodyAndCredentials(t *testing.T) {
	for _, status := range []int{http.StatusTemporaryRedirect, http.StatusPermanentRedirect} {
		seen := make(chan string, 1)
		owner := serve(t, func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			seen <- fmt.Sprintln(r.Method, r.Host, r.RequestURI, r.Header.Get("Authorization"), r.UserAgent(), string(body))
		})
		c := connect(t, Settings{URL: serve(t, redirect(owner.URL, status)).URL, Token: " jwt\n"}, Limits{})

		if err := pulsar.Send(t.Context(), c.Client, http.MethodPost, "/a%2Bb?x=1", 42); err != nil {
			t.Fatal(err)
		}
		if got, want := <-seen, fmt.Sprintln("POST", owner.Listener.Addr(), "/a%2Bb?x=1 Bearer jwt", userAgent, 42); got != want {
			t.Errorf("after a %d the owner got %q, want %q", status, got, want)
		}
		if err := c.Admin(config.V2).Tenants().Create(utils.TenantData{Name: "acme", AdminRoles: []string{"ops"}}); err != nil {
			t.Fatal(err)
		}
		if got := <-seen; !strings.Contains(got, "Bearer jwt") || !strings.Contains(got, `["ops"]`) {
			t.Errorf("after a %d the owner got %q from the admin library", status, got)
		}
	}
}

func TestOtherRedirectsAreNotFollowed(t *testing.T) {
	elsewhere := serve(t, succeed)
	for _, status := range []int{http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther} {
		c := connect(t, Settings{URL: serve(t, redirect(elsewhere.URL, status)).URL}, Limits{})
		for _, err := range []error{c.Delete(t.Context(), "/"), c.Admin(config.V2).Tenants().Delete("acme")} {
			wantError(t, err, "HTTP "+strconv.Itoa(status))
		}
	}
	c := connect(t, Settings{URL: serve(t, redirect(elsewhere.URL, http.StatusTemporaryRedirect)).URL}, Limits{})
	wantError(t, c.Delete(pulsar.WithoutRedirects(t.Context()), "/"), "HTTP 307")
	if n := elsewhere.requests.Load(); n != 0 {
		t.Errorf("%d requests followed", n)
	}
}

func TestRedirectFromHTTPSToHTTPIsRefused(t *testing.T) {
	plain := serve(t, succeed)
	secure := newServer(t, redirect(plain.URL, http.StatusTemporaryRedirect))
	secure.StartTLS()

	_, err := connect(t, Settings{URL: secure.URL, Token: "jwt", InsecureSkipVerify: true}, Limits{}).Read(t.Context(), "/")
	wantError(t, err, "from https to http")
	if plain.requests.Load() != 0 {
		t.Error("the token was sent in the clear")
	}
}

func TestRedirectLoopEnds(t *testing.T) {
	loop := serve(t, redirect("", http.StatusTemporaryRedirect))
	_, err := connect(t, Settings{URL: loop.URL}, Limits{}).Read(t.Context(), "/")
	wantError(t, err, "more than 10 times")
	if n := loop.requests.Load(); n != 11 {
		t.Errorf("sent %d requests, want the first and 10 more", n)
	}
}

func TestDeadlineCoversHeadersAndBodyAndFreesTheSlot(t *testing.T) {
	slow := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/body" {
			w.(http.Flusher).Flush()
		}
		<-r.Context().Done()
	})
	c := connect(t, Settings{URL: slow.URL}, Limits{InFlight: 1, Timeout: 200 * time.Millisecond})
	for _, path := range []string{"/headers", "/body"} {
		_, err := c.Read(t.Context(), path)
		if _, ok := errors.AsType[*pulsar.Unreachable](err); !ok || !errors.Is(err, context.DeadlineExceeded) || len(c.transport.slots) != 0 {
			t.Errorf("%s: got %v, with %d slots taken", path, err, len(c.transport.slots))
		}
	}
}

func TestRetryAfterPausesEveryCallOfTheConnection(t *testing.T) {
	busyOnce := func(status int, retryAfter string) *server {
		var once sync.Once
		return serve(t, func(w http.ResponseWriter, _ *http.Request) {
			once.Do(func() {
				w.Header().Set("Retry-After", retryAfter)
				w.WriteHeader(status)
			})
		})
	}

	c, start := connect(t, Settings{URL: busyOnce(http.StatusTooManyRequests, "1").URL}, Limits{}), time.Now()
	wantError(t, c.Delete(t.Context(), "/other"), "HTTP 429")
	if mustRead(t, c); time.Since(start) < time.Second {
		t.Errorf("the next call was answered after %s", time.Since(start))
	}

	// A pause that outlasts the deadline fails calls at once.
	for _, retryAfter := range []string{"120", "4000000000", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)} {
		busy := busyOnce(http.StatusServiceUnavailable, retryAfter)
		c := connect(t, Settings{URL: busy.URL}, Limits{})
		wantError(t, c.Delete(t.Context(), "/"), "HTTP 503")
		wantError(t, c.Delete(t.Context(), "/"), "Retry-After")
		if pause := c.transport.pace.pause(); busy.requests.Load() != 1 || pause > maxPause {
			t.Errorf("Retry-After %s: %d requests and a pause of %s", retryAfter, busy.requests.Load(), pause)
		}
	}

	for _, retryAfter := range []string{"", "soon", "-5"} {
		c := connect(t, Settings{URL: busyOnce(http.StatusServiceUnavailable, retryAfter).URL}, Limits{})
		wantError(t, c.Delete(t.Context(), "/"), "HTTP 503")
		mustRead(t, c)
	}
}

func TestLimitsBoundRateAndCallsInFlight(t *testing.T) {
	var inFlight atomic.Int64
	s := serve(t, func(http.ResponseWriter, *http.Request) {
		defer inFlight.Add(-1)
		if n := inFlight.Add(1); n > 2 {
			t.Errorf("%d calls at once", n)
		}
		time.Sleep(5 * time.Millisecond)
	})
	c, start := connect(t, Settings{URL: s.URL}, Limits{Rate: 50, InFlight: 2}), time.Now()
	var calls sync.WaitGroup
	for range 27 {
		calls.Go(func() { mustRead(t, c) })
	}
	calls.Wait()
	if took := time.Since(start); took < 490*time.Millisecond {
		t.Errorf("27 calls at 50 a second took %s", took)
	}
}

func TestAWorkerThatAnswersNoStatusCallGetsFewAndHoldsUpNoOtherCall(t *testing.T) {
	stuck := make(chan struct{}, 10)
	s := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/status") {
			stuck <- struct{}{}
			<-r.Context().Done()
		}
	})
	c := connect(t, Settings{URL: s.URL}, Limits{InFlight: 4})
	ctx, cancel := context.WithCancel(t.Context())
	var calls sync.WaitGroup
	for range cap(stuck) {
		calls.Go(func() { _, _ = c.Read(ctx, "/admin/v3/sinks/a/b/c/status") })
	}
	<-stuck
	<-stuck
	for range 20 {
		mustRead(t, c)
	}
	if len(stuck) > 0 {
		t.Errorf("%d status calls at once", 2+len(stuck))
	}
	cancel()
	calls.Wait()
}
