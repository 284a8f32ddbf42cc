package function

import (
	"maps"
	"slices"

	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/converge/document"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// unreported returns the declared code that the worker never reports: any URL, and a function's jar.
// The ownership record stands in for it, with the entry "field/URL" for what was last sent.
func (e *component) unreported() (fields []string) {
	for _, field := range e.codeFields() {
		if url := e.declared.wanted.Text(field); url != "" && (field == "jar" || !isBuiltin(url)) {
			fields = append(fields, field)
		}
	}
	return fields
}

func (e *component) codeEntry(field string) string {
	return field + "/" + e.declared.wanted.Text(field)
}

// withCode adds that code to what was found, if it was sent. An observer has to take it on trust.
// A record with two entries for one field, as after an old copy of the resource was applied, proves neither.
func (e *component) withCode(found document.Object) document.Object {
	found = maps.Clone(found)
	for _, field := range e.unreported() {
		if found != nil && found.Text(field) == "" && (e.sent || converge.IsObserver(e.Resource) || slices.Equal(e.Owned.Of(field), policy.Owned{e.codeEntry(field)})) {
			found.Set(e.declared.wanted.Get(field), field)
		}
	}
	return found
}

// codeRecord leaves out code that is yet to be sent, so that an interrupted reconcile sends it again.
func (e *component) codeRecord(c document.Comparison) (record policy.Owned) {
	for _, field := range e.unreported() {
		if !c.Differs(field) {
			record = append(record, e.codeEntry(field))
		}
	}
	return record
}
