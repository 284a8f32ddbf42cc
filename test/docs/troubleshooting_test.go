package docs

import (
	"regexp"
	"strings"
	"testing"
)

func TestTroubleshootingExplainsEveryReasonAndEvent(t *testing.T) {
	guide := string(read(t, repository, "docs/troubleshooting.md"))
	for file, constant := range map[string]string{
		"apis/v1alpha1/reasons.go":              `\bReason\w+\b.*= "(\w+)"`,
		"internal/controller/managed/events.go": `\bevent\w+ += "(\w+)"`,
	} {
		declared := regexp.MustCompile(constant).FindAllSubmatch(read(t, repository, file), -1)
		if len(declared) == 0 {
			t.Errorf("%s declares no reason", file)
		}
		for _, match := range declared {
			if reason := string(match[1]); !strings.Contains(guide, "\n| `"+reason+"` |") {
				t.Errorf("docs/troubleshooting.md has no row for %s, from %s", reason, file)
			}
		}
	}
}
