package diff

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/provider-pulsar/provider-pulsar/internal/cli/printable"
)

const (
	// maxComment is in bytes, and leaves room below the 65,536 characters of a comment on GitHub for a job's own words.
	maxComment = 60_000
	// minSection is kept for each section, so that a long one does not crowd out those after it.
	minSection = 6_000
	maxLine    = 1_500
)

// A section is a part of a comment. All text that comes from a manifest or from the broker is in its lines.
type section struct {
	title, syntax string
	lines         []string
}

// WriteMarkdown prints the report as a comment on a pull request, with what needs attention first.
func (r Report) WriteMarkdown(w io.Writer) error {
	var risky, rest []Entry
	for _, e := range r.Resources {
		if len(e.unaccepted()) > 0 {
			risky = append(risky, e)
		} else {
			rest = append(rest, e)
		}
	}
	return writeComment(w, r.Summary.String()+".",
		section{"Errors", "text", r.errors()},
		section{"Risks that are not accepted", "diff", fold(risky)},
		section{"Changes", "diff", fold(rest)},
		section{"Warnings", "text", r.warnings()})
}

// WriteMarkdownError prints the comment for a run that failed as a whole.
func WriteMarkdownError(w io.Writer, err error) error {
	return writeComment(w, "Nothing could be compared.", section{"Errors", "text", []string{"error: " + err.Error()}})
}

func writeComment(w io.Writer, summary string, sections ...section) error {
	sections = slices.DeleteFunc(sections, func(s section) bool { return len(s.lines) == 0 })
	comment := "### Pulsar plan\n\n" + summary + "\n"
	for i, s := range sections {
		comment += s.render(maxComment - len(comment) - minSection*(len(sections)-1-i))
	}
	_, err := io.WriteString(w, comment)
	return err
}

// render puts as many lines as there is room for into a code block, where no markup, link or mention counts.
// None can end the block, since each starts with a sign, a word or an indent of this package's.
func (s section) render(room int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "\n#### %s\n\n```%s\n", s.title, s.syntax)
	for i, line := range s.lines {
		if line = printable.Line(line); len(line) > maxLine {
			line = strings.ToValidUTF8(line[:maxLine], "") + "..."
		}
		if text.Len()+len(line) > room {
			return fmt.Sprintf("%s```\n\n%d more lines do not fit in a comment. `--output text` has them all.\n", &text, len(s.lines)-i)
		}
		text.WriteString(line + "\n")
	}
	return text.String() + "```\n"
}
