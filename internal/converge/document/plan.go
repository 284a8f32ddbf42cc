package document

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// A Store is where a document is kept.
type Store interface {
	// Write replaces the document.
	Write(ctx context.Context, w *converge.Writer, next Object) error
	// Confirm reads the document back until stored returns true.
	Confirm(ctx context.Context, w *converge.Writer, stored func(found Object) bool) error
}

// Plan returns a change for each top-level setting that differs. They share one write, which the first one makes.
// fromSecrets names the settings that Secrets fill, as the record of owned fields does.
func (c Comparison) Plan(store Store, fromSecrets []string) converge.Plan {
	plan := converge.Plan{Exists: true, Owned: c.Owned}
	var fields []string
	for _, d := range c.differences {
		if d.Rule.Fixed {
			found, wanted := describe([]difference{d})
			plan.Problems = append(plan.Problems, Immutable(d.Path[0], found, wanted))
		} else {
			fields = append(fields, d.Path[0])
		}
	}

	var written bool
	var refusal error
	fields = slices.Compact(fields)
	for _, field := range fields {
		change := converge.Change{Field: field, Shares: converge.Without(fields, []string{field})}
		change.Found, change.Wanted = describe(c.changeable(field))
		change.FromSecrets = !slices.ContainsFunc(c.changeable(field), func(d difference) bool { return !slices.Contains(fromSecrets, entry(d.Path)) })
		change.Apply = func(ctx context.Context, w *converge.Writer) error {
			if refusal != nil {
				return reason.New(converge.Reason(refusal), "part of the same update")
			}
			if !written {
				if written, refusal = true, store.Write(ctx, w, c.Next); refusal != nil {
					return refusal
				}
			}
			return store.Confirm(ctx, w, func(found Object) bool { return found != nil && !c.again(found).Differs(field) })
		}
		plan.Changes = append(plan.Changes, change)
	}
	return plan
}

// Creation is the plan for a document that does not exist. Its changes only tell what creating it sets.
func (c Comparison) Creation() converge.Plan {
	plan := converge.Plan{Owned: c.Owned}
	byField := map[string][]difference{}
	for _, d := range c.differences {
		byField[d.Path[0]] = append(byField[d.Path[0]], d)
	}
	for _, field := range slices.Sorted(maps.Keys(byField)) {
		found, wanted := describe(byField[field])
		plan.Changes = append(plan.Changes, converge.Change{Field: field, Found: found, Wanted: wanted})
	}
	return plan
}

// Immutable returns the error for a setting that differs and that Pulsar cannot change.
func Immutable(field, found, wanted string) error {
	return reason.New(v1alpha1.ReasonInvalidSpec,
		"%s: found %s, wanted %s, and Pulsar cannot change it; declare what was found, or delete the resource and create it again", field, found, wanted)
}

// Differs reports whether a write would change a top-level setting.
func (c Comparison) Differs(field string) bool { return len(c.changeable(field)) > 0 }

func (c Comparison) changeable(field string) []difference {
	return slices.DeleteFunc(slices.Clone(c.differences), func(d difference) bool { return d.Rule.Fixed || d.Path[0] != field })
}

// describe never shows a Private value.
func describe(differences []difference) (found, wanted string) {
	var from, to []string
	for _, d := range differences {
		say := func(value, private string) string {
			switch {
			case value == "":
				value = "unset"
			case d.Rule.Private:
				value = private
			}
			return strings.TrimSpace(entry(d.Path[1:]) + " " + value)
		}
		from, to = append(from, say(d.Found, "set")), append(to, say(d.Wanted, "as declared"))
	}
	return strings.Join(from, ", "), strings.Join(to, ", ")
}
