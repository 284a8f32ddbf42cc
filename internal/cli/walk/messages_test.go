package walk

import (
	"strings"
	"testing"
	"time"
)

func TestProgressIsRedrawnOnATerminalAndLoggedElsewhere(t *testing.T) {
	for terminal, want := range map[bool]string{
		true:  "\rRead 1 of 3 topics\r\x1b[Kwarning: slow\n",
		false: "Read 1 of 3 topics\nwarning: slow\n",
	} {
		var out strings.Builder
		m := &Messages{out: &out, terminal: terminal, total: 3}
		m.advance()
		m.Warn("slow")
		// The next one is not due yet.
		m.shown = time.Now().Add(time.Hour)
		m.advance()
		m.Close()
		if out.String() != want {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	}
}
