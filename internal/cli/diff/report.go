package diff

import (
	"encoding/json"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
)

// An Action is what applying a resource would do.
type Action string

// The actions. A resource that failed may still have changes, which the provider would make.
const (
	Unchanged Action = "unchanged"
	Create    Action = "create"
	Update    Action = "update"
	Failed    Action = "error"
)

// A Report has an entry for each resource.
type Report struct {
	Resources []Entry `json:"resources"`
	Summary   Summary `json:"summary"`
}

// An Entry says what applying one resource would do.
type Entry struct {
	File       string   `json:"file"`
	Kind       string   `json:"kind"`
	Namespace  string   `json:"namespace,omitempty"`
	Name       string   `json:"name"`
	PulsarName string   `json:"pulsarName,omitempty"`
	Action     Action   `json:"action"`
	Changes    []Change `json:"changes,omitempty"`
	Errors     []string `json:"errors,omitempty"`
	Notes      []string `json:"notes,omitempty"`
}

// A Change is one field's. Its values are text for people.
type Change struct {
	Field string `json:"field"`
	// Found is empty for what is yet to be created.
	Found  string `json:"found,omitempty"`
	Wanted string `json:"wanted"`
	// Inherited is the value in force on the side that is unset.
	Inherited string `json:"inherited,omitempty"`
	// Risk says how the change could lose messages.
	Risk string `json:"risk,omitempty"`
	Note string `json:"note,omitempty"`
}

// A Summary counts resources by action, and the changes that could lose messages.
type Summary struct {
	Create    int `json:"create"`
	Update    int `json:"update"`
	Unchanged int `json:"unchanged"`
	Errors    int `json:"errors"`
	Risks     int `json:"risks"`
}

func newEntry(d manifest.Document) Entry {
	return Entry{File: d.File, Kind: d.Kind, Namespace: d.Namespace, Name: d.Name, Action: Unchanged}
}

func (e *Entry) fail(err error) { e.Action, e.Errors = Failed, append(e.Errors, err.Error()) }

func (r *Report) summarise() {
	s := &r.Summary
	counts := map[Action]*int{Create: &s.Create, Update: &s.Update, Unchanged: &s.Unchanged, Failed: &s.Errors}
	for _, entry := range r.Resources {
		*counts[entry.Action]++
		for _, change := range entry.Changes {
			if change.Risk != "" {
				s.Risks++
			}
		}
	}
}

func (s Summary) String() string {
	text := fmt.Sprintf("%d to create, %d to update, %d unchanged", s.Create, s.Update, s.Unchanged)
	if s.Errors > 0 {
		text += fmt.Sprintf(", %d with errors", s.Errors)
	}
	if s.Risks > 0 {
		text += fmt.Sprintf("; %d of the changes could lose messages", s.Risks)
	}
	return text
}

// WriteJSON prints the whole report.
func (r Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r)
}

// WriteText prints the changes to out, so that it stays empty if there are none, and all else to messages.
func (r Report) WriteText(out, messages io.Writer) error {
	var changes, rest strings.Builder
	for _, entry := range r.Resources {
		entry.writeChanges(&changes)
		source := fmt.Sprintf("%s: %s %s", entry.File, entry.Kind, path.Join(entry.Namespace, entry.Name))
		for _, note := range entry.Notes {
			fmt.Fprintf(&rest, "warning: %s: %s\n", source, note)
		}
		for _, err := range entry.Errors {
			fmt.Fprintf(&rest, "error: %s: %s\n", source, err)
		}
	}
	if _, err := io.WriteString(out, changes.String()); err != nil {
		return err
	}
	_, err := fmt.Fprintf(messages, "%s%s\n", &rest, r.Summary)
	return err
}

func (e Entry) writeChanges(w *strings.Builder) {
	if e.Action != Create && len(e.Changes) == 0 {
		return
	}
	sign := map[Action]string{Create: "+", Update: "~", Failed: "!"}[e.Action]
	fmt.Fprintf(w, "%s %s %s\n", sign, e.Kind, e.PulsarName)
	for _, c := range e.Changes {
		side := func(value string) string {
			if value == "unset" && c.Inherited != "" {
				return "inherited " + c.Inherited
			}
			return value
		}
		if c.Found == "" {
			fmt.Fprintf(w, "    %s: %s\n", c.Field, c.Wanted)
		} else {
			fmt.Fprintf(w, "    %s: %s -> %s\n", c.Field, side(c.Found), side(c.Wanted))
		}
		if c.Note != "" {
			fmt.Fprintf(w, "      %s\n", c.Note)
		}
		if c.Risk != "" {
			fmt.Fprintf(w, "      COULD LOSE MESSAGES: %s\n", c.Risk)
		}
	}
}
