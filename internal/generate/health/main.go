// Command health writes the health checks for Argo CD and Flux into cluster/, from the list of reasons that only wait
// and the kinds of both packages. It runs in the root of the repository.
package main

import (
	"bytes"
	"embed"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

//go:embed *.tmpl
var files embed.FS

var templates = template.Must(template.ParseFS(files, "*.tmpl"))

// A family is the kinds that share a check.
type family struct {
	Name, Group, Version string
	Kinds                []string
	// Waiting has the reasons that are Progressing, and Broken the parts of a message that is Degraded.
	Waiting, Broken []string
}

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	all, err := families()
	if err != nil {
		return err
	}
	for _, tool := range []string{"argocd", "flux"} {
		var out bytes.Buffer
		if err := templates.ExecuteTemplate(&out, tool+".tmpl", all); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join("cluster", tool, "health.yaml"), out.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func families() ([]family, error) {
	kinds, err := find("package/crds/*.yaml", `(?m)^    kind: (\w+)$`)
	if err != nil {
		return nil, err
	}
	composites, err := find("configuration/*.yaml", `(?:names|claimNames): \{kind: (\w+)`)
	if err != nil {
		return nil, err
	}
	managed := slices.DeleteFunc(kinds, func(kind string) bool { return strings.Contains(kind, "ProviderConfig") })
	var waiting []string
	for _, why := range reason.Waiting {
		waiting = append(waiting, string(why))
	}
	return []family{
		{Name: "managed", Group: v1alpha1.Group, Version: "v1alpha1", Kinds: managed, Waiting: waiting},
		{Name: "config", Group: v1alpha1.Group, Version: "v1alpha1", Kinds: []string{"ClusterProviderConfig", "ProviderConfig"}},
		{Name: "composite", Group: "platform.pulsar.crossplane.io", Version: "v1alpha1", Kinds: composites, Waiting: append([]string{"Waiting"}, waiting...)},
		// Crossplane gives the same reason to a package that is starting and to one that it refuses.
		{
			Name: "package", Group: "pkg.crossplane.io", Version: "v1", Kinds: []string{"Configuration", "Function", "Provider"},
			Broken: []string{"incompatible", "package contents failed"},
		},
	}, nil
}

// find returns, in order, what the first group of an expression matches in some files.
func find(pattern, expression string) (found []string, _ error) {
	names, err := filepath.Glob(pattern)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		content, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		for _, match := range regexp.MustCompile(expression).FindAllSubmatch(content, -1) {
			found = append(found, string(match[1]))
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%s: no kind matches %s", pattern, expression)
	}
	slices.Sort(found)
	return found, nil
}
