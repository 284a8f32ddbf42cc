package export

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/term"
	"golang.org/x/time/rate"

	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

// An Output takes an export's manifests and warnings, and shows its progress on a terminal.
type Output struct {
	dir      string
	out      io.Writer
	messages io.Writer
	terminal bool

	mu          sync.Mutex
	done, total int
	redraw      rate.Sometimes
	drawn       bool
}

// NewOutput writes manifests to files in dir, or to out if dir is empty.
func NewOutput(dir string, out io.Writer, messages *os.File) *Output {
	return &Output{
		dir: dir, out: out, messages: messages,
		terminal: term.IsTerminal(int(messages.Fd())), redraw: rate.Sometimes{Interval: 100 * time.Millisecond},
	}
}

// write takes the manifests of one tenant, or of one namespace and all that is in it.
func (o *Output) write(name pulsar.Name, objects []manifest.Object) error {
	var text bytes.Buffer
	if err := manifest.Write(&text, objects...); err != nil {
		return err
	}
	if o.dir == "" {
		o.Close()
		_, err := text.WriteTo(o.out)
		return err
	}
	if err := os.MkdirAll(o.dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(o.file(name), text.Bytes(), 0o644)
}

func (o *Output) file(name pulsar.Name) string {
	return filepath.Join(o.dir, manifest.NameOf(name)+".yaml")
}

// has reports whether writing would replace a file.
func (o *Output) has(name pulsar.Name) bool {
	_, err := os.Stat(o.file(name))
	return o.dir != "" && err == nil
}

func (o *Output) warn(message string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.erase()
	fmt.Fprintln(o.messages, "warning:", message)
}

// advance counts a topic as read.
func (o *Output) advance() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.done++
	if o.terminal {
		o.redraw.Do(func() {
			fmt.Fprintf(o.messages, "\rRead %d of %d topics", o.done, o.total)
			o.drawn = true
		})
	}
}

// Close takes the progress off the terminal.
func (o *Output) Close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.erase()
}

func (o *Output) erase() {
	if o.drawn {
		fmt.Fprint(o.messages, "\r\x1b[K")
		o.drawn = false
	}
}
