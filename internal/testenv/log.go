package testenv

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A LogLine is a line of the provider's log.
type LogLine struct {
	Level, Msg                        string
	Kind, Namespace, Name, PulsarName string
	Field, Found, Wanted, Warning     string
	Reason, Message, Was              string
	Attempted, Error, Flag            string
	Calls, OtherFields                []string
}

// String is the line's msg, and its reason, field or flag if it has one.
func (l LogLine) String() string { return strings.TrimSpace(l.Msg + " " + l.Reason + l.Field + l.Flag) }

// Lines returns the provider's log without what --debug adds. Each line must be JSON.
func (p *Provider) Lines(t T) (lines []LogLine) {
	t.Helper()
	for text := range strings.Lines(p.Log(t)) {
		// The last line may be half written.
		if strings.Contains(text, `"level":"debug"`) || !strings.HasSuffix(text, "\n") {
			continue
		}
		var line LogLine
		if err := json.Unmarshal([]byte(text), &line); err != nil {
			t.Fatalf("%s has %q: %v", p.LogFile, text, err)
		}
		lines = append(lines, line)
	}
	return lines
}

// Trail returns the lines about an object.
func (p *Provider) Trail(o *Object) []LogLine {
	o.in.t.Helper()
	return slices.DeleteFunc(p.Lines(o.in.t), func(l LogLine) bool { return l.Kind != o.kind || l.Namespace != o.in.Name || l.Name != o.Name })
}

// WaitLine waits until the log has a line about an object that reads as want, and returns the first.
func (p *Provider) WaitLine(o *Object, want string) (found LogLine) {
	o.in.t.Helper()
	Eventually(o.in.t, func() error {
		trail := p.Trail(o)
		for _, found = range trail {
			if found.String() == want {
				return nil
			}
		}
		return fmt.Errorf("the log of %s lacks %q: %q", o, want, trail)
	})
	return found
}

// ExpectRotation checks that a new value from a Secret has been written to a field, and that nothing was called drift.
func (p *Provider) ExpectRotation(o *Object, field string) {
	o.in.t.Helper()
	p.WaitLine(o, "Rotated "+field)
	// The reconcile that wrote it has ended, and the next has stored the Secret's version.
	o.Reconcile(2).WaitReady().WaitEvent("UpdatedExternalResource", field)
	for _, event := range o.Events() {
		if event.Reason == "DriftRepaired" {
			o.in.t.Errorf("%s has the event DriftRepaired: %s", o, event.Message)
		}
	}
	if trail := p.Trail(o); slices.ContainsFunc(trail, func(l LogLine) bool { return l.Msg == "DriftRepaired" }) {
		o.in.t.Errorf("the log of %s reports drift: %q", o, trail)
	}
}
