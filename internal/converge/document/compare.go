package document

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// A Table has the rules of an object's members. One that it does not list has the zero Rule:
// it is compared whole, and un-set by leaving it out.
type Table map[string]Rule

// With returns the rules of both tables.
func (t Table) With(more Table) Table {
	both := maps.Clone(t)
	maps.Copy(both, more)
	return both
}

// A Rule says all that is particular to one setting.
type Rule struct {
	// Members, or Each for a map, says that the setting is an object whose members are owned one by one.
	Members Table
	Each    *Rule
	// Unit is for such an object if it cannot stand without its declared members, and goes with the last of them.
	Unit bool
	// Unset is the JSON that un-sets it, and that Pulsar may report in place of nothing.
	Unset string
	// Kept is for what Pulsar cannot un-set.
	Kept bool
	// Fixed is for what Pulsar cannot change.
	Fixed bool
	// Private is for what may be a credential.
	Private bool
}

func (r Rule) isUnset(value string) bool { return value == "" || value == r.Unset }

func (r Rule) member(name string) Rule {
	if r.Each != nil {
		return *r.Each
	}
	return r.Members[name]
}

// A difference is one setting that is not as wanted.
type difference struct {
	Path []string
	Rule Rule
	// Found and Wanted are JSON, or "" for no value.
	Found, Wanted string
}

const minCredential = 6

// A Comparison is the result of Compare.
type Comparison struct {
	// Next is what was found, with every difference mended that can be.
	Next Object
	// Owned is all that is declared and could be un-set, and all that is still to be un-set.
	Owned policy.Owned
	// Declared and All are what was found and is not Private: of the wanted settings, and of all.
	Declared, All Object
	// Undisclosed are the strings in the Private values that were found and are not the wanted ones,
	// such as a password before its rotation. Those too short to be told from other words are left out.
	Undisclosed []string

	differences []difference
	// again makes the same comparison with what is found later.
	again func(found Object) Comparison
}

// Compare compares the wanted settings, and the owned ones that are no longer wanted, with those found.
func (t Table) Compare(wanted Object, owned policy.Owned, found Object) Comparison {
	c := Comparison{Next: Object{}, Declared: Object{}, All: Object{}}
	c.again = func(found Object) Comparison { return t.Compare(wanted, owned, found) }
	maps.Copy(c.Next, found)
	c.members(Rule{Members: t}, nil, wanted, owned, found)
	return c
}

func (c *Comparison) members(r Rule, parent []string, wanted Object, owned policy.Owned, found Object) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(append(wanted.Keys(), found.Keys()...)))) {
		rule, path := r.member(name), append(slices.Clone(parent), name)
		switch {
		case rule.Members == nil && rule.Each == nil:
			c.show(rule, path, wanted.Get(name), found.Get(name))
			c.value(rule, path, wanted.Get(name), slices.Contains(owned, entry(path)), found.Get(name))
		case rule.Unit && wanted.Get(name) == nil:
			c.members(rule, path, nil, nil, found.Child(name))
			rule.Private = true // Some member may be.
			c.value(rule, path, nil, slices.ContainsFunc(owned, func(e string) bool { return strings.HasPrefix(e+"/", entry(path)+"/") }), found.Get(name))
		default:
			c.members(rule, path, wanted.Child(name), owned, found.Child(name))
		}
	}
}

func entry(path []string) string { return strings.Join(path, "/") }

func (c *Comparison) show(r Rule, path []string, wanted, found json.RawMessage) {
	value := canonical(found)
	switch {
	case value == "":
	case !r.Private:
		c.All.Set(json.RawMessage(value), path...)
		if wanted != nil {
			c.Declared.Set(json.RawMessage(value), path...)
		}
	case value != canonical(wanted):
		c.Undisclosed = append(c.Undisclosed, slices.DeleteFunc(texts(found), func(s string) bool { return len(s) < minCredential })...)
	}
}

func (c *Comparison) value(r Rule, path []string, wanted json.RawMessage, owned bool, found json.RawMessage) {
	d := difference{Path: path, Rule: r, Found: canonical(found), Wanted: canonical(wanted)}
	removable := !r.Kept && !r.Fixed
	if wanted == nil && (!owned || !removable || r.isUnset(d.Found)) {
		return
	}
	if removable {
		c.Owned = append(c.Owned, entry(path))
	}
	if d.Found == d.Wanted || r.isUnset(d.Found) && r.isUnset(d.Wanted) {
		return
	}
	c.differences = append(c.differences, d)
	if wanted == nil && r.Unset != "" {
		wanted = json.RawMessage(r.Unset)
	}
	if !r.Fixed {
		c.Next.Set(wanted, path...)
	}
}
