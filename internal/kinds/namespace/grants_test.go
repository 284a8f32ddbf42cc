package namespace

import (
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

func TestAGrantIsRevokedAtThePathOfItsOwnEntry(t *testing.T) {
	shop := pulsar.Name{Tenant: "acme", Namespace: "shop"}
	for g, want := range map[grant]string{
		{"", "a/b"}: "/admin/v2/namespaces/acme/shop/permissions/a%2Fb",
		{"persistent://acme/shop/a+b-partition-1", "app"}: "/admin/v2/persistent/acme/shop/a%2Bb-partition-1/permissions/app",
		{"non-persistent://acme/shop/ticks", "app"}:       "/admin/v2/non-persistent/acme/shop/ticks/permissions/app",
		{"topic://acme/shop/orders", "app"}:               "/admin/v2/scalable/acme/shop/orders/permissions/app",
		{"", ".."}:                                        "",
		{"", ""}:                                          "",
		{"persistent://acme/shop/..", "app"}:              "",
		{"persistent://acme/shop/", "app"}:                "",
		{"persistent://acme/bank/orders", "app"}:          "",
		{"segment://acme/shop/orders/0", "app"}:           "",
	} {
		if got := g.path(shop); got != want {
			t.Errorf("%v has the path %q, want %q", g, got, want)
		}
	}
}
