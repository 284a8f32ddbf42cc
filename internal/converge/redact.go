package converge

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

const maxMessage = 2000

// A Redactor keeps secrets out of messages.
type Redactor struct {
	// Credentials, if set, returns those of the connection, which can be renewed at any time.
	Credentials func() []string

	secrets []string
}

// Redact notes values that no message may show.
func (r *Redactor) Redact(values ...string) { r.secrets = append(r.secrets, values...) }

// Clean makes a text fit for a condition, an event or the log: one bounded line with no secret.
// Brokers echo what they refuse, as it was sent or as JSON.
func (r *Redactor) Clean(text string) string {
	secrets := r.secrets
	if r.Credentials != nil {
		secrets = slices.Concat(secrets, r.Credentials())
	}
	var forms []string
	for _, secret := range secrets {
		secret = strings.TrimSpace(secret)
		quoted, _ := json.Marshal(secret)
		escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(secret)
		forms = append(forms, secret, escaped, string(quoted[1:len(quoted)-1]))
	}
	slices.SortFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, form := range forms {
		if form != "" {
			text = strings.ReplaceAll(text, form, "[redacted]")
		}
	}
	text = strings.ReplaceAll(text, "\n", "; ")
	if len(text) > maxMessage {
		text = text[:maxMessage] + "..."
	}
	return strings.ToValidUTF8(text, "")
}
