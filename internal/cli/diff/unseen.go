package diff

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"slices"

	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/kinds"
)

// unseen returns an entry for each edit that may delete or change something in a way that diff cannot show. Each is a risk.
func (r *run) unseen(base, documents []manifest.Document) (entries []Entry) {
	for _, d := range r.files.Vanished {
		if !r.PicksConfig(r.Config, d.Namespace) {
			continue
		}
		entry := newEntry(d)
		entry.Action, entry.Deletion = Delete, &Deletion{Risk: "it is removed, and its parts would be deleted from Pulsar"}
		if kinds.All.Named(d.Kind) != nil {
			entry.Deletion.Risk = "it is removed, and since its manifest in the base is faulty, what an earlier version made may be deleted from Pulsar"
		}
		entries = append(entries, entry)
	}
	if len(r.base.Resources)+len(r.base.Composites) == 0 {
		return entries
	}

	// present has the files that hold an object, and their folders.
	present, kustomizations := map[string]bool{}, map[string]manifest.Document{}
	for _, d := range documents {
		for name := d.Within; !present[name]; name = path.Dir(name) {
			present[name] = true
		}
		if d.IsKustomization() {
			kustomizations[path.Dir(d.Within)] = d
		}
	}
	for _, before := range base {
		if folder := path.Dir(before.Within); before.IsKustomization() && present[folder] {
			entry := newEntry(before)
			entry.Name = before.Within
			for _, change := range kustomized(before, kustomizations[folder], func(name string) bool { return present[path.Join(folder, name)] }) {
				entry.add(change)
			}
			if len(entry.Changes) > 0 {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

// rewriting lists the fields of a kustomization that can rename, edit or drop a managed resource.
var rewriting = []string{
	"bases", "commonAnnotations", "components", "helmCharts", "namePrefix", "nameSuffix", "namespace",
	"patches", "patchesJson6902", "patchesStrategicMerge", "replacements", "transformers",
}

// kustomized compares two versions of a kustomization, of which the second may be empty.
func kustomized(before, after manifest.Document, present func(file string) bool) (changes []converge.Change) {
	const advice = "; to see what it does, compare the output of kustomize build"
	var fields [2]map[string]json.RawMessage
	var listed [2][]string
	for i, d := range []manifest.Document{before, after} {
		// Kustomize itself refuses what does not decode.
		_ = manifest.Unmarshal(d.JSON, &fields[i])
		_ = manifest.Unmarshal(fields[i]["resources"], &listed[i])
		for j, name := range listed[i] {
			listed[i][j] = path.Clean(name)
		}
	}
	slices.Sort(listed[1])
	for _, name := range listed[0] {
		if _, kept := slices.BinarySearch(listed[1], name); !kept && after.JSON != nil && present(name) {
			changes = append(changes, converge.Change{Field: "resources", Found: name, Wanted: "not listed",
				Danger: fmt.Sprintf("%s is still among the files, so its resources look unchanged, yet they would be deleted%s", name, advice)})
		}
	}
	for _, field := range rewriting {
		if !bytes.Equal(fields[0][field], fields[1][field]) {
			changes = append(changes, converge.Change{Field: field, Wanted: "changed", Danger: "diff does not apply a kustomization" + advice})
		}
	}
	return changes
}
