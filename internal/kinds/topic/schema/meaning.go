// Package schema tells whether two schema definitions mean the same, as a broker would.
package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
)

// Meaning returns a text that is equal for definitions that differ only in layout, documentation, or
// the spelling of names and primitive types.
func Meaning(schemaType, definition string) (string, error) {
	if definition == "" {
		return schemaType, nil
	}
	// A definition is free-form JSON, and its defaults may be any value.
	var tree any
	decoder := json.NewDecoder(strings.NewReader(definition))
	decoder.UseNumber()
	if err := decoder.Decode(&tree); err != nil {
		return "", fmt.Errorf("must be JSON text, such as an Avro record: %w", err)
	}
	if decoder.More() {
		return "", errors.New("must be one JSON value, such as an Avro record")
	}
	switch schemaType {
	case "AVRO", "JSON", "PROTOBUF":
		tree = avro(tree, "")
	case "KEY_VALUE":
		pair, ok := tree.(map[string]any)
		if !ok || pair["key"] == nil || pair["value"] == nil {
			return "", errors.New(`must have key and value, each a definition or "" for a primitive type`)
		}
		tree = []any{avro(pair["key"], ""), avro(pair["value"], "")}
	}
	data, err := json.Marshal(tree)
	return schemaType + string(data), err
}

// OtherLayout returns a declared property that makes a KEY_VALUE schema another one than the stored, or "".
// Brokers compare definitions only, and those of all primitive types are empty.
func OtherLayout(schemaType string, declared, stored map[string]string) string {
	for _, key := range []string{"key.schema.type", "value.schema.type", "kv.encoding.type"} {
		if wanted, ok := declared[key]; ok && schemaType == "KEY_VALUE" && wanted != stored[key] {
			return key
		}
	}
	return ""
}

var primitives = map[string]bool{"": true, "null": true, "boolean": true, "int": true, "long": true, "float": true, "double": true, "bytes": true, "string": true}

func qualify(name, namespace string) string {
	if primitives[name] || namespace == "" || strings.Contains(name, ".") {
		return name
	}
	return namespace + "." + name
}

// avro rewrites an Avro schema with full names and without documentation.
func avro(node any, namespace string) any {
	switch node := node.(type) {
	case string:
		return qualify(node, namespace)
	case []any:
		union := make([]any, len(node))
		for i, branch := range node {
			union[i] = avro(branch, namespace)
		}
		return union
	case map[string]any:
		return avroObject(maps.Clone(node), namespace)
	}
	return node
}

func avroObject(node map[string]any, namespace string) any {
	delete(node, "doc")
	if name, ok := node["name"].(string); ok {
		if own, ok := node["namespace"].(string); ok {
			namespace = own
		}
		name = qualify(name, namespace)
		node["name"], namespace = name, name[:max(strings.LastIndex(name, "."), 0)]
		delete(node, "namespace")
	}
	for _, key := range []string{"items", "values"} {
		if inner, ok := node[key]; ok {
			node[key] = avro(inner, namespace)
		}
	}
	fields, _ := node["fields"].([]any)
	for _, f := range fields {
		if field, ok := f.(map[string]any); ok {
			delete(field, "doc")
			field["type"] = avro(field["type"], namespace)
		}
	}
	if len(node) == 1 && node["type"] != nil {
		return avro(node["type"], namespace)
	}
	return node
}
