package v1alpha1

import (
	"encoding/json"
)

// A Duration is -1, 0, or numbers with the units ms, s, m, h, d and w, such as 1d12h or 1.5h.
//
// +kubebuilder:validation:Type=""
// +kubebuilder:validation:XIntOrString
// +kubebuilder:validation:MaxLength=40
// +kubebuilder:validation:XValidation:rule="type(self) == int ? (self == 0 || self == -1) : self.matches('^(-1|0|([0-9]+([.][0-9]+)?(ms|[smhdw]))+)$')",message="must be -1, 0, or a duration with the units ms, s, m, h, d or w, such as 7d or 1h30m"
type Duration struct {
	Literal `json:"-"`
}

// A Size is -1, or bytes with an optional suffix k, M, G, T, Ki, Mi, Gi or Ti, such as 1.5Gi.
//
// +kubebuilder:validation:Type=""
// +kubebuilder:validation:XIntOrString
// +kubebuilder:validation:MaxLength=40
// +kubebuilder:validation:XValidation:rule="type(self) == int ? self >= -1 : self.matches('^(-1|[0-9]+(([.][0-9]+)?(k|Ki|[MGT]i?))?)$')",message="must be -1, or bytes with an optional suffix k, M, G, T, Ki, Mi, Gi or Ti, such as 10Gi"
type Size struct {
	Literal `json:"-"`
}

// NewDuration returns the Duration that is written as text.
func NewDuration(text string) *Duration { return &Duration{Literal{Text: text}} }

// NewSize returns the Size that is written as text.
func NewSize(text string) *Size { return &Size{Literal{Text: text}} }

// A Literal is a JSON value kept as it was written. It never fails to decode, because one object
// that does would stall the informer of its whole kind.
type Literal struct {
	// Text is the value, without quotes.
	Text string `json:"-"`
	// Bare is true if the value had no quotes.
	Bare bool `json:"-"`
}

// UnmarshalJSON implements json.Unmarshaler.
func (l *Literal) UnmarshalJSON(data []byte) error {
	*l = Literal{}
	if json.Unmarshal(data, &l.Text) != nil {
		*l = Literal{Text: string(data), Bare: true}
	}
	return nil
}

// MarshalJSON implements json.Marshaler.
func (l Literal) MarshalJSON() ([]byte, error) {
	if l.Bare {
		return []byte(l.Text), nil
	}
	return json.Marshal(l.Text)
}
