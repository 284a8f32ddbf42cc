package manifest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// maxInline is the most characters in a list that is written on one line.
const maxInline = 60

// layOut turns the next JSON value into YAML, and keeps the order of its keys. That is the order of the
// fields in the Go types, which the reference pages have too.
func layOut(decoder *json.Decoder) (*yaml.Node, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	node := &yaml.Node{Kind: yaml.MappingNode}
	switch token := token.(type) {
	case string:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: token, Style: styleOf(token)}, nil
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}, nil
	case json.Number, bool:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(token)}, nil
	}
	for decoder.More() {
		child, err := layOut(decoder)
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, child)
	}
	if token == json.Delim('[') {
		if node.Kind = yaml.SequenceNode; fitsOnALine(node.Content) {
			node.Style = yaml.FlowStyle
		}
	}
	_, err = decoder.Token()
	return node, err
}

func fitsOnALine(items []*yaml.Node) bool {
	width := 0
	for _, item := range items {
		if width += len(item.Value) + len(", "); item.Kind != yaml.ScalarNode || item.Style == yaml.LiteralStyle {
			return false
		}
	}
	return width <= maxInline
}

// ambiguous matches the texts that are no strings in YAML 1.1, which Kubernetes reads. The encoder knows only of 1.2.
var ambiguous = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|<<|=|[-+]?[0-9][0-9_:.]*)$`)

func styleOf(text string) yaml.Style {
	odd := func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }
	switch {
	case ambiguous.MatchString(text), strings.ContainsFunc(text, odd), strings.TrimLeft(text, " \n") != text:
		return yaml.DoubleQuotedStyle
	case strings.Contains(text, "\n"):
		return yaml.LiteralStyle
	}
	return 0
}

// take removes a key from a map, and returns it with its value. It returns nothing if the map lacks the key.
func take(mapping *yaml.Node, key string) []*yaml.Node {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			pair := slices.Clone(mapping.Content[i : i+2])
			mapping.Content = slices.Delete(mapping.Content, i, i+2)
			return pair
		}
	}
	return nil
}

// arrange puts an object's parts in the order that people know from other manifests, and drops its status.
func arrange(object *yaml.Node) {
	spec := take(object, "spec")
	if spec != nil {
		first := slices.Concat(take(spec[1], "forProvider"), take(spec[1], "managementPolicies"))
		spec[1].Content = append(first, spec[1].Content...)
	}
	object.Content = slices.Concat(take(object, "apiVersion"), take(object, "kind"), take(object, "metadata"), spec)
}
