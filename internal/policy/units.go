package policy

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
)

// Unlimited is -1 in every unit.
const Unlimited = -1

// A Unit is what the broker counts a value in.
type Unit struct {
	name string
	// size is in milliseconds or bytes.
	size int64
	max  int64
}

// The broker's units.
var (
	Milliseconds = Unit{"milliseconds", 1, math.MaxInt64}
	Seconds      = Unit{"seconds", 1000, math.MaxInt32}
	Minutes      = Unit{"minutes", 60_000, math.MaxInt32}
	Bytes        = Unit{"bytes", 1, math.MaxInt64}
	// The broker multiplies mebibytes back into 64 bits of bytes.
	Mebibytes = Unit{"MiB", 1 << 20, math.MaxInt64 >> 20}

	longSeconds = Unit{"seconds", 1000, math.MaxInt64 / 1000}
	shortBytes  = Unit{"bytes", 1, math.MaxInt32}
)

var (
	durationSyntax = regexp.MustCompile(`^([0-9]+(\.[0-9]+)?(ms|[smhdw]))+$`)
	sizeSyntax     = regexp.MustCompile(`^[0-9]+((\.[0-9]+)?(k|Ki|[MGT]i?))?$`)
	term           = regexp.MustCompile(`([0-9.]+)([A-Za-z]*)`)

	suffixes = map[string]int64{
		"ms": 1, "s": 1000, "m": 60_000, "h": 3_600_000, "d": 86_400_000, "w": 604_800_000,
		"": 1, "k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12, "Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30, "Ti": 1 << 40,
	}

	errDuration = errors.New("must be -1, 0, or a duration with the units ms, s, m, h, d or w, such as 7d or 1h30m")
	errSize     = errors.New("must be -1, or bytes with an optional suffix k, M, G, T, Ki, Mi, Gi or Ti, such as 10Gi")
)

// ParseDuration returns a duration in a unit of time, rounded up.
func ParseDuration(d v1alpha1.Duration, unit Unit) (int64, error) {
	return parse(d.Text, durationSyntax, errDuration, unit)
}

// ParseSize returns a size in a unit of size, rounded up.
func ParseSize(s v1alpha1.Size, unit Unit) (int64, error) {
	return parse(s.Text, sizeSyntax, errSize, unit)
}

func parse(text string, syntax *regexp.Regexp, malformed error, unit Unit) (int64, error) {
	switch {
	case text == "-1":
		return Unlimited, nil
	case text == "0":
		return 0, nil
	case !syntax.MatchString(text):
		return 0, fmt.Errorf("%q %w", text, malformed)
	}
	sum := new(big.Rat)
	for _, t := range term.FindAllStringSubmatch(text, -1) {
		number, ok := new(big.Rat).SetString(t[1])
		if !ok {
			return 0, fmt.Errorf("%q %w", text, malformed)
		}
		sum.Add(sum, number.Mul(number, big.NewRat(suffixes[t[2]], unit.size)))
	}
	// Round up, so that no message is kept for less than was asked, and no small value becomes 0.
	n, rest := new(big.Int).QuoRem(sum.Num(), sum.Denom(), new(big.Int))
	n.Add(n, big.NewInt(int64(rest.Sign())))
	if !n.IsInt64() || n.Int64() > unit.max {
		return 0, fmt.Errorf("%s is more than the %d %s that the broker can store; use -1 for no limit", text, unit.max, unit.name)
	}
	return n.Int64(), nil
}

// FormatDuration writes a count of a unit of time exactly, in days and below.
func FormatDuration(n int64, unit Unit) *v1alpha1.Duration {
	if n <= 0 {
		return &v1alpha1.Duration{Literal: bare(max(n, Unlimited))}
	}
	text, left := "", min(n, unit.max)*unit.size
	for _, suffix := range []string{"d", "h", "m", "s", "ms"} {
		if count := left / suffixes[suffix]; count > 0 {
			text += strconv.FormatInt(count, 10) + suffix
			left %= suffixes[suffix]
		}
	}
	return v1alpha1.NewDuration(text)
}

// FormatSize writes a count of a unit of size exactly, with the largest suffix that fits.
func FormatSize(n int64, unit Unit) *v1alpha1.Size {
	if n <= 0 {
		return &v1alpha1.Size{Literal: bare(max(n, Unlimited))}
	}
	bytes := min(n, unit.max) * unit.size
	for _, suffix := range []string{"Ti", "T", "Gi", "G", "Mi", "M", "Ki", "k"} {
		if bytes%suffixes[suffix] == 0 {
			return v1alpha1.NewSize(strconv.FormatInt(bytes/suffixes[suffix], 10) + suffix)
		}
	}
	return &v1alpha1.Size{Literal: bare(bytes)}
}

func bare(n int64) v1alpha1.Literal {
	return v1alpha1.Literal{Text: strconv.FormatInt(n, 10), Bare: true}
}
