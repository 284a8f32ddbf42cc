package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/google/go-containerregistry/pkg/name"
	"sigs.k8s.io/yaml"
)

// render expands the *.yaml files at the top of a folder, which may quote the files below them.
// Its delimiters are [[ ]], since {{ }} belongs to the composition function.
type render struct {
	Source   string `arg:"" type:"existingdir" help:"Folder of templates."`
	Target   string `arg:"" help:"Folder to write."`
	Registry string `required:"" help:"Value of .Registry."`
	Version  string `required:"" help:"Value of .Version."`
}

func (r *render) Run() error {
	names, err := fs.Glob(os.DirFS(r.Source), "*.yaml")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(r.Target, 0o750); err != nil {
		return err
	}
	for _, name := range names {
		text, err := r.expand(name, r)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(r.Target, name), text, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (r *render) expand(name string, dot any) ([]byte, error) {
	t, err := template.New(filepath.Base(name)).Delims("[[", "]]").
		Funcs(template.FuncMap{"text": r.text, "value": r.value, "installedAs": r.installedAs}).
		ParseFiles(filepath.Join(r.Source, name))
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, dot)
	return out.Bytes(), err
}

// text joins files into one quoted string. Those that one pattern matches go in the order of their names.
func (r *render) text(patterns ...string) (string, error) {
	var joined []byte
	source := os.DirFS(r.Source)
	for _, pattern := range patterns {
		names, err := fs.Glob(source, pattern)
		if len(names) == 0 {
			return "", fmt.Errorf("%s: %w", pattern, cmp.Or(err, fs.ErrNotExist))
		}
		for _, name := range names {
			content, err := fs.ReadFile(source, name)
			if err != nil {
				return "", err
			}
			joined = append(joined, content...)
		}
	}
	quoted, err := json.Marshal(string(joined))
	return string(quoted), err
}

// value expands a YAML file, with args as its dot, onto one line, so that it fits at any indentation.
func (r *render) value(name string, args ...string) (string, error) {
	text, err := r.expand(name, args)
	if err != nil {
		return "", err
	}
	line, err := yaml.YAMLToJSONStrict(text)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return string(line), nil
}

// installedAs is the name that Crossplane gives a package of the registry when it installs it as a dependency.
func (r *render) installedAs(pkg string) (string, error) {
	repository, err := name.NewRepository(r.Registry + "/" + pkg)
	if err != nil {
		return "", err
	}
	path := repository.RepositoryStr()
	label := strings.NewReplacer("/", "-", ".", "-", "_", "").Replace(path[:min(len(path), 63)])
	return strings.Trim(label, "-"), nil
}
