package converge

import (
	"strings"
	"testing"
)

func TestSecretsAreRedactedWhereverTheyStand(t *testing.T) {
	long := strings.Repeat("0123456789", maxScanned)
	for _, c := range []struct {
		secrets    []string
		text, want string
	}{
		{[]string{"d", "d", "e", "r"}, "a d", "a [redacted]"},
		{[]string{"abcd", "cdef"}, "<abcdef>", "<[redacted]>"},
		{[]string{" a\"<\nb\n", ""}, `1 a\"<\nb 2 a\"\u003c\nb 3 a"<` + "\nb\n4", "1 [redacted] 2 [redacted] 3 [redacted]; 4"},
		{[]string{long}, "sent " + long, "sent [redacted]"},
		{nil, long, long[:maxMessage] + "..."},
	} {
		var r Redactor
		r.Redact(c.secrets...)
		if got := r.Clean(c.text); got != c.want {
			t.Errorf("%.50q became %.50q, want %.50q", c.text, got, c.want)
		}
	}
}
