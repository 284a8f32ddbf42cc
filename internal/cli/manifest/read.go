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

	yamlv3 "go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// A Document is one object in a file.
type Document struct {
	metav1.PartialObjectMetadata
	File string
	JSON []byte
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
	for _, file := range files {
		var data []byte
		if file == "-" {
			file = "stdin"
			data, err = io.ReadAll(stdin)
		} else {
			data, err = os.ReadFile(file)
		}
		if err != nil {
			return nil, err
		}
		documents, err := Parse(file, data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		all = append(all, documents...)
	}
	return all, nil
}

func expand(paths []string) ([]string, error) {
	var files []string
	for _, root := range paths {
		if info, err := os.Stat(root); root == "-" || err != nil || !info.IsDir() {
			files = append(files, root)
			continue
		}
		err := fs.WalkDir(os.DirFS(root), ".", func(file string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return fmt.Errorf("%s: %w", root, err)
			case entry.IsDir() && file != "." && strings.HasPrefix(entry.Name(), "."):
				return fs.SkipDir
			case !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(file)):
				files = append(files, filepath.Join(root, file))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Parse returns the objects in the YAML or JSON of one file.
func Parse(file string, data []byte) ([]Document, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	// YAML takes a lone CR for a line's end, but Kubernetes looks for --- only after LF.
	data = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)))
	if !yaml.IsJSONBuffer(data) {
		if err := lint(data); err != nil {
			return nil, err
		}
	}
	var documents []Document
	decoder := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(data), 4096)
	for number := 1; ; number++ {
		var object json.RawMessage
		err := decoder.Decode(&object)
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err == nil && len(object) > 0 && string(object) != "null" {
			documents, err = appendObject(documents, file, object)
		}
		if err != nil {
			return nil, fmt.Errorf("document %d: %w", number, err)
		}
	}
}

// lint refuses a repeated key. Kubernetes' decoder keeps the last, so that of two objects with no
// --- between them, the first would vanish.
func lint(data []byte) error {
	for decoder := yamlv3.NewDecoder(bytes.NewReader(data)); ; {
		var tree any
		if err := decoder.Decode(&tree); errors.Is(err, io.EOF) {
			return nil
		} else if repeated, ok := errors.AsType[*yamlv3.TypeError](err); ok {
			return errors.New(repeated.Errors[0])
		} else if err != nil {
			return err
		}
	}
}

var errNoObject = errors.New("must be a Kubernetes object, with apiVersion and kind")

func appendObject(documents []Document, file string, data json.RawMessage) ([]Document, error) {
	var object struct {
		metav1.PartialObjectMetadata
		Items []json.RawMessage `json:"items"`
	}
	if data[0] != '{' {
		return nil, errNoObject
	}
	if err := Unmarshal(data, &object); err != nil {
		return nil, err
	}
	if object.APIVersion == "" || object.Kind == "" {
		return nil, errNoObject
	}
	if !strings.HasSuffix(object.Kind, "List") {
		return append(documents, Document{object.PartialObjectMetadata, file, data}), nil
	}
	for i, item := range object.Items {
		var err error
		if documents, err = appendObject(documents, file, item); err != nil {
			return nil, fmt.Errorf("items[%d]: %w", i, err)
		}
	}
	return documents, nil
}
