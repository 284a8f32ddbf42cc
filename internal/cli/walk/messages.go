package walk

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/provider-pulsar/provider-pulsar/internal/cli/printable"
)

// Messages shows warnings and progress. A terminal gets a line that is redrawn, and a log a line now and then.
type Messages struct {
	out      io.Writer
	terminal bool

	mu          sync.Mutex
	done, total int
	shown       time.Time
	drawn       bool
}

// How often the progress is shown.
const (
	terminalInterval = 100 * time.Millisecond
	logInterval      = 30 * time.Second
)

// NewMessages writes to a file, which is standard error.
func NewMessages(out *os.File) *Messages {
	return &Messages{out: out, terminal: term.IsTerminal(int(out.Fd())), shown: time.Now()}
}

// Print runs a function that prints, with the progress off the terminal.
func (m *Messages) Print(f func() error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.drawn {
		fmt.Fprint(m.out, "\r\x1b[K")
		m.drawn = false
	}
	return f()
}

// Say prints a line.
func (m *Messages) Say(line string) {
	// There is nowhere left to report that standard error cannot be written.
	_ = m.Print(func() error {
		_, err := fmt.Fprintln(m.out, printable.Line(line))
		return err
	})
}

// Warn prints a warning.
func (m *Messages) Warn(format string, args ...any) {
	m.Say("warning: " + fmt.Sprintf(format, args...))
}

// Close takes the progress off the terminal.
func (m *Messages) Close() { _ = m.Print(func() error { return nil }) }

// advance counts a topic as read.
func (m *Messages) advance() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.done++
	format, interval := "Read %d of %d topics\n", logInterval
	if m.terminal {
		format, interval = "\rRead %d of %d topics", terminalInterval
	}
	if time.Since(m.shown) >= interval {
		fmt.Fprintf(m.out, format, m.done, m.total)
		m.shown, m.drawn = time.Now(), m.terminal
	}
}
