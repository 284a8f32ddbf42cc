package policy

import (
	"cmp"
	"encoding/json"
	"maps"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
)

// ShowDeclared writes what was found for the declared policies into a status.
func (t Table) ShowDeclared(wanted, found Values, into Spec) {
	for _, r := range t {
		v, read := found[r.Name]
		switch {
		case wanted[r.Name] == "" || !read:
		case r.keyed:
			declared, m := decode[members](wanted[r.Name]), decode[members](v)
			maps.DeleteFunc(m, func(key string, _ json.RawMessage) bool { return declared[key] == nil })
			r.Show(m.value(), into)
		case v == "" && r.rest != null:
			r.Show(r.rest, into)
		default:
			r.Show(v, into)
		}
	}
}

// ShowAll writes every policy that is set into a status, or into an exported spec.
func (t Table) ShowAll(found Values, into Spec) {
	for _, r := range t {
		r.Show(r.visible(found[r.Name]), into)
	}
}

// visible returns what is worth showing of a value that nobody declared.
func (r *Row) visible(v Value) Value {
	switch {
	case !r.IsSet(v):
		return ""
	case r.Name == OffloadRow:
		return r.undeclaredOffload(v)
	}
	return v
}

// Inherited returns the namespace's rows that topics fall back on.
func Inherited() Table {
	var t Table
	for _, r := range Topic {
		t = append(t, r.fallbacks()...)
	}
	return t
}

// Fallback returns the namespace's row that a topic's falls back on first, or nil.
func (r *Row) Fallback() *Row {
	if all := r.fallbacks(); len(all) > 0 {
		return all[0]
	}
	return nil
}

// TopicRow returns the topic's row that falls back on a namespace's, or nil.
func (r *Row) TopicRow() *Row {
	for _, row := range Topic {
		if row.fallbacks().Row(r.Name) != nil {
			return row
		}
	}
	return nil
}

func (r *Row) fallbacks() Table {
	names := r.inherits
	if names == nil {
		names = []string{r.Name}
	}
	var t Table
	for _, name := range names {
		if fallback := Namespace.Row(name); fallback != nil && name != PropertiesRow {
			t = append(t, fallback)
		}
	}
	return t
}

// Effective returns the value in force of each of a topic's fields, and where it comes from. Its inputs are the topic's
// local and global policies, its namespace's, and those that the broker reports with applied=true.
func Effective(own, global, inherited, applied Values) map[string]api.EffectivePolicy {
	effective := map[string]api.EffectivePolicy{}
	for _, r := range Topic {
		if r.Name == PropertiesRow {
			continue
		}
		value, source := applied[r.Name], "broker"
		for _, fallback := range r.fallbacks() {
			if fallback.IsSet(inherited[fallback.Name]) {
				value, source = cmp.Or(value, inherited[fallback.Name]), "namespace"
				break
			}
		}
		if r.IsSet(global[r.Name]) {
			value, source = global[r.Name], "global"
		}
		if r.IsSet(own[r.Name]) {
			value, source = own[r.Name], "topic"
		}
		if r.Name == OffloadRow { // The broker merges this one member by member.
			if source != "global" {
				value = cmp.Or(applied[r.Name], value)
			}
			value = r.undeclaredOffload(value)
		}
		for field, shown := range r.render(value) {
			// Both quotas have a policy. The field shows that of the size quota, which comes first.
			if _, taken := effective[field]; !taken {
				effective[field] = api.EffectivePolicy{Value: extv1.JSON{Raw: canonical(shown)}, Source: source}
			}
		}
	}
	return effective
}
