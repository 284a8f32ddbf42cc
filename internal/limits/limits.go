// Package limits decides whether what a resource asks for is within the limits of its allow rules. It does no I/O.
package limits

import (
	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
)

// A Set is the limits of one allow rule.
type Set struct {
	// source names the config and the rule in messages.
	source   string
	ownToken bool
}

// Limits are the sets that apply to a resource. It must keep within them all. The zero value limits nothing.
type Limits []*Set

// Parse checks the limits of a rule. source names them in messages.
func Parse(spec *v1alpha1.Limits, source string) (*Set, error) {
	return &Set{source: source, ownToken: spec.RequireOwnToken}, nil
}

// OwnTokenRequiredBy names the limit that has a Sink, Source or Function bring its own token, or returns "".
func (ls Limits) OwnTokenRequiredBy() string {
	for _, s := range ls {
		if s.ownToken {
			return s.source + ".requireOwnToken"
		}
	}
	return ""
}
