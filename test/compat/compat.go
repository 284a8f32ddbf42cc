// Package compat holds the provider to what its last release offered. The baselines in testdata list that
// release's fields, flags, metrics and Go API, and make baseline rewrites them when a new release is cut.
package compat

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// Release is set by make baseline. The tests then record what this checkout offers, and check nothing.
var Release = flag.String("release", "", "record the baselines of the release with this `name`")

// A Surface is all that users can name, such as fields, flags or metrics. A dot or a space joins a name to its parent's.
type Surface map[string]Item

// An Item is what users can rely on about one name.
type Item struct {
	Type     string   `json:"type,omitempty"`
	Required bool     `json:"required,omitempty"`
	Default  string   `json:"default,omitempty"`
	Enum     []string `json:"enum,omitempty"`
	// Min and Max bound a number, or the length of a string, list or map.
	Min *float64 `json:"min,omitempty"`
	Max *float64 `json:"max,omitempty"`
	// Has lists a metric's labels, or the other names of a flag or a kind.
	Has []string `json:"has,omitempty"`
}

// Breaks lists what worked with the released surface, and would not with the current one.
func Breaks(released, current Surface) (found []string) {
	for name, was := range released {
		now, kept := current[name]
		if !kept {
			found = append(found, name+" was removed")
			continue
		}
		for _, change := range was.breaks(now) {
			found = append(found, name+" "+change)
		}
	}
	for name, now := range current {
		_, known := released[name]
		_, parentKnown := released[name[:max(0, strings.LastIndexAny(name, ". "))]]
		if !known && parentKnown && now.Required {
			found = append(found, name+" is new, and required")
		}
	}
	slices.Sort(found)
	return found
}

func (was Item) breaks(now Item) (found []string) {
	note := func(broken bool, format string, args ...any) {
		if broken {
			found = append(found, fmt.Sprintf(format, args...))
		}
	}
	note(now.Type != was.Type, "changed its type from %s to %s", was.Type, now.Type)
	note(now.Default != was.Default, "changed its default from %#q to %#q", was.Default, now.Default)
	note(now.Required && !was.Required, "is now required")
	note(now.Enum != nil && was.Enum == nil, "now takes only %s", now.Enum)
	note(now.Min != nil && (was.Min == nil || *now.Min > *was.Min), "has a higher minimum")
	note(now.Max != nil && (was.Max == nil || *now.Max < *was.Max), "has a lower maximum")
	for _, value := range was.Enum {
		note(now.Enum != nil && !slices.Contains(now.Enum, value), "no longer takes %s", value)
	}
	for _, part := range was.Has {
		note(!slices.Contains(now.Has, part), "no longer has %s", part)
	}
	return found
}

// intended are the breaks that the next release makes on purpose.
var intended = []string{
	// With a row for each usage, kubectl get pulsar listed every resource twice.
	"ProviderConfigUsage no longer has pulsar",
}

// Check returns an error if the current surface breaks the baseline in a file of testdata.
func Check(t testenv.T, file string, current Surface) error {
	t.Helper()
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(current)) {
		item, err := json.Marshal(current[name])
		testenv.Check(t, err)
		fmt.Fprintf(&lines, "%s: %s\n", name, item)
	}
	var released Surface
	testenv.Check(t, yaml.UnmarshalStrict([]byte(Baseline(t, file, lines.String())), &released))
	if len(released) == 0 {
		t.Fatalf("the baseline %s is empty", file)
	}
	found := slices.DeleteFunc(Breaks(released, current), func(change string) bool { return slices.Contains(intended, change) })
	if len(found) > 0 {
		return fmt.Errorf("users of the last release would break:\n  %s", strings.Join(found, "\n  "))
	}
	return nil
}

// Baseline reads a file of testdata. Under make baseline, it first writes current to it.
func Baseline(t testenv.T, file, current string) string {
	t.Helper()
	path := testenv.Path(t, "test", "compat", "testdata", file)
	if *Release != "" {
		testenv.WriteFile(t, path, Header()+current)
	}
	return testenv.ReadFile(t, path)
}

// Header is the first line of a baseline.
func Header() string {
	return "# Recorded from release " + *Release + " by make baseline. Do not edit.\n"
}
