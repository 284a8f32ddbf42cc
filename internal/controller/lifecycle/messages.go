package lifecycle

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

const maxMessage = 2000

// Clean makes a text fit for a condition, an event or the log: one bounded line with no secret.
// Brokers echo what they refuse, as it was sent or as JSON.
func (p *Pass) Clean(text string) string {
	secrets := p.secrets
	if p.connection != nil {
		secrets = slices.Concat(secrets, p.connection.Secrets())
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
