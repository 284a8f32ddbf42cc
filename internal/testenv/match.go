package testenv

import (
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// Matches reports whether got is the text want, or is JSON that fits want, read
// as YAML. An object may have more members than want names, unless want is {}.
// A null stands for an absent member. A list may be in any order.
func Matches(got, want string) bool {
	if got == want || got == "" || want == "" {
		return got == want
	}
	wantJSON, err := yaml.YAMLToJSON([]byte(want))
	return err == nil && json.Valid([]byte(got)) && fits(decode(got), decode(string(wantJSON)))
}

func mismatch(what, got, want string) error {
	if Matches(got, want) {
		return nil
	}
	return fmt.Errorf("%s is %#q, want %#q", what, got, want)
}

// decode reads valid JSON. Numbers stay text, since a float cannot hold every int64.
func decode(text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value)
	return value
}

func fits(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		members, ok := got.(map[string]any)
		for key := range want {
			ok = ok && fits(members[key], want[key])
		}
		return ok && (len(want) > 0 || len(members) == 0)
	case []any:
		items, ok := got.([]any)
		items = slices.Clone(items)
		for _, wanted := range want {
			at := slices.IndexFunc(items, func(item any) bool { return fits(item, wanted) })
			if at < 0 {
				return false
			}
			items = slices.Delete(items, at, at+1)
		}
		return ok && len(items) == 0
	case json.Number:
		// Java writes 2.0 and 1.0E-5.
		number, _ := got.(json.Number)
		a, ok := new(big.Rat).SetString(number.String())
		b, _ := new(big.Rat).SetString(want.String())
		return ok && a.Cmp(b) == 0
	default:
		return got == want
	}
}
