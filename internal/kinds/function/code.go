package function

import (
	"maps"
	"slices"

	"github.com/provider-pulsar/provider-pulsar/internal/converge/document"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// unreported returns the declared code that the worker never reports: any URL, and a function's jar.
// The ownership record stands in for it, with the entry "field/URL" for what was last sent.
func (e *Component) unreported() (fields []string) {
	for _, field := range e.codeFields() {
		if url := e.declared.wanted.Text(field); url != "" && (field == "jar" || !isBuiltin(url)) {
			fields = append(fields, field)
		}
	}
	return fields
}

func (e *Component) codeEntry(field string) string {
	return field + "/" + e.declared.wanted.Text(field)
}

// withCode adds that code to what was found, if it was sent. An observer has to take it on trust.
func (e *Component) withCode(found document.Object) document.Object {
	o := e.Options()
	found = maps.Clone(found)
	for _, field := range e.unreported() {
		if found != nil && found.Text(field) == "" && (e.sent || o.Observer || slices.Contains(o.Owned, e.codeEntry(field))) {
			found.Set(e.declared.wanted.Get(field), field)
		}
	}
	return found
}

// codeRecord leaves out code that is yet to be sent, so that an interrupted pass sends it again.
func (e *Component) codeRecord(c document.Comparison) (record policy.Owned) {
	for _, field := range e.unreported() {
		if !c.Differs(field) {
			record = append(record, e.codeEntry(field))
		}
	}
	return record
}
