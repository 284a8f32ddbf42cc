package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// The limits on input, which docs/cli.md states. Below them, time and memory are linear in its size.
const (
	maxFile = 128 << 20
	// maxObject is the largest request that the API server takes.
	maxObject = 3 << 20
	maxDepth  = 100
	// maxAliased is what aliases may add to all files together, where a value counts as its text and valueCost.
	maxAliased = 32 << 20
	valueCost  = 16
	// maxSpecValues bounds the API server's validator, which compares each fault that it finds with all earlier ones.
	maxSpecValues = 10_000
)

var errTooDeep = fmt.Errorf("lists and maps are nested deeper than the limit of %d levels", maxDepth)

// A linter refuses input before Kubernetes' decoder expands it.
type linter struct {
	aliased int
	// anchors has the extent of each anchored value in the document, once its end is reached.
	anchors map[*yaml.Node]extent
}

// An extent is how large and how deep a value is, with its aliases expanded.
type extent struct{ size, depth int }

func (l *linter) lint(data []byte) error {
	// What starts as JSON does may still be YAML, with aliases.
	notJSON := lintJSON(data)
	if notJSON == nil || errors.Is(notJSON, errTooDeep) {
		return notJSON
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return nil
		case err == nil:
		case strings.Contains(err.Error(), "exceeded max depth"):
			return errTooDeep
		case bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")):
			return fmt.Errorf("is neither JSON (%w) nor YAML (%w)", notJSON, err)
		case strings.Contains(err.Error(), "cannot start any token"):
			return fmt.Errorf("%w, such as a tab or the ``` of Markdown", err)
		default:
			return err
		}
		l.anchors = map[*yaml.Node]extent{}
		for _, root := range document.Content {
			if _, err := l.measure(root, 0); err != nil {
				return err
			}
		}
	}
}

func lintJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	for depth := 0; ; {
		token, err := decoder.Token()
		switch token {
		case json.Delim('{'), json.Delim('['):
			if depth++; depth > maxDepth {
				err = errTooDeep
			}
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
		if errors.Is(err, io.EOF) && depth == 0 {
			return nil
		} else if err != nil {
			return fmt.Errorf("line %d: %w", 1+bytes.Count(data[:decoder.InputOffset()], []byte("\n")), err)
		}
	}
}

// measure returns the extent of a value that is inside so many lists and maps.
func (l *linter) measure(node *yaml.Node, inside int) (extent, error) {
	e := extent{size: valueCost + len(node.Value)}
	switch node.Kind {
	case yaml.AliasNode:
		var ended bool
		if e, ended = l.anchors[node.Alias]; !ended {
			return e, fmt.Errorf("line %d: the alias *%s must come after the end of its anchor's value, in the same document", node.Line, node.Value)
		}
		if l.aliased += e.size; l.aliased > maxAliased {
			return e, fmt.Errorf("line %d: aliases add more than the limit of %d MiB to the files", node.Line, maxAliased>>20)
		}
	case yaml.MappingNode, yaml.SequenceNode:
		e.depth = 1
	}
	if inside+e.depth > maxDepth {
		return e, fmt.Errorf("line %d: %w", node.Line, errTooDeep)
	}
	for _, child := range node.Content {
		part, err := l.measure(child, inside+1)
		if err != nil {
			return e, err
		}
		e = extent{e.size + part.size, max(e.depth, 1+part.depth)}
	}
	if node.Anchor != "" {
		l.anchors[node] = e
	}
	return e, repeatedKey(node)
}

// repeatedKey refuses a map that has a key twice. Kubernetes' decoder keeps the last, so that of two objects
// with no --- between them, the first would vanish.
func repeatedKey(node *yaml.Node) error {
	lines := map[string]int{}
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		key, line := node.Content[i], node.Content[i].Line
		if key.Alias != nil {
			key = key.Alias
		}
		if key.Kind != yaml.ScalarNode {
			return fmt.Errorf("line %d: a key cannot be a list or a map; if this is a template, render it first", line)
		}
		if first, repeated := lines[key.Value]; repeated {
			return fmt.Errorf("line %d: mapping key %.80q already defined at line %d", line, key.Value, first)
		}
		lines[key.Value] = line
	}
	return nil
}

// countValues counts those in decoded JSON, at every depth.
func countValues(tree any) int {
	n := 1
	switch tree := tree.(type) {
	case map[string]any:
		for _, member := range tree {
			n += countValues(member)
		}
	case []any:
		for _, item := range tree {
			n += countValues(item)
		}
	}
	return n
}
