package policy

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
)

func TestValuesAreConvertedAndRoundedUp(t *testing.T) {
	for _, c := range []struct {
		written string
		unit    Unit
		want    int64
		refusal string
	}{
		{`"-1"`, Minutes, -1, ""},
		{`-1`, Minutes, -1, ""},
		{`0`, Minutes, 0, ""},
		{`"0s"`, Minutes, 0, ""},
		{`"30s"`, Minutes, 1, ""},
		{`"1d12h"`, Minutes, 2160, ""},
		{`"1.5h"`, Seconds, 5400, ""},
		{`"1ms"`, Seconds, 1, ""},
		{`"2w"`, Minutes, 20160, ""},
		{`"0.1s"`, Milliseconds, 100, ""},
		{`"2147483647s"`, Seconds, 2147483647, ""},
		{`"2147483648s"`, Seconds, 0, "more than the 2147483647 seconds"},
		{`"99999999999999999999w"`, Milliseconds, 0, "more than"},
		{`"-1s"`, Minutes, 0, "ms, s, m, h, d or w"},
		{`"7 days"`, Minutes, 0, "ms, s, m, h, d or w"},
		{`3600`, Minutes, 0, "ms, s, m, h, d or w"},
		{`{"a":1}`, Minutes, 0, "ms, s, m, h, d or w"},

		{`"2Gi"`, Mebibytes, 2048, ""},
		{`"1G"`, Mebibytes, 954, ""},
		{`"1.5Gi"`, Mebibytes, 1536, ""},
		{`5368709120`, Mebibytes, 5120, ""},
		{`"1"`, Mebibytes, 1, ""},
		{`"1k"`, Bytes, 1000, ""},
		{`9223372036854775807`, Bytes, 9223372036854775807, ""},
		{`"9223372036854775808"`, Bytes, 0, "more than"},
		{`"2Gi"`, shortBytes, 0, "more than the 2147483647 bytes"},
		{`"10GB"`, Mebibytes, 0, "k, M, G, T, Ki, Mi, Gi or Ti"},
		{`"100m"`, Mebibytes, 0, "k, M, G, T, Ki, Mi, Gi or Ti"},
		{`-2`, Bytes, 0, "k, M, G, T, Ki, Mi, Gi or Ti"},
	} {
		var literal api.Literal
		if err := json.Unmarshal([]byte(c.written), &literal); err != nil {
			t.Fatalf("%s does not decode: %v", c.written, err)
		}
		if again, _ := json.Marshal(literal); string(again) != c.written {
			t.Errorf("%s is written back as %s", c.written, again)
		}
		got, err := ParseDuration(api.Duration{Literal: literal}, c.unit)
		if c.unit == Bytes || c.unit == Mebibytes || c.unit == shortBytes {
			got, err = ParseSize(api.Size{Literal: literal}, c.unit)
		}
		if got != c.want || (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s in %s = %d, %v; want %d, %q", c.written, c.unit.name, got, err, c.want, c.refusal)
		}
	}
}

func TestValuesAreShownInReadableUnits(t *testing.T) {
	for want, got := range map[string]string{
		"7d":     FormatDuration(604800, Seconds).Text,
		"1d12h":  FormatDuration(2160, Minutes).Text,
		"1s5ms":  FormatDuration(1005, Milliseconds).Text,
		"2Gi":    FormatSize(2048, Mebibytes).Text,
		"2148Mi": FormatSize(2148, Mebibytes).Text,
		"1G":     FormatSize(1e9, Bytes).Text,
		"1001":   FormatSize(1001, Bytes).Text,
		"-1":     FormatSize(-1<<30, Bytes).Text,
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestUnitsRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	upTo := func(unit Unit) int64 { return random.Int64N(unit.max)>>random.IntN(62) - 1 }
	for range 5000 {
		for _, unit := range []Unit{Milliseconds, Seconds, Minutes, longSeconds} {
			n := upTo(unit)
			if got, err := ParseDuration(*FormatDuration(n, unit), unit); got != n || err != nil {
				t.Fatalf("%d %s comes back as %d, %v", n, unit.name, got, err)
			}
		}
		for _, unit := range []Unit{Bytes, Mebibytes, shortBytes} {
			n := upTo(unit)
			if got, err := ParseSize(*FormatSize(n, unit), unit); got != n || err != nil {
				t.Fatalf("%d %s comes back as %d, %v", n, unit.name, got, err)
			}
		}
	}
}

func FuzzParseDuration(f *testing.F) {
	for _, seed := range []string{"-1", "0", "1d12h", "1.5h", "30s", "1ms", "7 days", "3600", "1.s", "99999999999w"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ms, err := ParseDuration(*api.NewDuration(text), Milliseconds)
		if err != nil || ms < 0 {
			return
		}
		if again, _ := ParseDuration(*FormatDuration(ms, Milliseconds), Milliseconds); again != ms {
			t.Errorf("%q is %d ms, and comes back as %d", text, ms, again)
		}
		// Go's own parser cuts off below a nanosecond.
		if d, err := time.ParseDuration(text); err == nil && (ms < d.Milliseconds() || ms > d.Milliseconds()+1) {
			t.Errorf("%q is %d ms, but %s to Go", text, ms, d)
		}
	})
}

func FuzzParseSize(f *testing.F) {
	for _, seed := range []string{"-1", "0", "2Gi", "1.5G", "5368709120", "10GB", "100m", "1e3", "9999999999Ti"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		bytes, err := ParseSize(*api.NewSize(text), Bytes)
		if err != nil {
			return
		}
		if q, err := resource.ParseQuantity(text); err != nil || q.CmpInt64(bytes) > 0 || bytes > 0 && q.CmpInt64(bytes-1) <= 0 {
			t.Errorf("%q is %d bytes, but %s to Kubernetes (%v)", text, bytes, q.String(), err)
		}
	})
}
