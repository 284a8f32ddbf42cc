// Package docs checks the manual against the repository.
package docs

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

var repository = os.DirFS("../..")

func TestEveryRelativeLinkResolves(t *testing.T) {
	for _, link := range brokenLinks(t, repository) {
		t.Error(link)
	}
}

func TestMissingFilesAndAnchorsAreFound(t *testing.T) {
	got := brokenLinks(t, fstest.MapFS{
		"README.md": {Data: []byte("[a](docs/a.md#use-x_y--1) [b](docs/a.md#twice-1) [c](docs/a.md#fenced) ![d](d.png) [e](https://example.com/e)")},
		"docs/a.md": {Data: []byte("# Use `x_y`, -1\n# Twice\n# Twice\n```\n# Fenced [f](f.md)\n```\n\n| A |\n| - |\n| [g](#gone) [h](../docs/) |")},
	})
	want := []string{"README.md: docs/a.md#fenced: no such heading", "README.md: d.png: no such file", "docs/a.md: #gone: no such heading"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func brokenLinks(t *testing.T, root fs.FS) (broken []string) {
	t.Helper()
	err := fs.WalkDir(root, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && file != "." && !strings.HasPrefix(file+"/", "docs/"):
			return fs.SkipDir
		case path.Ext(file) != ".md":
			return nil
		}
		for _, link := range parse(t, root, file).links {
			if fault := follow(t, root, file, link); fault != "" {
				broken = append(broken, fmt.Sprintf("%s: %s: %s", file, link, fault))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return broken
}

// follow says what is wrong with a link in a file, if anything.
func follow(t *testing.T, root fs.FS, file, link string) string {
	t.Helper()
	to, err := url.Parse(link)
	switch {
	case err != nil:
		return err.Error()
	case to.IsAbs():
		return ""
	case to.Path != "":
		file = path.Join(path.Dir(file), to.Path)
	}
	if _, err := fs.Stat(root, file); err != nil {
		return "no such file"
	}
	if to.Fragment != "" && !slices.Contains(parse(t, root, file).anchors, to.Fragment) {
		return "no such heading"
	}
	return ""
}

type page struct{ links, anchors []string }

func parse(t *testing.T, root fs.FS, file string) page {
	t.Helper()
	source := read(t, root, file)
	var p page
	seen := map[string]int{}
	walk(goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source)), func(node ast.Node) {
		switch node := node.(type) {
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			anchor := anchorOf(node, source)
			if seen[anchor]++; seen[anchor] > 1 {
				anchor = fmt.Sprint(anchor, "-", seen[anchor]-1)
			}
			p.anchors = append(p.anchors, anchor)
		}
	})
	return p
}

var punctuation = regexp.MustCompile(`[^\pL\pN_ -]`)

// anchorOf follows GitHub's rule, which is not goldmark's.
func anchorOf(heading *ast.Heading, source []byte) string {
	var title string
	walk(heading, func(node ast.Node) {
		if part, ok := node.(*ast.Text); ok {
			title += string(part.Value(source))
		}
	})
	return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title), ""), " ", "-")
}

func walk(node ast.Node, visit func(ast.Node)) {
	visit(node)
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		walk(child, visit)
	}
}

func read(t *testing.T, root fs.FS, file string) []byte {
	t.Helper()
	data, err := fs.ReadFile(root, file)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
