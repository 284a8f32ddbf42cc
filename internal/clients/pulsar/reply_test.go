package pulsar

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv/memory"
)

// A canned server answers each path with what the function returns.
type canned func(path string) (status int, body string)

func (c canned) RoundTrip(req *http.Request) (*http.Response, error) {
	status, body := c(req.URL.Path)
	return &http.Response{StatusCode: status, Body: Body{bytes.NewBufferString(body)}}, nil
}

var orders = Name{Domain: Persistent, Tenant: "acme", Namespace: "shop", Topic: "orders"}

// FuzzReplies repeats a part of the reply, since only a long one shows what is quadratic.
func FuzzReplies(f *testing.F) {
	f.Add(true, `{"partitions":2000000000}`, ``, ``, uint16(0))
	f.Add(true, `{"partitions":-1}`, ``, ``, uint16(0))
	f.Add(true, `{"partitions":{"a":{"publishers":[`, `{},`, `{}]}}}`, uint16(2000))
	f.Add(true, `[`, `"persistent://acme/shop/orders-partition-2147483647",`, `"topic://acme/shop/orders"]`, uint16(200))
	f.Add(false, `{"reason":"`, `a.b.`, `Message: x Stacktrace:"}`, uint16(2000))
	f.Add(false, `<title>`, `&amp;`, `</title>`, uint16(2000))
	f.Fuzz(func(t *testing.T, ok bool, start, part, end string, times uint16) {
		status, reply := http.StatusInternalServerError, start+strings.Repeat(part, min(int(times), 1<<16/max(len(part), 1)))+end
		if ok {
			status = http.StatusOK
		}
		c := NewClient("http://127.0.0.1", canned(func(string) (int, string) { return status, reply }))
		memory.Linear(t, len(reply), 2000, func() {
			if count, err := c.PartitionCount(t.Context(), orders); err == nil && (count < 0 || count > MaxPartitions) {
				t.Errorf("%d partitions are believed", count)
			}
			_, _ = c.Stats(t.Context(), orders, 2)
			_, _ = c.Topics(t.Context(), orders.InNamespace())
			_, _ = Migrated(t.Context(), c, orders)
		})
	})
}

func TestStatsOfAllPartitionsShareOneLimit(t *testing.T) {
	huge := fmt.Sprintf(`{"subscriptions":{%q:{}}}`, strings.Repeat("s", 1<<20))
	c := NewClient("http://127.0.0.1", canned(func(path string) (int, string) {
		if strings.HasSuffix(path, "/stats") {
			return http.StatusOK, huge
		}
		return http.StatusOK, "{}"
	}))
	if _, err := c.Stats(t.Context(), orders, 100); err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyListsAndStatsMayBeLarge(t *testing.T) {
	for path, large := range map[string]bool{
		Path("tenants"):                                 true,
		Path("namespaces", "acme"):                      true,
		Path(Persistent, "acme", "shop"):                true,
		Path(Persistent, "acme", "shop", "partitioned"): true,
		orders.Path("partitioned-stats") + statsQuery:   true,
		Path("tenants", "acme"):                         false,
		Path("namespaces", "acme", "stats"):             false,
		orders.Path("partitions"):                       false,
		orders.Path("permissions", "a/stats"):           false,
	} {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://127.0.0.1/prefix"+path, nil)
		if err != nil || (MaxReply(req) == MaxList) != large {
			t.Errorf("%s may have %d bytes, %v", path, MaxReply(req), err)
		}
	}
}
