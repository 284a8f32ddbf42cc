package loss

import (
	"context"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv/memory"
)

// replies answers by the last segment of a path, and has an empty object for any other.
type replies map[string]string

func (r replies) Read(_ context.Context, path string) ([]byte, error) {
	path, _, _ = strings.Cut(path, "?")
	if reply, ok := r[path[strings.LastIndex(path, "/")+1:]]; ok {
		return []byte(reply), nil
	}
	return []byte("{}"), nil
}

func survey(row string, before, after policy.Value) *Survey {
	orders := pulsar.Name{Domain: pulsar.Persistent, Tenant: "acme", Namespace: "shop", Topic: "orders"}
	return &Survey{Target: orders, Row: policy.Topic.Row(row), Before: before, After: after}
}

func TestAnImpossibleCountOfPartitionsIsNotMeasured(t *testing.T) {
	for _, count := range []string{"-1", "2000000000"} {
		if verdict, err := survey("messageTTL", "0", "1").Run(t.Context(), replies{"partitions": `{"partitions":` + count + `}`}, 0); err == nil {
			t.Errorf("%s partitions: %s", count, verdict)
		}
	}
}

func TestEntriesAreCountedAcrossLedgers(t *testing.T) {
	l, err := readLedgers(t.Context(), replies{"internalStats": `{"numberOfEntries":25,"ledgers":[{"ledgerId":3,"entries":10},{"ledgerId":7,"entries":10},{"ledgerId":9}]}`}, pulsar.Name{})
	if err != nil {
		t.Fatal(err)
	}
	for at, want := range map[position]int64{{2, 5}: 0, {3, -1}: 0, {3, 4}: 4, {3, 99}: 10, {5, 0}: 10, {7, 1}: 11, {9, 3}: 23, {9, 99}: 25, {10, 0}: 25} {
		if got := l.before(at); got != want {
			t.Errorf("%d entries are before %v, want %d", got, at, want)
		}
	}
}

func FuzzSurvey(f *testing.F) {
	f.Add(`{"numberOfEntries":9,"cursors":{"a":{"markDeletePosition":"1:0"}},"ledgers":[`, `{"ledgerId":1,"entries":1},`, `{}]}`, uint16(2000))
	f.Add(`{"numberOfEntries":9,"totalSize":99999999,"ledgers":[{"size":-1,"entries":-5},{}],"cursors":{`, `"a%zz":{},`, `"pulsar.repl.west":{}}}`, uint16(2000))
	f.Add(`{"compactedLedger":{"entries":1},"subscriptions":{"a":{"consumers":[`, `{},`, `{}]}}}`, uint16(2000))
	f.Fuzz(func(t *testing.T, start, part, end string, times uint16) {
		reply := start + strings.Repeat(part, min(int(times), 1<<16/max(len(part), 1))) + end
		broker := replies{"internal-info": reply, "internalStats": reply, "stats": reply}
		memory.Linear(t, len(reply), 2000, func() {
			for _, s := range []*Survey{
				survey("messageTTL", "0", "1"), survey("subscriptionExpirationTime", "0", "1"),
				survey("retention", "", `{"retentionTimeInMinutes":1,"retentionSizeInMB":1}`),
				survey("backlogQuotaLimitSize", "", `{"limitSize":1,"limitTime":-1,"policy":"consumer_backlog_eviction"}`),
				survey(policy.ReplicationRow, `["east","west"]`, `["east"]`),
			} {
				_, _ = s.Run(t.Context(), broker, 0)
			}
		})
	})
}
