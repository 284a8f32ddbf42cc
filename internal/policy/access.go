package policy

import (
	"slices"
	"strings"
)

// Danger says which clients a change can shut out, or returns "".
func (c Change) Danger() string {
	switch c.Row.Name {
	case "subscriptionAuthMode":
		if decode[string](c.Wanted) == "Prefix" {
			return "consumers are refused unless their subscription's name starts with their role"
		}
	case "encryptionRequired":
		if decode[bool](c.Wanted) {
			return "producers that do not encrypt are refused"
		}
	case "subscriptionTypesEnabled":
		// An empty list allows every type.
		was, now := c.Found.List(), c.Wanted.List()
		if len(now) > 0 && (len(was) == 0 || slices.ContainsFunc(was, func(t string) bool { return !slices.Contains(now, t) })) {
			return "consumers are refused unless their subscription's type is one of " + strings.Join(now, ", ")
		}
	}
	return ""
}
