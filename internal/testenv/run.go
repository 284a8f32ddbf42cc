// Package testenv starts real servers on loopback, with no Docker: Kubernetes,
// Pulsar and the provider itself. It serves the tests, the demo and the
// benchmark, and shares no code with the product that they check.
//
// Nothing here returns an error. Each call takes a T, fails it when something
// goes wrong, and stops what it started when that T ends.
package testenv

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// T is the part of testing.TB that this package needs. Run and Main supply one
// outside a test.
type T interface {
	Helper()
	Logf(format string, args ...any)
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
	Failed() bool
	Cleanup(func())
}

// Main is the body of a TestMain whose tests share the servers that setup starts.
func Main(m interface{ Run() int }, setup func(T)) {
	Run(func(t T) {
		setup(t)
		if m.Run() != 0 {
			t.Errorf("some tests failed")
		}
	})
}

// Run is the body of a main function. It calls f, cleans up when f ends or the
// program is interrupted, and exits.
func Run(f func(T)) {
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	p, code := &program{}, 0
	select {
	case <-spawn(func() { f(p) }):
	case <-interrupted.Done():
		code = 130
	}
	stop()
	for cleanup := p.pop(); cleanup != nil; cleanup = p.pop() {
		<-spawn(cleanup)
	}
	if p.Failed() {
		code = 1
	}
	os.Exit(code)
}

// spawn gives f a goroutine of its own, which Fatalf may end.
func spawn(f func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
	}()
	return done
}

type program struct {
	failed   atomic.Bool
	mu       sync.Mutex
	cleanups []func()
}

func (p *program) Helper()      {}
func (p *program) Failed() bool { return p.failed.Load() }

func (p *program) Logf(format string, args ...any) {
	fmt.Fprintf(os.Stderr, format+"\n", args...)
}

func (p *program) Errorf(format string, args ...any) {
	p.failed.Store(true)
	p.Logf(format, args...)
}

func (p *program) Fatalf(format string, args ...any) {
	p.Errorf(format, args...)
	runtime.Goexit()
}

func (p *program) Cleanup(f func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cleanups = append(p.cleanups, f)
}

func (p *program) pop() func() {
	p.mu.Lock()
	defer p.mu.Unlock()
	last := len(p.cleanups) - 1
	if last < 0 {
		return nil
	}
	f := p.cleanups[last]
	p.cleanups = p.cleanups[:last]
	return f
}

// Check fails t at once if there is an error.
func Check(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// Patience bounds every wait for a condition. It is long because only a failure uses it up.
const Patience = 2 * time.Minute

// Eventually calls f until it returns nil, and fails t with its last error when Patience runs out.
func Eventually(t T, f func() error) {
	t.Helper()
	Within(t, Patience, f)
}

// Within is Eventually with a limit of the caller's choice.
func Within(t T, limit time.Duration, f func() error) {
	t.Helper()
	deadline := time.Now().Add(limit)
	for pause := 25 * time.Millisecond; ; pause = min(2*pause, 400*time.Millisecond) {
		err := f()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("after %s: %v", limit, err)
		}
		time.Sleep(pause)
	}
}
