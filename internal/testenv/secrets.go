package testenv

import (
	"encoding/base64"
	"strings"
	"sync"
)

var secrets sync.Map

// Secret registers a value that must never show, and returns it. The run fails
// if it is in a provider's log, or in any event or status that was ever written.
// Tokens and private keys from this package are registered already.
func Secret(value string) string {
	// JSON and log lines escape a line break, so look for the longest line.
	var longest string
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) > len(longest) {
			longest = line
		}
	}
	secrets.Store(longest, nil)
	secrets.Store(base64.StdEncoding.EncodeToString([]byte(value)), nil)
	return value
}

func checkNoSecret(t T, where, text string) {
	t.Helper()
	for key := range secrets.Range {
		if secret := key.(string); secret != "" && strings.Contains(text, secret) {
			t.Errorf("%s shows the secret %q", where, secret)
		}
	}
}
