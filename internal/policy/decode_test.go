package policy

import (
	"slices"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv/memory"
)

// FuzzDecode gives every row the same reply. It repeats a part, since only a long reply shows what is quadratic.
func FuzzDecode(f *testing.F) {
	f.Add(`-9223372036854775808`, ``, ``, uint8(0))
	f.Add(`{"retentionTimeInMinutes":2147483647,"retentionSizeInMB":9223372036854775807}`, ``, ``, uint8(0))
	f.Add(`{"destination_storage":{"limitSize":-2,"policy":"x"},"message_age":null}`, ``, ``, uint8(0))
	f.Add(`{"managedLedgerMaxMarkDeleteRate":1e308,"managedLedgerExtraConfigurations":{"a":null}}`, ``, ``, uint8(0))
	f.Add(`{"message_ttl_in_seconds":-1,"properties":{"a":[`, `{},`, `1]}}`, uint8(200))
	f.Add(`[`, `"east",`, `null]`, uint8(200))
	f.Fuzz(func(t *testing.T, start, part, end string, times uint8) {
		reply := []byte(start + strings.Repeat(part, min(int(times), 1<<14/max(len(part), 1))) + end)
		rows := slices.Concat(Namespace, Topic)
		memory.Linear(t, len(reply)*len(rows), 200, func() {
			for _, row := range rows {
				if v, err := row.Decode(reply); err == nil {
					row.Describe(row.visible(v))
				}
			}
		})
	})
}
