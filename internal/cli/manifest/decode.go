package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"

	"k8s.io/apimachinery/pkg/runtime"
	kjson "sigs.k8s.io/json"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
)

var scheme = func() *runtime.Scheme {
	s := runtime.NewScheme()
	_ = api.AddToScheme(s) // It never fails.
	return s
}()

// Decode returns a document of the provider's group as its Go type, unless the API server would refuse it.
// stored, which may be empty, is the document that it replaces, whose immutable fields must stay as they are.
func (d Document) Decode(stored Document) (runtime.Object, error) {
	object, err := scheme.New(d.GroupVersionKind())
	if err != nil {
		return nil, fmt.Errorf("%s has no kind %s", d.APIVersion, d.Kind)
	}
	admitted, err := admit(d.Kind, d.JSON, stored.JSON)
	if err != nil {
		return nil, err
	}
	return object, Unmarshal(admitted, object)
}

// Unmarshal decodes JSON as Kubernetes does, and passes over unknown fields.
func Unmarshal[T any](data []byte, into T) error {
	_, err := UnmarshalKnown(data, into)
	return err
}

// UnmarshalKnown is Unmarshal, and also returns the paths of the unknown fields.
func UnmarshalKnown[T any](data []byte, into T) (unknown []string, err error) {
	skipped, err := kjson.UnmarshalStrict(data, into, kjson.DisallowUnknownFields)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("%s: must be %s, not this %s", embedded.ReplaceAllString(wrong.Field, ""), describe(wrong.Type), wrong.Value)
	}
	for _, e := range skipped {
		if field, ok := errors.AsType[kjson.FieldError](e); ok {
			unknown = append(unknown, field.FieldPath())
		}
	}
	return unknown, err
}

// embedded matches the names of Go's embedded structs in a path.
var embedded = regexp.MustCompile(`\b[A-Z]\w*\.`)

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "an object"
	case reflect.Int32, reflect.Int64:
		return fmt.Sprintf("a whole number of %d bits", t.Bits())
	}
	return t.String()
}
