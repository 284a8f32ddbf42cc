package manifest

import (
	"cmp"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

// Users keep these names in Git, and a new one would be a new resource.
func TestNamesNeverChange(t *testing.T) {
	for full, want := range map[string]string{
		"acme/shop/orders":                  "acme.shop.orders",
		"acme/shop/Orders_v2":               "acme.shop.orders-v2--f6cb391e4b",
		"non-persistent://acme/shop/orders": "acme.shop.orders-non-persistent--e1a30bf4d7",
	} {
		if name, _ := pulsar.ParseTopic(full); NameOf(name) != want {
			t.Errorf("%s is named %s, want %s", full, NameOf(name), want)
		}
	}
}

func FuzzNamesAreValidAndDistinct(f *testing.F) {
	f.Add("a.b", "c", "a", "b.c")
	f.Add("a", "Orders", "a", "orders")
	f.Add("a", "a b", "a", "a+b")
	f.Add("-", "заказы", "_", "x")
	f.Add("a", "A", "a", Name("a", "A")[2:])
	f.Add("a", strings.Repeat("x", 49)+"-y", "a", strings.Repeat("x", 49)+"-z")
	f.Fuzz(func(t *testing.T, a, b, c, d string) {
		if faults := validation.IsDNS1123Subdomain(Name(a, b, c, d)); faults != nil {
			t.Errorf("%s: %v", Name(a, b, c, d), faults)
		}
		if (a != c || b != d) && Name(a, b) == Name(c, d) {
			t.Errorf("two things are named %s", Name(a, b))
		}
	})
}

func TestReadableNamesDifferOnlyForDeadLetterAndRetryTopics(t *testing.T) {
	for _, c := range []struct{ topic, local, want string }{
		{"orders-billing-DLQ", "", "acme.shop.orders-billing--dlq"},
		{"orders-billing-RETRY", "app", "acme.shop.orders-billing--retry.app"},
		{"orders-billing-dlq", "", ""},
		{"orders-billing--dlq", "", ""},
		{"Orders-billing-DLQ", "", ""},
		{"orders-billing-DLQ", "App", ""},
		{"-DLQ", "", ""},
	} {
		name := pulsar.Name{Domain: pulsar.Persistent, Tenant: "acme", Namespace: "shop", Topic: c.topic, Local: c.local}
		if got, want := ReadableNameOf(name), cmp.Or(c.want, NameOf(name)); got != want {
			t.Errorf("%s is named %s, want %s", name, got, want)
		}
	}
}
