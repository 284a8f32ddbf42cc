package policy

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// Owned is the record of owned fields: what a resource has declared and not yet un-set. It has the names of policies, and
// "policy/key" for those that are owned key by key.
type Owned []string

// ParseOwned reads the record from its annotation.
func ParseOwned(text string) (Owned, error) {
	var o Owned
	if text != "" && json.Unmarshal([]byte(text), &o) != nil {
		return nil, errors.New(`must be a JSON array of field names, such as ["messageTTL"]`)
	}
	return o, nil
}

// String returns the annotation's text, which is empty for an empty record.
func (o Owned) String() string {
	if len(o) == 0 {
		return ""
	}
	return string(encode(slices.Compact(slices.Sorted(slices.Values(o)))))
}

// Of returns the entries of one policy.
func (o Owned) Of(policy string) Owned {
	var entries Owned
	for _, entry := range o {
		if name, _, _ := strings.Cut(entry, "/"); name == policy {
			entries = append(entries, entry)
		}
	}
	return entries
}

// Has reports whether a policy, or any key of it, is owned.
func (o Owned) Has(policy string) bool { return len(o.Of(policy)) > 0 }

// Keys returns the owned keys of a policy.
func (o Owned) Keys(policy string) []string {
	var keys []string
	for _, entry := range o {
		if key, ok := strings.CutPrefix(entry, policy+"/"); ok {
			keys = append(keys, key)
		}
	}
	return keys
}

// handedOver ends the entry that marks a policy as declared only by an earlier owner. The mark lasts until
// the policy is declared again or un-set.
const handedOver = "/handed-over"

// RolesField is a Subscription's list of roles, which is owned role by role. RolesHandedOver is its form of that mark,
// since a role can have any name.
const (
	RolesField      = "roles"
	RolesHandedOver = "roles-handed-over"
)

// HandedOver returns the record with that mark on each policy that can lose messages, and on a subscription's roles.
func (o Owned) HandedOver() Owned {
	marked := slices.Clone(o)
	for _, entry := range o {
		if row := Topic.Row(entry); row != nil && row.Risky() {
			marked = append(marked, entry+handedOver)
		}
	}
	if o.Has(RolesField) {
		marked = append(marked, RolesHandedOver)
	}
	return marked
}

// WasHandedOver reports whether a policy has that mark.
func (o Owned) WasHandedOver(policy string) bool { return slices.Contains(o, policy+handedOver) }
