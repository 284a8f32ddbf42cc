package clients

import (
	"context"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/time/rate"
)

// inMemory connects to a handler through pipes, which lets a test run on synctest's clock.
func inMemory(t *testing.T, handle http.HandlerFunc) *Connection {
	l := pipes{make(chan net.Conn), make(chan struct{})}
	server := &http.Server{Handler: handle}
	go func() { _ = server.Serve(l) }()
	t.Cleanup(func() { _ = server.Close() })
	c := connect(t, Settings{URL: "http://127.0.0.1"}, Limits{})
	c.transport.next.DialContext = func(context.Context, string, string) (net.Conn, error) {
		near, far := net.Pipe()
		l.accepted <- far
		return near, nil
	}
	return c
}

type pipes struct {
	accepted chan net.Conn
	closed   chan struct{}
}

func (pipes) Addr() net.Addr { return &net.TCPAddr{} }
func (p pipes) Close() error { close(p.closed); return nil }
func (p pipes) Accept() (net.Conn, error) {
	select {
	case c := <-p.accepted:
		return c, nil
	case <-p.closed:
		return nil, io.EOF
	}
}

func TestConnectionSlowsToTheBrokersLimitAndRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var refused atomic.Int64
		limit := rate.NewLimiter(20, 20)
		c := inMemory(t, func(w http.ResponseWriter, _ *http.Request) {
			if !limit.Allow() {
				refused.Add(1)
				w.WriteHeader(http.StatusTooManyRequests)
			}
		})
		var calls sync.WaitGroup
		for range 10 {
			calls.Go(func() {
				for range 100 {
					mustRead(t, c)
				}
			})
		}
		calls.Wait()
		if n := refused.Load(); n == 0 || n > 200 {
			t.Errorf("1000 reads met %d refusals", n)
		}

		time.Sleep(time.Minute)
		if mustRead(t, c); c.transport.pace.limiter.Limit() != 1000 {
			t.Errorf("a minute after the last refusal, the rate is %v", c.transport.pace.limiter.Limit())
		}
	})
}

func TestLastingRefusalIsReportedAndAWriteIsNeverRepeated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int64
		c := inMemory(t, func(w http.ResponseWriter, _ *http.Request) {
			calls.Add(1)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		if wantError(t, c.Delete(t.Context(), "/"), "HTTP 429"); calls.Load() != 1 {
			t.Errorf("the delete was sent %d times", calls.Load())
		}
		_, err := c.Read(t.Context(), "/")
		if wantError(t, err, "HTTP 429"); calls.Load() > 20 {
			t.Errorf("the read was sent %d times", calls.Load()-1)
		}
	})
}
