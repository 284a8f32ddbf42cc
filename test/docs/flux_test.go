package docs

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"
)

func TestNoGuideSetsAnAnnotationThatFluxWouldRemove(t *testing.T) {
	pages, err := fs.Glob(repository, "docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	setsAnnotation := regexp.MustCompile(`kubectl annotate .*\w=.*`)
	for _, page := range append(pages, "README.md") {
		for _, command := range setsAnnotation.FindAllString(strings.ReplaceAll(string(read(t, repository, page)), "\\\n", ""), -1) {
			if !strings.Contains(command, "--field-manager") {
				t.Errorf("%s: this needs --field-manager=flux-client-side-apply: %s", page, command)
			}
		}
	}
}
