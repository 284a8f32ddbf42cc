package converge_test

import (
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func TestNameThatOnlyLooksReservedIsManaged(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	f.Put(f.topicPath("t")+"/partitions", "2")
	for _, name := range []string{"t-partition-1-sub-DLQ", "t-partition-x", "__transaction_report"} {
		path := f.topicPath(name)
		topic := f.Managed("Topic", testenv.UniqueName(), "name: $NS/shop/"+name+", messageTTL: 1h, schemaInfo: "+avro(orderV1)).WaitReady()
		grant := f.Managed("Grant", testenv.UniqueName(), "topic: $NS/shop/"+name+", role: app, actions: [consume]").WaitReady()
		subscription := f.Managed("Subscription", testenv.UniqueName(), "name: audit, topic: $NS/shop/"+name).WaitReady()
		f.Expect(path+"/messageTTL", "3600")
		f.Expect(path+"/permissions", "{app: [consume]}")
		f.Expect(path+"/subscriptions", "[audit]")
		f.Expect(f.schemaPath(name), "{version: 0}")

		for _, o := range []*testenv.Object{subscription, grant, topic} {
			o.Delete().WaitGone()
		}
		f.expectExists(path+"/partitions", false)
	}
	f.Expect(f.topicPath("t")+"/partitions", "{partitions: 2}")
	f.expectExists(f.topicPath("t-partition-1")+"/stats", true)
}

func TestNameMayBeSpeltAnotherWay(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	f.namespace("name: shop").WaitReady().Edit("name: $NS/shop").WaitReady()
	topic := f.topic("name: orders").WaitReady()
	topic.Edit("name: $NS/shop/orders").WaitReady().Edit(`name: "persistent://$NS/shop/orders"`).WaitReady()
	f.Managed("Subscription", "audit", "name: audit, topic: $NS/shop/orders").WaitReady().
		Edit(`name: "persistent://$NS/shop/orders/audit", topic: "persistent://$NS/shop/orders"`).WaitReady()

	topic.Edit("name: orders").WaitReady().Edit("name: $NS/other/orders").WaitFor("Ready=False", "NameMismatch")
}
