package diff

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// An Action is what applying or removing a resource would do.
type Action string

// The actions. A resource that failed may still have changes, which the provider would make.
const (
	Unchanged Action = "unchanged"
	Create    Action = "create"
	Update    Action = "update"
	Delete    Action = "delete"
	Failed    Action = "error"
)

// A Report has an entry for each resource.
type Report struct {
	Resources []Entry `json:"resources"`
	// Warnings say what is not compared.
	Warnings []string `json:"warnings,omitempty"`
	Summary  Summary  `json:"summary"`
}

// An Entry says what applying or removing one resource would do.
type Entry struct {
	File       string `json:"file"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
	PulsarName string `json:"pulsarName,omitempty"`
	Action     Action `json:"action"`
	// RenamedFrom names the removed resource that hands over to this one.
	RenamedFrom string    `json:"renamedFrom,omitempty"`
	Deletion    *Deletion `json:"deletion,omitempty"`
	Changes     []Change  `json:"changes,omitempty"`
	// AcceptLoss is the line of YAML that accepts the changes, if they are not accepted yet.
	AcceptLoss string   `json:"acceptLoss,omitempty"`
	Errors     []string `json:"errors,omitempty"`
	Notes      []string `json:"notes,omitempty"`
}

// A Deletion says what removing a resource would do in Pulsar.
type Deletion struct {
	// Risk is empty if nothing would be deleted there.
	Risk string `json:"risk,omitempty"`
	// Held says what the deletion would wait for now.
	Held string `json:"held,omitempty"`
	Note string `json:"note,omitempty"`
}

// A Change is one field's. Its values are text for people.
type Change struct {
	Field string `json:"field"`
	// Found is empty for what is yet to be created.
	Found  string `json:"found,omitempty"`
	Wanted string `json:"wanted"`
	// Inherited is the value in force on the side that is unset.
	Inherited string `json:"inherited,omitempty"`
	// Topics is set for a namespace's policy that topics inherit.
	Topics *Topics `json:"topics,omitempty"`
	// Risk says how the change could lose messages, and Loss what it would lose now.
	Risk string `json:"risk,omitempty"`
	Loss string `json:"loss,omitempty"`
	// Accepted is true if acceptLoss covers the Risk.
	Accepted bool `json:"accepted,omitempty"`
	// Danger is any other risk: whom the change shuts out, or what it leaves unprotected.
	Danger string `json:"danger,omitempty"`
	// Held names the guard that would hold the change, and Waits another change that it would wait for.
	Held  string `json:"held,omitempty"`
	Waits string `json:"waits,omitempty"`
	// Refused is true if a limit or the broker would refuse it. The entry's errors say why.
	Refused bool   `json:"refused,omitempty"`
	Warning string `json:"warning,omitempty"`
	Note    string `json:"note,omitempty"`
}

// Topics counts a namespace's persistent topics.
type Topics struct {
	Inheriting int `json:"inheriting"`
	All        int `json:"all"`
}

// A Summary counts resources by action, and their risks.
type Summary struct {
	Create    int `json:"create"`
	Update    int `json:"update"`
	Delete    int `json:"delete,omitempty"`
	Unchanged int `json:"unchanged"`
	Errors    int `json:"errors"`
	// Risks counts the changes that could lose messages.
	Risks int `json:"risks"`
	// Unaccepted counts those that no acceptLoss covers, with the dangers and the deletions from Pulsar.
	Unaccepted int `json:"unaccepted,omitempty"`
}

func newEntry(d manifest.Document) Entry {
	return Entry{File: d.File, Kind: d.Kind, Namespace: d.Namespace, Name: cmp.Or(d.Name, d.GenerateName), Action: Unchanged}
}

func (e *Entry) fail(err error) { e.Action, e.Errors = Failed, append(e.Errors, err.Error()) }

func (e *Entry) add(c converge.Change) {
	shown := Change{Field: c.Field, Found: c.Found, Wanted: c.Wanted, Risk: c.Effect.Risk, Danger: c.Danger, Warning: c.Warning, Note: c.Note}
	switch {
	case c.Effect.Before != "" && c.Policy.Found == "":
		shown.Inherited = c.Policy.Row.Describe(c.Effect.Before)
	case c.Effect.After != "" && c.Policy.Wanted == "":
		shown.Inherited = c.Policy.Row.Describe(c.Effect.After)
	}
	if e.Changes = append(e.Changes, shown); e.Action == Unchanged {
		e.Action = Update
	}
}

// unaccepted describes each of the entry's risks that is not accepted.
func (e Entry) unaccepted() (risks []string) {
	if e.Deletion != nil && e.Deletion.Risk != "" {
		risks = append(risks, e.Deletion.Risk)
	}
	for _, c := range e.Changes {
		if c.Risk != "" && !c.Accepted {
			risks = append(risks, c.Field+": "+c.Risk)
		}
		if c.Danger != "" {
			risks = append(risks, c.Field+": "+c.Danger)
		}
	}
	return risks
}

func (r *Report) summarise() {
	s := &r.Summary
	counts := map[Action]*int{Create: &s.Create, Update: &s.Update, Delete: &s.Delete, Unchanged: &s.Unchanged, Failed: &s.Errors}
	for _, entry := range r.Resources {
		*counts[entry.Action]++
		s.Unaccepted += len(entry.unaccepted())
		for _, change := range entry.Changes {
			if change.Risk != "" {
				s.Risks++
			}
		}
	}
}

func (s Summary) String() string {
	text := fmt.Sprintf("%d to create, %d to update", s.Create, s.Update)
	if s.Delete > 0 {
		text += fmt.Sprintf(", %d to delete", s.Delete)
	}
	text += fmt.Sprintf(", %d unchanged", s.Unchanged)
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
