package files

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
	"github.com/provider-pulsar/provider-pulsar/internal/kinds"
)

// platformGroup is the API group of the composite resources that ship with the provider.
const platformGroup = "platform.pulsar.crossplane.io"

// foreignSpec has the fields that show what an object of another API group is.
type foreignSpec struct {
	ForProvider json.RawMessage `json:"forProvider"`
	// Only a composite resource or a claim has one of these.
	Crossplane          json.RawMessage `json:"crossplane"`
	CompositionRef      json.RawMessage `json:"compositionRef"`
	CompositionSelector json.RawMessage `json:"compositionSelector"`
	// A CompositeResourceDefinition has these.
	Group string `json:"group"`
	Names struct {
		Kind string `json:"kind"`
	} `json:"names"`
	ClaimNames struct {
		Kind string `json:"kind"`
	} `json:"claimNames"`
}

func specOf(document manifest.Document) foreignSpec {
	var object struct {
		Spec foreignSpec `json:"spec"`
	}
	_ = manifest.Unmarshal(document.JSON, &object) // A field of another shape shows nothing.
	return object.Spec
}

// isEncrypted reports whether SOPS has encrypted a document's values.
func isEncrypted(document manifest.Document) bool {
	var object struct {
		SOPS json.RawMessage `json:"sops"`
	}
	return manifest.Unmarshal(document.JSON, &object) == nil && object.SOPS != nil
}

// nearMiss fails for a document whose apiVersion looks like a slip for the provider's. Passing over it would hide the resource.
func nearMiss(document manifest.Document) error {
	const slips = 3
	group, _, _ := strings.Cut(strings.ToLower(document.APIVersion), "/")
	near := len(group) <= len(api.Group)+slips && distance(group, api.Group) <= slips
	if near || strings.Contains(group, "pulsar") && kinds.All.Named(document.Kind) != nil && specOf(document).ForProvider != nil {
		return fmt.Errorf("apiVersion: %s is not the provider's; write %s", document.APIVersion, api.SchemeGroupVersion)
	}
	return nil
}

// distance counts the bytes to add, drop or replace to make one text the other.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// unrendered returns the composite resources and claims that own none of the documents.
func unrendered(documents []manifest.Document) (composites []manifest.Document) {
	defined, owners := map[[2]string]bool{}, map[[2]string]bool{}
	for _, document := range documents {
		if document.Kind == "CompositeResourceDefinition" {
			spec := specOf(document)
			defined[[2]string{spec.Group, spec.Names.Kind}], defined[[2]string{spec.Group, spec.ClaimNames.Kind}] = true, true
		}
		for _, owner := range document.OwnerReferences {
			owners[[2]string{owner.Kind, owner.Name}] = true
		}
	}
	for _, document := range documents {
		group := document.GroupVersionKind().Group
		if group == api.Group || !strings.Contains(group, ".") || owners[[2]string{document.Kind, document.Name}] {
			continue
		}
		spec := specOf(document)
		// A package's own metadata has a field named crossplane too.
		marked := !strings.HasSuffix(group, "pkg.crossplane.io") &&
			slices.ContainsFunc([]json.RawMessage{spec.Crossplane, spec.CompositionRef, spec.CompositionSelector}, func(field json.RawMessage) bool { return field != nil })
		if marked || group == platformGroup || defined[[2]string{group, document.Kind}] {
			composites = append(composites, document)
		}
	}
	return composites
}
