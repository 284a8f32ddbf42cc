package cache

import (
	"context"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

func TestAValueIsDecodedAgainOnlyOnceItMayHaveChanged(t *testing.T) {
	r, calls := ForOneRun().Reader("role", nil, pulsar.Name{}), 0
	for i, between := range []func(){func() { r.Forget("path") }, func() { r.Remember("path", nil) }, r.Reset, r.Reset} {
		for range 2 {
			if got, _ := Decoded(t.Context(), r, "key", func(context.Context) (int, error) { calls++; return calls, nil }); got != i+1 {
				t.Errorf("step %d: got the value of call %d", i, got)
			}
		}
		between()
	}
}
