package policy

// Danger says which clients a change can shut out, or returns "".
func (c Change) Danger() string {
	if c.Row.Name == "subscriptionAuthMode" && decode[string](c.Wanted) == "Prefix" {
		return "consumers are refused unless their subscription's name starts with their role"
	}
	return ""
}
