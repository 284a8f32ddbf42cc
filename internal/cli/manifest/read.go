// Package manifest reads, checks and writes Kubernetes manifests, with no API server.
package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// A Document is one object in a file.
type Document struct {
	metav1.PartialObjectMetadata
	File string
	// Within is the file's path in the folder that was named, with slashes. It is empty for a file that was named itself.
	Within string
	JSON   []byte
}

const kustomizeGroup = "kustomize.config.k8s.io"

// IsKustomization reports whether the document is a kustomization in a folder of manifests.
func (d Document) IsKustomization() bool {
	return d.Within != "" && d.GroupVersionKind().Group == kustomizeGroup
}

// String names the file and the object, for messages.
func (d Document) String() string {
	return fmt.Sprintf("%s: %s %s", d.File, d.Kind, path.Join(d.Namespace, cmp.Or(d.Name, d.GenerateName)))
}

// Read returns the objects in files, in folders of files, and in stdin for the path "-".
func Read(paths []string, stdin io.Reader) ([]Document, error) {
	files, err := expand(paths)
	if err != nil {
		return nil, err
	}
	var all []Document
	var l linter
	for _, f := range files {
		data, err := f.read(stdin)
		if err != nil {
			return nil, err
		}
		documents, err := f.parse(data, &l)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f, err)
		}
		all = append(all, documents...)
	}
	return all, nil
}

// Parse returns the objects in the YAML or JSON of one file.
func Parse(name string, data []byte) ([]Document, error) {
	return file{path: name}.parse(data, &linter{})
}

type file struct {
	path string
	// within is set for a file that nobody named, which may be some other tool's.
	within string
}

func (f file) String() string {
	if f.path == "-" {
		return "stdin"
	}
	return f.path
}

// HasExtension reports whether a file is named as manifests are.
func HasExtension(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name))
}

// expand lists the files that the paths stand for, each once.
func expand(paths []string) ([]file, error) {
	var files []file
	listed := map[string]bool{}
	add := func(f file) {
		if clean := filepath.Clean(f.path); !listed[clean] {
			files, listed[clean] = append(files, f), true
		}
	}
	for _, root := range paths {
		if info, err := os.Stat(root); root == "-" || err != nil || !info.IsDir() {
			add(file{path: root})
			continue
		}
		err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return fmt.Errorf("%s: %w", root, err)
			case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
				return fs.SkipDir
			case !entry.IsDir() && HasExtension(name):
				add(file{path: filepath.Join(root, name), within: name})
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (f file) read(source io.Reader) ([]byte, error) {
	if f.path != "-" {
		opened, err := os.Open(f.path)
		if err != nil {
			return nil, err
		}
		defer func() { _ = opened.Close() }()
		source = opened
	}
	data, err := io.ReadAll(io.LimitReader(source, maxFile+1))
	if len(data) > maxFile {
		return nil, fmt.Errorf("%s: is larger than the limit of %d MiB for one file; split it", f, maxFile>>20)
	}
	return data, err
}

// UTF8 returns a file's text without a byte-order mark. Windows writes one, and PowerShell writes UTF-16.
func UTF8(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // It replaces what it cannot decode.
	return text
}

func (f file) parse(data []byte, l *linter) ([]Document, error) {
	// YAML takes a lone CR for a line's end, but Kubernetes looks for --- only after LF.
	data = bytes.ReplaceAll(bytes.ReplaceAll(UTF8(data), []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	if err := l.lint(data); err != nil {
		return nil, err
	}
	var documents []Document
	// stray is the error for the first document that is nothing like an object.
	var stray error
	decoder := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(data), 4096)
	for number := 1; ; number++ {
		var object json.RawMessage
		err := decoder.Decode(&object)
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil && len(object) > 0 && string(object) != "null" {
			documents, err = f.appendObject(documents, object)
		}
		if err == nil {
			continue
		}
		if err = fmt.Errorf("document %d: %w", number, err); resemblesObject(object) {
			return nil, err
		}
		if f.within != "" && f.isKustomization() && documents == nil {
			kind := metav1.TypeMeta{APIVersion: kustomizeGroup + "/v1beta1", Kind: "Kustomization"}
			return []Document{{metav1.PartialObjectMetadata{TypeMeta: kind}, f.String(), f.within, object}}, nil
		}
		stray = cmp.Or(stray, err)
	}
	// Beside objects, a stray document is likely the rest of one, cut off by a misplaced ---.
	if stray != nil && (documents != nil || f.within == "" && !f.isKustomization()) {
		return nil, stray
	}
	return documents, nil
}

// isKustomization goes by the file's name, since kustomize asks for neither apiVersion nor kind.
func (f file) isKustomization() bool {
	return slices.Contains([]string{"kustomization.yaml", "kustomization.yml", "Kustomization"}, filepath.Base(f.path))
}

// resemblesObject tells a faulty manifest from a kustomization, a chart's values or a JSON patch.
// What could not be decoded may be either.
func resemblesObject(data json.RawMessage) bool {
	var items []json.RawMessage
	if Unmarshal(data, &items) == nil {
		return slices.ContainsFunc(items, resemblesObject)
	}
	var members map[string]json.RawMessage
	if Unmarshal(data, &members) != nil {
		return len(data) == 0
	}
	signs := 0
	for key, value := range members {
		switch strings.ToLower(key) {
		case "kind", "metadata", "spec":
			signs++
		case "apiversion":
			if bytes.Contains(value, []byte(kustomizeGroup+"/")) {
				return false
			}
			signs++
		}
	}
	return signs >= 2
}

var errNoObject = errors.New("must be a Kubernetes object, with apiVersion and kind")

func (f file) appendObject(documents []Document, data json.RawMessage) ([]Document, error) {
	var object metav1.PartialObjectMetadata
	if data[0] != '{' {
		return documents, errNoObject
	}
	if err := Unmarshal(data, &object); err != nil {
		return documents, err
	}
	if object.APIVersion == "" || object.Kind == "" {
		return documents, errNoObject
	}
	var list struct {
		Items []json.RawMessage `json:"items"`
	}
	// As for kubectl, what has items is a list, whatever its kind.
	err := Unmarshal(data, &list)
	if list.Items == nil && !strings.HasSuffix(object.Kind, "List") {
		if len(data) > maxObject {
			return documents, fmt.Errorf("is larger than the limit of %d MiB for one object", maxObject>>20)
		}
		return append(documents, Document{object, f.String(), f.within, data}), nil
	}
	for i := 0; i < len(list.Items) && err == nil; i++ {
		if documents, err = f.appendObject(documents, list.Items[i]); err != nil {
			err = fmt.Errorf("items[%d]: %w", i, err)
		}
	}
	return documents, err
}
