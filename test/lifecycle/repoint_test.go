package lifecycle

import (
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const toWest = "spec: {providerConfigRef: {kind: ProviderConfig, name: west}}"

func TestRepointingToAnotherCluster(t *testing.T) {
	t.Parallel()
	broker := testenv.StartPulsar(t, testenv.PulsarOptions{Cluster: "west"})
	newScenes := func(t *testing.T) (*scene, testenv.Admin) {
		s, west := newSerialScene(t), broker.Admin(t)
		west.CreateNamespace(s.shop)
		s.config("west", broker.URL)
		return s, west
	}

	t.Run("makes a copy and leaves the original", func(t *testing.T) {
		s, west := newScenes(t)
		topic := s.Managed("Topic", "orders", inShop+", retentionTime: 1d").WaitReady()
		s.admin.Publish(s.orders, 5)

		topic.Patch(toWest).WaitReady()
		west.Expect(s.ordersPath+"/retention", "retentionTimeInMinutes: 1440")
		if event := topic.WaitEvent(stack.Pulsar.URL); event.Type != "Warning" {
			t.Errorf("got %s event %q, want a Warning", event.Type, event.Message)
		}

		// One name on two clusters is no conflict.
		s.Managed("Topic", "east", "name: $NS/shop/orders").WaitReady()
		topic.Delete().WaitGone()
		if west.Exists(s.ordersPath + "/partitions") {
			t.Error("the copy still exists")
		}
		s.app().ExpectStored(s.orders, 5)
	})

	t.Run("neither adopts a namesake against adoptionPolicy nor deletes it", func(t *testing.T) {
		s, west := newScenes(t)
		west.Put(s.ordersPath, "")
		topic := s.Managed("Topic", "orders", inShop+", messageTTL: 1h, adoptionPolicy: Fail, deletionGuard: None").WaitReady()

		topic.Patch(toWest).WaitFor("Ready=False", "AlreadyExists")
		waitBlocked(topic.Delete(), "is pinned on "+stack.Pulsar.URL)
		s.expectTopic("orders", true)

		topic.Patch("spec: {providerConfigRef: {kind: ClusterProviderConfig, name: default}}").WaitGone()
		s.expectTopic("orders", false)
		west.Expect(s.ordersPath+"/partitions", "partitions: 0")
		if writes := west.Writes(s.Name); len(writes) > 0 {
			t.Errorf("the other cluster got %v", writes)
		}
	})
}
