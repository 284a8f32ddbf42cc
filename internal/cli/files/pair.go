package files

import (
	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
	"github.com/provider-pulsar/provider-pulsar/internal/kinds"
)

// pair returns, for each document, the resource of this set that it is an edit of, or nil. It also returns the
// resources that are left over. Two folders can use one metadata.name, so a file's place is tried first.
func (s *Set) pair(documents []manifest.Document) (edited, removed []*Resource) {
	edited = make([]*Resource, len(documents))
	taken := map[*Resource]bool{}
	for _, keyOf := range []func(manifest.Document) key{keyInFile, keyOf} {
		left := index[*Resource]{}
		for _, r := range s.Resources {
			left.add(keyOf(r.Document), r)
		}
		for i, document := range documents {
			if edited[i] == nil && meantForProvider(document) {
				edited[i] = left.next(keyOf(document), func(r *Resource) bool { return taken[r] })
				taken[edited[i]] = true
			}
		}
	}
	for _, r := range s.Resources {
		if !taken[r] {
			removed = append(removed, r)
		}
	}
	return edited, removed
}

func keyInFile(d manifest.Document) key {
	k := keyOf(d)
	k.by = d.Within
	return k
}

func meantForProvider(d manifest.Document) bool {
	return d.GroupVersionKind().Group == api.Group || nearMiss(d) != nil
}

// vanished returns the composite resources and the refused resources of this set that are not among documents.
func (s *Set) vanished(documents []manifest.Document) (gone []manifest.Document) {
	present := index[bool]{}
	for _, document := range documents {
		present.add(keyOf(document), true)
	}
	for _, composite := range s.Composites {
		if present.count(keyOf(composite)) == 0 {
			gone = append(gone, composite)
		}
	}
	for _, r := range s.Refused {
		if kinds.All.Named(r.Document.Kind) != nil && present.count(keyOf(r.Document)) == 0 {
			gone = append(gone, r.Document)
		}
	}
	return gone
}
