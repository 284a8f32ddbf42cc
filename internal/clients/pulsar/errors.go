package pulsar

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// An Error is a reply with a status other than 2xx, or one that cannot be understood.
type Error struct {
	Status int
	// Reason is the broker's explanation, without markup or stack trace. It may echo what was sent.
	Reason string
	// FromBroker is true if the answer has the form of Pulsar's own. A proxy's page, and the page for
	// a path that Pulsar does not serve, do not.
	FromBroker bool
	// jettyPage is true for an error page of the broker's own web server.
	jettyPage bool
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s (HTTP %d)", e.Reason, e.Status)
}

// Unreachable is the error of a call that got no complete reply. The call may still have taken effect.
type Unreachable struct{ Err error }

// volatile matches a socket's local port and the time of day, which would change a status at every retry.
var volatile = regexp.MustCompile(`\S+:\d+->|current time \S+ is `)

func (u *Unreachable) Error() string {
	return "no answer from the broker: " + volatile.ReplaceAllString(u.Err.Error(), "")
}

func (u *Unreachable) Unwrap() error { return u.Err }

// Status returns the HTTP status of an *Error, else 0.
func Status(err error) int {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Status
	}
	return 0
}

// IsNotFound reports whether the broker itself said that something does not exist.
func IsNotFound(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.FromBroker && e.Status == http.StatusNotFound
}

// isUnserved reports whether the broker itself, and not a proxy in front of it, said that it has no such endpoint.
func isUnserved(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.jettyPage && e.Status == http.StatusNotFound
}

// IgnoreNotFound returns nil in place of an error for which IsNotFound holds.
func IgnoreNotFound(err error) error {
	if IsNotFound(err) {
		return nil
	}
	return err
}

// IsUnauthenticated reports whether the credentials were refused. Pulsar also answers 401 to a role
// that lacks a right, but then in JSON.
func IsUnauthenticated(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Status == http.StatusUnauthorized && !e.FromBroker
}

// IsForbidden reports whether the role lacks a right.
func IsForbidden(err error) bool {
	status := Status(err)
	return status == http.StatusForbidden || status == http.StatusUnauthorized && !IsUnauthenticated(err)
}

// IsMute reports whether a reply has its status and no explanation.
func IsMute(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Reason == http.StatusText(e.Status)
}

// IsThrottled reports whether the broker refused a call because it gets too many.
func IsThrottled(err error) bool { return Status(err) == http.StatusTooManyRequests }

// SaysThrottled is IsThrottled for the text of an error, as a condition keeps it.
func SaysThrottled(message string) bool {
	return strings.HasSuffix(message, (&Error{Status: http.StatusTooManyRequests}).Error())
}

// IsRefusal reports whether the broker understood a call and will not do it, as opposed to being unable to.
func IsRefusal(err error) bool {
	status := Status(err)
	return status/100 == 4 && !IsThrottled(err) && status != http.StatusRequestTimeout && !IsUnauthenticated(err)
}

var (
	htmlTitle    = regexp.MustCompile(`(?is)<title>\s*(?:Error \d+ )?(.*?)</title>`)
	traceMessage = regexp.MustCompile(`(?s)Message: (.*?)\s+Stacktrace:`)
	traceFrames  = regexp.MustCompile(`(?s)\s+at [\w.$/]+\(.*`)
	javaClass    = regexp.MustCompile(`\b(?:[a-z]\w*\.){2,}[\w$]*(?:Exception|Error): `)
)

func newError(status int, body []byte) *Error {
	e := &Error{Status: status}
	var reply struct {
		Reason *string `json:"reason"`
	}
	if json.Unmarshal(body, &reply) == nil && reply.Reason != nil {
		e.Reason, e.FromBroker = *reply.Reason, true
	} else if m := htmlTitle.FindSubmatch(body); m != nil {
		e.Reason, e.jettyPage = html.UnescapeString(string(m[1])), bytes.Contains(body, []byte("<th>URI:</th>"))
	} else if traceMessage.Match(body) {
		e.Reason = string(body)
	}
	if m := traceMessage.FindStringSubmatch(e.Reason); m != nil {
		e.Reason = m[1]
	}
	e.Reason = strings.TrimSpace(javaClass.ReplaceAllString(traceFrames.ReplaceAllString(e.Reason, ""), ""))
	if e.Reason == "" {
		e.Reason = http.StatusText(status)
	}
	return e
}

// Cause strips the method and URL that the admin library's errors start with.
func Cause(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
