package policy

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
)

// A path is the name of a policy field, with a dot before each member, such as publishRate.publishThrottlingRateInMsg.

// Members that limits must treat specially.
const (
	period         = "ratePeriodInSecond"
	relative       = "relativeToPublishRate"
	markDeleteRate = "managedLedgerMaxMarkDeleteRate"
	maxDelay       = "maxDeliveryDelayInMillis"
)

var durationType, sizeType = reflect.TypeFor[api.Duration](), reflect.TypeFor[api.Size]()

// fieldTypes has the type at each path.
var fieldTypes = func() map[string]reflect.Type {
	types := map[string]reflect.Type{}
	var walk func(prefix string, t reflect.Type)
	walk = func(prefix string, t reflect.Type) {
		for _, f := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			if name == "" || name == "-" {
				continue
			}
			if f.Type.Kind() == reflect.Pointer {
				f.Type = f.Type.Elem()
			}
			if types[prefix+name] = f.Type; f.Type.Kind() == reflect.Struct {
				walk(prefix+name+".", f.Type)
			}
		}
	}
	walk("", reflect.TypeFor[api.NamespacePolicies]())
	walk("", reflect.TypeFor[api.TopicPolicies]())
	return types
}()

func (r *Row) has(path string) bool {
	field, _, _ := strings.Cut(path, ".")
	return slices.Contains(r.Fields, field)
}

func rowOf(path string) *Row {
	for _, r := range slices.Concat(Namespace, Topic) {
		if r.has(path) {
			return r
		}
	}
	return nil
}

// IsPath reports whether a path names a policy field, a member of one, or a key of a map.
func IsPath(path string) bool {
	for i, c := range path {
		if t := fieldTypes[path[:i]]; c == '.' && t != nil && t.Kind() == reflect.Map {
			return true
		}
	}
	return fieldTypes[path] != nil && rowOf(path) != nil
}

func isQuantity(path string) bool {
	t := fieldTypes[path]
	return t != nil && (t == durationType || t == sizeType || reflect.Zero(t).CanInt() || strings.HasSuffix(path, "."+markDeleteRate))
}

// synonyms maps each further name of a setting to its first.
var synonyms = func() map[string]string {
	first := map[string]string{
		OffloadRow + "." + thresholdBytes:   "offloadThresholdSize",
		OffloadRow + "." + thresholdSeconds: "offloadThresholdTime",
		OffloadRow + "." + deletionLag:      "offloadDeletionLag",
	}
	for _, r := range Topic {
		for _, name := range r.inherits {
			first[name] = r.Name
		}
	}
	// Some offload settings have a name for any driver, and one for each.
	for path := range fieldTypes {
		for _, driver := range []string{".s3M", ".gcsM"} {
			if general := strings.Replace(path, driver, ".m", 1); general != path && fieldTypes[general] != nil {
				first[path] = general
			}
		}
	}
	return first
}()

// SameSetting reports whether two paths set one thing, as a Topic's maxProducers and a Namespace's maxProducersPerTopic do.
func SameSetting(a, b string) bool { return cmp.Or(synonyms[a], a) == cmp.Or(synonyms[b], b) }

// HasSetting reports whether a member of a field sets what another field does, as one of offloadPolicies does offloadDeletionLag.
func HasSetting(field, other string) bool {
	for member, first := range synonyms {
		if first == other && strings.HasPrefix(member, field+".") {
			return true
		}
	}
	return false
}

// flatten returns the text at each path of an object.
func flatten(object members) map[string]string {
	texts := map[string]string{}
	for name, value := range object {
		texts[name] = strings.Trim(string(value), `"`)
		for path, text := range flatten(decode[members](Value(value))) {
			texts[name+"."+path] = text
		}
	}
	return texts
}

// Paths returns all that a spec sets by declaring the value v for the row. A member that is false sets nothing.
func (r *Row) Paths(v Value, spec Spec) []string {
	declared := encode(spec.namespace)
	if r.onTopic {
		declared = encode(spec.topic)
	}
	paths := slices.Collect(maps.Keys(r.render(v)))
	for path, text := range flatten(decode[members](declared)) {
		if r.has(path) && strings.Contains(path, ".") && (text != "false" || fieldTypes[path] == nil) {
			paths = append(paths, path)
		}
	}
	return slices.Sorted(slices.Values(paths))
}

// Members returns those that writing v sets, whether or not a spec declares them. A member that is false sets nothing,
// and a period only says how to read its rate.
func (r *Row) Members(v Value) (paths []string) {
	for path, text := range r.texts(v) {
		if strings.Contains(path, ".") && text != "false" && path != r.Name+"."+period {
			paths = append(paths, path)
		}
	}
	return slices.Sorted(slices.Values(paths))
}

// texts returns the text at each path of a value, with the defaults of the members that a spec leaves out.
func (r *Row) texts(v Value) map[string]string {
	texts := flatten(r.render(v))
	if path := r.Name + "." + r.zeroMember; r.zeroMember != "" {
		texts[path] = cmp.Or(texts[path], "0")
	}
	return texts
}

// An Amount is a count, size, duration or rate as the broker would store it.
type Amount struct {
	Path string
	// Text is for people.
	Text string
	// Both are infinite for no limit. They differ only for a rate with a period.
	value, perSecond float64
}

// Count returns the Amount of a field that is not a policy.
func Count(path string, n int32) Amount {
	return Amount{Path: path, Text: fmt.Sprint(n), value: float64(n), perSecond: float64(n)}
}

// Exceeds reports whether an amount is above a bound. A rate may be above it neither in one period nor by the second.
func (a Amount) Exceeds(bound Amount) bool {
	return a.value > bound.value || a.perSecond > bound.perSecond
}

// Amounts returns those in a value of the row.
func (r *Row) Amounts(v Value) (amounts []Amount) {
	texts := r.texts(v)
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		if isQuantity(path) {
			amounts = append(amounts, r.amount(path, texts))
		}
	}
	return amounts
}

func (r *Row) amount(path string, texts map[string]string) Amount {
	a := Amount{Path: path, Text: texts[path]}
	// The row has written the text, so it parses.
	switch fieldTypes[path] {
	case durationType:
		n, _ := ParseDuration(*api.NewDuration(a.Text), Milliseconds)
		a.value = float64(n)
	case sizeType:
		n, _ := ParseSize(*api.NewSize(a.Text), Bytes)
		a.value = float64(n)
	default:
		if a.value, _ = strconv.ParseFloat(a.Text, 64); strings.HasSuffix(path, "InSeconds") {
			a.value *= 1000 // Its synonym may be a duration.
		}
	}
	seconds := 1.0
	switch text := texts[r.Name+"."+period]; {
	case a.value < 0 || a.value == 0 && (r.zeroIsUnlimited || path == r.Name+"."+r.zeroMember):
		a.Text, a.value = "unlimited (-1, 0 or left out)", math.Inf(1)
		if !r.zeroIsUnlimited && r.zeroMember == "" {
			a.Text = "unlimited (-1 or left out)"
		}
	case text == "" || path == r.Name+"."+period:
	case texts[r.Name+"."+relative] == "true":
		a.Text, a.value = a.Text+" on top of the publish rate ("+relative+")", math.Inf(1)
	default:
		seconds, _ = strconv.ParseFloat(text, 64)
		a.Text += " in " + text + "s"
	}
	a.perSecond = a.value / seconds
	return a
}

// ParseBound reads a bound as if a spec declared it, so that it is rounded and given a period just as a spec's value is.
func ParseBound(path, text string) (Amount, error) {
	row, t := rowOf(path), fieldTypes[path]
	if row == nil || !isQuantity(path) {
		return Amount{}, errors.New("is no count, size, duration or rate of Namespace or Topic; write a nested one as publishRate.publishThrottlingRateInMsg")
	}
	if text == "-1" {
		return Amount{Path: path, value: math.Inf(1), perSecond: math.Inf(1)}, nil
	}
	document := encode(text)
	if reflect.Zero(t).CanInt() {
		n, err := strconv.ParseUint(text, 10, t.Bits()-1)
		if err != nil {
			return Amount{}, fmt.Errorf("%q must be -1, or a whole number that the field can hold", text)
		}
		document = encode(n)
	}
	for _, name := range slices.Backward(strings.Split(path, ".")) {
		document = encode(members{name: json.RawMessage(document)})
	}
	spec := OfNamespace(new(decode[api.NamespacePolicies](document)))
	if row.onTopic {
		spec = OfTopic(new(decode[api.TopicPolicies](document)))
	}
	v, err := row.want(spec)
	if err != nil {
		return Amount{}, errors.Unwrap(err) // The row has put the field's name before it.
	}
	bound := Count(path, 0) // A row leaves out some members that are 0.
	for _, a := range row.Amounts(v) {
		if a.Path == path {
			bound = a
		}
	}
	if math.IsInf(bound.value, 1) {
		return Amount{}, fmt.Errorf("%q means no limit in this field, so it bounds nothing; use deny to forbid the field, or -1 for no bound", text)
	}
	return bound, nil
}
