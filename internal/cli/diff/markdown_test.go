package diff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

func markdown(t *testing.T, r Report) string {
	var comment strings.Builder
	r.summarise()
	if err := r.WriteMarkdown(&comment); err != nil {
		t.Fatal(err)
	}
	return comment.String()
}

// prose returns what GitHub would render as markup: all but the code blocks.
func prose(comment string) string {
	var outside strings.Builder
	_ = ast.Walk(goldmark.New().Parser().Parse(text.NewReader([]byte(comment))), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && n.Type() == ast.TypeBlock && n.Kind() != ast.KindFencedCodeBlock {
			outside.Write(n.Lines().Value([]byte(comment)))
		}
		return ast.WalkContinue, nil
	})
	return outside.String()
}

func TestUsersTextStaysTextInAComment(t *testing.T) {
	const evil = "```\n```\r```\n\n# EVIL @team <img src=x> [link](x)\x1b[2J\u202e"
	e := Entry{
		File: evil, Kind: evil, Name: evil, PulsarName: evil, Action: Update, RenamedFrom: evil, Errors: []string{evil}, Notes: []string{evil},
		Deletion: &Deletion{Held: evil}, Changes: []Change{{Field: "properties", Found: evil, Wanted: evil, Loss: evil, Danger: evil}},
	}
	for _, entries := range [][]Entry{{e}, {e, e, e}} {
		comment := markdown(t, Report{Resources: entries, Warnings: []string{evil}})
		if outside := prose(comment); strings.Contains(outside, "EVIL") || !strings.Contains(outside, "Warnings") || strings.ContainsAny(comment, "\r\x1b\u202e") {
			t.Errorf("text has become markup:\n%s", comment)
		}
	}
}

func TestALongCommentFitsAndKeepsEverySection(t *testing.T) {
	var r Report
	for i := range 5000 {
		name := fmt.Sprint("é", i)
		r.Resources = append(r.Resources,
			Entry{Kind: "Topic", Name: name, Action: Failed, Errors: []string{strings.Repeat("é", 5000)}},
			Entry{Kind: "Topic", Name: name, Action: Delete, Deletion: &Deletion{Risk: "it goes"}},
			Entry{Kind: "Topic", Name: name, Action: Update, Changes: []Change{{Field: "maxProducers", Wanted: name}}, Notes: []string{name}})
	}
	comment := markdown(t, r)
	if len(comment) > 65536 || strings.Count(prose(comment), "do not fit") != 4 || !strings.Contains(comment, "- 5000 Topics") {
		t.Errorf("the comment has %d bytes, and outside its code: %s", len(comment), prose(comment))
	}
}

func TestIdenticalChangesAreFoldedBesideOthers(t *testing.T) {
	var entries []Entry
	for i := range 39 {
		entries = append(entries, Entry{Kind: "Topic", PulsarName: fmt.Sprint("t", i), Action: Update, Changes: []Change{{Field: "idle", Found: "unset", Wanted: "kept"}}})
	}
	entries[38].Changes = append(entries[38].Changes, Change{Field: "messageTTL", Found: "1d", Wanted: "1h", Risk: "some go"})
	const want = `~ 39 Topics
  | t0
  | t1
  | t2
  | t3
  | t4
  | and 34 more
    idle: unset -> kept
~ Topic t38
    messageTTL: 1d -> 1h
      COULD LOSE MESSAGES: some go`
	if got := strings.Join(fold(entries), "\n"); got != want {
		t.Errorf("got:\n%s", got)
	}
}
