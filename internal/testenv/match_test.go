package testenv

import "testing"

func TestMatchesTellsUnsetFromZeroAndIgnoresOnlyWhatIsNotNamed(t *testing.T) {
	for _, c := range []struct {
		got, want string
		matches   bool
	}{
		{``, ``, true},
		{`0`, ``, false},
		{``, `0`, false},
		{`rack-a`, `rack-a`, true},
		{`"FULL"`, `FULL`, true},
		{`"1"`, `1`, false},
		{`{"a":1,"b":2}`, `{a: 1}`, true},
		{`{"a":1}`, `{a: 2}`, false},
		{`{"a":1}`, `{}`, false},
		{`{"a":1}`, `{b: null}`, true},
		{`{"a":0}`, `{a: null}`, false},
		{`{"a":{"b":1}}`, `{a: 1}`, false},
		{`["a","b"]`, `[b, a]`, true},
		{`["a","b"]`, `[a]`, false},
		{`["a","b"]`, `[a, a]`, false},
		{`9007199254740993`, `9007199254740992`, false},
	} {
		if got := Matches(c.got, c.want); got != c.matches {
			t.Errorf("Matches(%#q, %#q) = %t", c.got, c.want, got)
		}
	}
}
