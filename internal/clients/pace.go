package clients

import (
	"context"
	"math"
	"net/http"
	"strconv"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// maxPause keeps one wrong Retry-After from stopping a connection for good.
	maxPause = 5 * time.Minute
	// minRate is the fewest calls a second that a connection slows down to.
	minRate = 2
	// recovery is how long a rate that was halved takes to double again.
	recovery = 5 * time.Second
)

// A pace spaces out the calls of one connection. A broker with httpRequestsLimitEnabled answers 429 and does not
// say what rate it would take, so the pace finds out: each refusal halves the rate, which then climbs back.
type pace struct {
	limiter *rate.Limiter
	// full and burst apply while the broker refuses nothing.
	full  float64
	burst int

	mu sync.Mutex
	// reduced is the rate that was set at the time slowed.
	reduced float64
	slowed  time.Time
	// resume is the end of the pause that a Retry-After asked for.
	resume time.Time
}

func newPace(l Limits) *pace {
	return &pace{limiter: rate.NewLimiter(rate.Limit(l.Rate), l.InFlight), full: l.Rate, burst: l.InFlight, reduced: l.Rate}
}

// rate returns the calls a second that are allowed now. The caller holds mu.
func (p *pace) rate() float64 {
	return min(p.full, p.reduced*math.Exp2(float64(time.Since(p.slowed))/float64(recovery)))
}

// wait returns when both the rate and the broker's last Retry-After allow a call.
func (p *pace) wait(ctx context.Context) error {
	p.mu.Lock()
	allowed, burst := p.rate(), p.burst
	if allowed < p.full {
		burst = 1
	}
	p.limiter.SetLimit(rate.Limit(allowed))
	p.limiter.SetBurst(burst)
	p.mu.Unlock()
	if err := p.limiter.Wait(ctx); err != nil {
		return err
	}
	for pause := p.pause(); pause > 0; pause = p.pause() {
		if !sleep(ctx, pause) {
			return brokerError("the broker asked for a pause, with Retry-After")
		}
	}
	return nil
}

func (p *pace) pause() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return time.Until(p.resume)
}

// slowDown takes note of a 429 or 503 in answer to a call that began to wait at some time.
func (p *pace) slowDown(resp *http.Response, began time.Time) {
	var pause time.Duration
	retryAfter := resp.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(retryAfter, 10, 32); err == nil {
		pause = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(retryAfter); err == nil {
		pause = time.Until(date)
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if resume := now.Add(min(pause, maxPause)); resume.After(p.resume) {
		p.resume = resume
	}
	// A call from before the last slowdown says nothing about the present rate.
	if resp.StatusCode == http.StatusTooManyRequests && !began.Before(p.slowed) {
		p.reduced, p.slowed = max(p.rate()/2, minRate), now
	}
}

// sleep waits, and reports whether the context is still good. It does not start a wait that would pass the deadline.
func sleep(ctx context.Context, d time.Duration) bool {
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < d {
		return false
	}
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
