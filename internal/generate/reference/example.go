package main

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// An example is one YAML document, with its comments.
type example struct{ File, YAML string }

// exampleOf returns the first example of a kind, from the file that is named after it if there is one.
func exampleOf(kind string) (example, error) {
	var found []example
	err := fs.WalkDir(os.DirFS("."), "examples", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(file) != ".yaml" {
			return err
		}
		data, err := os.ReadFile(file)
		for document := range strings.SplitSeq(string(data), "\n---\n") {
			if strings.Contains(document, "\nkind: "+kind+"\n") {
				found = append(found, example{file, strings.TrimSpace(document)})
			}
		}
		return err
	})
	if err != nil {
		return example{}, err
	}
	if len(found) == 0 {
		return example{}, errors.New("examples/ has none of this kind; add one")
	}
	named := slices.IndexFunc(found, func(e example) bool { return path.Base(e.File) == fileOf(kind, ".yaml") })
	return found[max(named, 0)], nil
}
