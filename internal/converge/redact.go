package converge

import (
	"encoding/json"
	"slices"
	"strings"
)

const (
	maxMessage = 2000
	// maxScanned is how much of a text is searched for secrets and can be shown. It leaves room for long ones.
	maxScanned = 8 * maxMessage
)

var escapeAsJSON = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace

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
	// All secrets are found before any is replaced, or a short one would be found again in "[redacted]".
	hidden := make([]bool, min(len(text), maxScanned))
	for _, secret := range secrets {
		secret = strings.TrimSpace(secret)
		quoted, _ := json.Marshal(secret)
		for _, form := range slices.Compact([]string{secret, escapeAsJSON(secret), string(quoted[1 : len(quoted)-1])}) {
			mark(hidden, text, form)
		}
	}
	var shown []byte
	for i := range hidden {
		if !hidden[i] {
			shown = append(shown, text[i])
		} else if i == 0 || !hidden[i-1] {
			shown = append(shown, "[redacted]"...)
		}
	}
	text = strings.ReplaceAll(string(shown), "\n", "; ")
	if len(text) > maxMessage {
		text = text[:maxMessage] + "..."
	}
	return strings.ToValidUTF8(text, "")
}

// mark notes the bytes at the start of a text that are part of a secret, even of one that goes on beyond them.
func mark(hidden []bool, text, secret string) {
	text = text[:min(len(text), len(hidden)+len(secret))]
	for at := 0; secret != ""; at += len(secret) {
		skipped := strings.Index(text[at:], secret)
		if skipped < 0 {
			return
		}
		at += skipped
		for i := at; i < min(at+len(secret), len(hidden)); i++ {
			hidden[i] = true
		}
	}
}
