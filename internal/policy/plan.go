package policy

import (
	"maps"
	"slices"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

// A Change takes one policy from what was found to what is wanted. For a row that is owned key by
// key, both hold only the keys that differ.
type Change struct {
	Row           *Row
	Found, Wanted Value
}

// Plan returns the changes that make found agree with wanted, in an order that the broker accepts, and the record of owned
// fields that must be stored before any of them is made. A row that is missing from found was not read, so it is neither
// changed nor taken out of the record.
func (t Table) Plan(wanted Values, owned Owned, found Values) ([]Change, Owned) {
	var changes []Change
	// Unknown entries may come from a later release, so they are kept.
	record := slices.DeleteFunc(slices.Clone(owned), func(entry string) bool {
		return slices.ContainsFunc(t, func(r *Row) bool { return Owned{entry}.Has(r.Name) })
	})
	for _, r := range t {
		if _, read := found[r.Name]; !read {
			record = append(record, owned.Of(r.Name)...)
			continue
		}
		change, claims := r.plan(wanted[r.Name], owned, found[r.Name])
		record = append(record, claims...)
		if change.Found != change.Wanted {
			changes = append(changes, change)
		}
	}
	// A write of the whole document can undo the write before it, so those go first.
	slices.SortStableFunc(changes, func(a, b Change) int { return rank(b.Row) - rank(a.Row) })
	return orderQuotas(changes), record
}

func rank(r *Row) int {
	if r.WholeDocument {
		return 1
	}
	return 0
}

func (r *Row) plan(wanted Value, owned Owned, found Value) (Change, Owned) {
	if r.keyed {
		return r.planKeys(decode[members](wanted), owned.Keys(r.Name), decode[members](found))
	}
	change := Change{Row: r, Found: found, Wanted: wanted}
	if wanted == "" && (r.Kept || !owned.Has(r.Name) || !r.IsSet(found)) {
		return Change{}, nil
	}
	if change.DoneAt(found) {
		change = Change{}
	}
	if wanted == "" && owned.WasHandedOver(r.Name) {
		return change, Owned{r.Name}.HandedOver()
	}
	return change, Owned{r.Name}
}

func (r *Row) planKeys(wanted members, owned []string, found members) (Change, Owned) {
	var claims Owned
	from, to := members{}, members{}
	for key, value := range wanted {
		claims = append(claims, r.Name+"/"+key)
		if string(found[key]) != string(value) {
			to[key] = value
			if found[key] != nil {
				from[key] = found[key]
			}
		}
	}
	for _, key := range owned {
		if wanted[key] == nil && found[key] != nil && !r.isDefault(key, found[key]) {
			claims = append(claims, r.Name+"/"+key)
			from[key] = found[key]
		}
	}
	return Change{Row: r, Found: from.value(), Wanted: to.value()}, claims
}

// dropped returns the keys that a change of a keyed row removes.
func (c Change) dropped() []string {
	wanted := decode[members](c.Wanted)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(decode[members](c.Found))), func(key string) bool { return wanted[key] != nil })
}

// DoneAt reports whether a value read from the broker shows that the change has been made.
func (c Change) DoneAt(v Value) bool {
	if c.Row.keyed {
		left, _ := c.Row.planKeys(decode[members](c.Wanted), c.dropped(), decode[members](v))
		return left.Found == left.Wanted
	}
	return v == c.Wanted || !c.Row.IsSet(v) && !c.Row.IsSet(c.Wanted)
}

// Calls returns the calls that make the change. current is what was last read at the row's ReadPath.
func (c Change) Calls(target pulsar.Name, current []byte) []pulsar.Call {
	switch {
	case c.Row.calls != nil:
		return c.Row.calls(c, target, current)
	case c.Row.IsSet(c.Wanted):
		return []pulsar.Call{c.Row.write(target, c.Wanted)}
	}
	return []pulsar.Call{c.Row.remove(target)}
}

// Describe writes both sides of the change for a person.
func (c Change) Describe() (found, wanted string) {
	found, wanted = c.Row.Describe(c.Found), c.Row.Describe(c.Wanted)
	if found == wanted && c.Row.Name == OffloadRow {
		return "other credentials or extra settings", "those declared"
	}
	return found, wanted
}
