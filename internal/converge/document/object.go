// Package document compares the settings that Pulsar reads and writes as one JSON object: those of a
// cluster, a sink, a source or a function.
package document

import (
	"encoding/json"
	"maps"
	"slices"
)

// An Object is a JSON object. It keeps members that this program does not know, so a write can repeat them.
type Object map[string]json.RawMessage

// From returns the Object that a struct encodes as.
func From[T any](value T) Object { return decode[Object](JSON(value)) }

// Parse returns the Object in a reply, or nil.
func Parse(body []byte) Object { return decode[Object](body) }

// Into returns the struct that an Object decodes as.
func Into[T any](o Object) (T, error) {
	var value T
	err := json.Unmarshal(JSON(o), &value)
	return value, err
}

// JSON encodes a value that cannot fail to encode, because it was decoded from JSON or is made of plain types.
func JSON[T any](value T) json.RawMessage {
	data, _ := json.Marshal(value)
	return data
}

// decode gives the zero value for JSON of another type.
func decode[T any](data json.RawMessage) T {
	var value T
	_ = json.Unmarshal(data, &value)
	return value
}

// Get returns the value at a path, or nil if it is missing or null.
func (o Object) Get(path ...string) json.RawMessage {
	if len(path) > 1 {
		return o.Child(path[0]).Get(path[1:]...)
	}
	if string(o[path[0]]) == "null" {
		return nil
	}
	return o[path[0]]
}

// Child returns a copy of the object at a path, or nil.
func (o Object) Child(path ...string) Object { return decode[Object](o.Get(path...)) }

// Text returns the string at a path, or "".
func (o Object) Text(path ...string) string { return decode[string](o.Get(path...)) }

// True reports whether the value at a path is true.
func (o Object) True(path ...string) bool { return decode[bool](o.Get(path...)) }

// Keys returns the names of the members, in order.
func (o Object) Keys() []string { return slices.Sorted(maps.Keys(o)) }

// Set puts a value at a path, or removes it if it is nil. The objects around it exist afterwards, even if empty.
// It encodes them anew, so to set many members, fill their object first and then set that.
func (o Object) Set(value json.RawMessage, path ...string) {
	if len(path) > 1 {
		child := Object{}
		maps.Copy(child, o.Child(path[0]))
		child.Set(value, path[1:]...)
		value = JSON(child)
	}
	if o[path[0]] = value; value == nil {
		delete(o, path[0])
	}
}

// canonical spells a value as it is after the worker has stored it: members lose their order, numbers
// become doubles, and nulls in objects are dropped. It is "" for no value.
func canonical(data json.RawMessage) string {
	value := decode[any](data)
	if value == nil {
		return ""
	}
	dropNulls(value)
	return string(JSON(value))
}

func dropNulls(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	case map[string]any:
		for name, member := range value {
			if dropNulls(member); member == nil {
				delete(value, name)
			}
		}
	}
}

// appendTexts adds the strings in a decoded value, at any depth, that are long enough to be credentials.
func appendTexts(texts []string, value any) []string {
	switch value := value.(type) {
	case string:
		if len(value) >= minCredential {
			return append(texts, value)
		}
	case []any:
		for _, item := range value {
			texts = appendTexts(texts, item)
		}
	case map[string]any:
		for _, member := range value {
			texts = appendTexts(texts, member)
		}
	}
	return texts
}
