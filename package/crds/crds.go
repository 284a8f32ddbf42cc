// Package crds holds the generated CustomResourceDefinitions.
package crds

import "embed"

// Files has one YAML file a kind, named GROUP_PLURAL.yaml.
//
//go:embed *.yaml
var Files embed.FS
