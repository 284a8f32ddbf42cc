package clients

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
	"github.com/provider-pulsar/provider-pulsar/internal/version"
)

const (
	maxRedirects = 10
	// maxReply holds the list of a namespace of 100,000 topics with names of the greatest length.
	maxReply = 128 << 20
	// maxPause keeps one wrong Retry-After from stopping a connection for good.
	maxPause = 5 * time.Minute
	// maxStatusCalls leaves a broker some HTTP threads. A functions worker answers no status call while it
	// starts an instance, for which it calls the broker: with every thread waiting, the admin API hangs.
	maxStatusCalls = 2
)

var userAgent = "provider-pulsar/" + version.Version

// A bearer supplies the token of each call.
type bearer interface {
	token(ctx context.Context) (string, error)
	// refused says that the broker did not accept the token.
	refused()
	secrets() []string
}

type fixedToken string

func (f fixedToken) token(context.Context) (string, error) { return string(f), nil }
func (fixedToken) refused()                                {}
func (f fixedToken) secrets() []string                     { return []string{string(f)} }

// A transport paces calls, adds credentials and follows redirects. It reads each reply whole, so that
// no caller can keep a slot or a socket by leaving a body open.
type transport struct {
	next               *http.Transport
	bearer             bearer
	timeout            time.Duration
	limiter            *rate.Limiter
	slots, statusSlots chan struct{}
	// resume is the end of the pause that a Retry-After asked for, in Unix nanoseconds.
	resume atomic.Int64
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(req.Context(), t.timeout)
	defer cancel()

	needed := []chan struct{}{t.slots}
	if strings.Contains(req.URL.Path, "/admin/v3/") && strings.HasSuffix(req.URL.Path, "/status") {
		needed = []chan struct{}{t.statusSlots, t.slots}
	}
	for _, slots := range needed {
		select {
		case slots <- struct{}{}:
			defer func() { <-slots }()
		case <-ctx.Done():
			return nil, fmt.Errorf("%d earlier calls are still unanswered: %w", cap(slots), ctx.Err())
		}
	}
	if err := t.wait(ctx); err != nil {
		return nil, err
	}
	token, err := t.bearer.token(ctx)
	if err != nil {
		return nil, err
	}
	req = req.Clone(ctx)
	req.Header.Set("User-Agent", userAgent)
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	return t.follow(req)
}

// wait returns when the limiter and the broker's last Retry-After both permit a call.
func (t *transport) wait(ctx context.Context) error {
	if err := t.limiter.Wait(ctx); err != nil {
		return err
	}
	for {
		resume := time.Unix(0, t.resume.Load())
		pause := time.Until(resume)
		if pause <= 0 {
			return nil
		}
		if deadline, _ := ctx.Deadline(); resume.After(deadline) {
			return brokerError("the broker asked for a pause, with Retry-After")
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// follow sends a request on to the broker that owns the topic. net/http would drop the credentials on the way.
func (t *transport) follow(req *http.Request) (*http.Response, error) {
	for range maxRedirects + 1 {
		resp, err := t.send(req)
		if err != nil {
			return nil, err
		}
		redirected := resp.StatusCode == http.StatusTemporaryRedirect || resp.StatusCode == http.StatusPermanentRedirect
		replayable := req.Body == nil || req.GetBody != nil
		if !redirected || !replayable || !pulsar.MayRedirect(req.Context()) {
			return resp, nil
		}
		to, err := resp.Location()
		if err != nil {
			return nil, brokerError("the broker redirects without a valid Location")
		}
		if downgrades(req.URL, to) {
			return nil, brokerError("the broker redirects from https to %s://%s, which would expose the credentials", to.Scheme, to.Host)
		}
		req = req.WithContext(req.Context())
		req.URL, req.Host = to, ""
		if req.GetBody != nil {
			if req.Body, err = req.GetBody(); err != nil {
				return nil, err
			}
		}
	}
	return nil, brokerError("the brokers redirect more than %d times", maxRedirects)
}

func (t *transport) send(req *http.Request) (*http.Response, error) {
	start, status := time.Now(), 0
	defer func() { observe(req.Method, status, time.Since(start)) }()

	resp, err := t.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	body, err := readCapped(resp)
	if err != nil {
		return nil, err
	}
	status, resp.Body = resp.StatusCode, io.NopCloser(bytes.NewReader(body))
	switch status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		t.pause(resp.Header.Get("Retry-After"))
	case http.StatusUnauthorized:
		// In JSON, it means that the token is good and its role lacks a right.
		if !json.Valid(body) {
			t.bearer.refused()
		}
	}
	return resp, nil
}

func (t *transport) pause(retryAfter string) {
	var pause time.Duration
	if seconds, err := strconv.ParseUint(retryAfter, 10, 32); err == nil {
		pause = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(retryAfter); err == nil {
		pause = time.Until(date)
	}
	if resume := time.Now().Add(min(pause, maxPause)).UnixNano(); resume > t.resume.Load() {
		t.resume.Store(resume)
	}
}

func readCapped(resp *http.Response) ([]byte, error) {
	defer func() { _ = resp.Body.Close() }()
	if resp.ContentLength <= maxReply {
		body, err := io.ReadAll(io.LimitReader(resp.Body, maxReply+1))
		if len(body) <= maxReply {
			return body, err
		}
	}
	return nil, brokerError("the reply is larger than the limit of %d MiB", maxReply>>20)
}

func downgrades(from, to *url.URL) bool { return from.Scheme == "https" && to.Scheme != "https" }

func brokerError(format string, args ...any) error {
	return reason.New(v1alpha1.ReasonBrokerError, format, args...)
}
