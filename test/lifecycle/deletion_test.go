package lifecycle

import (
	"testing"
)

const forever = `{"retentionTimeInMinutes":-1,"retentionSizeInMB":-1}`

func TestBacklogHoldsATopicUntilItIsConsumed(t *testing.T) {
	s := newScene(t)
	topic := s.Managed("Topic", "orders", inShop+", partitions: 3").WaitReady()
	s.admin.Put(s.ordersPath+"/subscription/billing", "")
	s.admin.Publish(s.orders, 12)
	s.app().ExpectStored(s.orders, 12)

	waitBlocked(topic.Delete(), "backlog on subscription billing", "deletionGuard: Clients")
	topic.Edit("maxProducers: 7")
	s.admin.WaitFor(s.ordersPath+"/maxProducers", "7")

	s.app().Drain(s.orders, "billing", 12)
	topic.WaitGone()
	s.expectTopic("orders", false)
}

func TestAConsumerOnOnePartitionHoldsThemAll(t *testing.T) {
	s := newScene(t)
	topic := s.Managed("Topic", "orders", inShop+", partitions: 3, deletionGuard: Clients").WaitReady()
	s.admin.Put(s.ordersPath+"/subscription/billing", "")
	s.admin.Publish(s.orders, 12)
	s.app().ExpectStored(s.orders, 12)
	consumer := s.app().Consumer(s.orders+"-partition-1", "live")

	waitBlocked(topic.Delete(), "a consumer is connected (subscription live)", "deletionGuard: None")
	s.app().ExpectStored(s.orders, 12)

	consumer.Close()
	topic.WaitGone()
	s.expectTopic("orders", false)
}

func TestInheritedRetentionHoldsATopic(t *testing.T) {
	s := newScene(t)
	s.admin.Post(s.shopPath+"/retention", forever)
	topic := s.Managed("Topic", "orders", inShop).WaitReady()
	s.admin.Publish(s.orders, 5)
	s.app().ExpectStored(s.orders, 5)

	waitBlocked(topic.Delete(), "retention in force")
	s.app().ExpectStored(s.orders, 5)

	topic.Edit("deletionGuard: Clients").WaitGone()
	s.expectTopic("orders", false)
}

func TestCompactedDataHoldsATopic(t *testing.T) {
	s := newScene(t)
	topic := s.Managed("Topic", "orders", inShop+", compactionThreshold: 1Gi").WaitReady()
	s.admin.Publish(s.orders, 5)
	s.admin.Put(s.ordersPath+"/compaction", "")
	s.admin.WaitFor(s.ordersPath+"/compaction", "status: SUCCESS")
	s.app().ExpectStored(s.orders, 5)

	waitBlocked(topic.Delete(), "compacted data")
	s.app().ExpectStored(s.orders, 5)

	topic.Edit("deletionGuard: Clients").WaitGone()
	s.expectTopic("orders", false)
}

func TestGuardNoneCutsOffAProducer(t *testing.T) {
	s := newScene(t)
	s.admin.Post(s.shopPath+"/autoTopicCreation", `{"allowAutoTopicCreation":false}`)
	topic := s.Managed("Topic", "orders", inShop).WaitReady()
	s.app().Producer(s.orders)

	waitBlocked(topic.Delete(), "a producer is connected")
	topic.Edit("deletionGuard: None").WaitGone()
	s.expectTopic("orders", false)
}

func TestAWaitingTopicCanBeLeftBehind(t *testing.T) {
	s := newScene(t)
	topic := s.Managed("Topic", "orders", inShop+", retentionTime: 1d").WaitReady()
	s.admin.Publish(s.orders, 5)

	waitBlocked(topic.Delete(), "managementPolicies")
	topic.Patch("spec: {" + neverDelete + "}").WaitGone()
	s.app().ExpectStored(s.orders, 5)
	s.admin.Expect(s.ordersPath+"/retention", "retentionTimeInMinutes: 1440")
}

func TestAPausedTopicIsNeitherChangedNorDeleted(t *testing.T) {
	s := newScene(t)
	topic := s.Managed("Topic", "orders", inShop+", messageTTL: 1h").WaitReady()
	topic.Patch(`metadata: {annotations: {crossplane.io/paused: "true"}}`)
	topic.Edit("messageTTL: 2h").WaitFor("Synced=False", "ReconcilePaused")
	topic.Delete().WaitFor("Synced=False", "ReconcilePaused")
	s.admin.Expect(s.ordersPath+"/messageTTL", "3600")

	topic.Patch(`metadata: {annotations: {crossplane.io/paused: null}}`).WaitGone()
	s.expectTopic("orders", false)
}

func TestTenantsAndNamespacesWaitUntilEmpty(t *testing.T) {
	s := newScene(t)
	tenant := s.Managed("Tenant", "acme", "name: $NS").WaitReady()
	namespace := s.Managed("Namespace", "shop", "tenantRef: {name: acme}").WaitReady()
	s.admin.Put(s.ordersPath, "")

	waitBlocked(tenant.Delete(), s.shop)
	waitBlocked(namespace.Delete(), s.orders)
	s.expectTopic("orders", true)

	s.admin.Delete(s.ordersPath)
	namespace.WaitGone()
	tenant.WaitGone()
	if s.admin.Exists("tenants/" + s.Name) {
		t.Error("the tenant still exists")
	}
}

func TestATopicGoesIfItOrItsParentsWereDeletedByHand(t *testing.T) {
	for depth, gone := range []string{"topic", "namespace", "tenant"} {
		t.Run(gone, func(t *testing.T) {
			s := newScene(t)
			topic := s.Managed("Topic", "orders", inShop).WaitReady()
			// A running resource would bring the topic back.
			topic.Patch(`metadata: {annotations: {crossplane.io/paused: "true"}}`).WaitFor("Synced=False", "ReconcilePaused")
			for _, path := range []string{s.ordersPath, s.shopPath, "tenants/" + s.Name}[:depth+1] {
				s.admin.Delete(path)
			}
			topic.Delete().Patch(`metadata: {annotations: {crossplane.io/paused: null}}`).WaitGone()
			s.expectTopic("orders", false)
		})
	}
}

func TestATopicGoesAfterTheResourceThatItRefersTo(t *testing.T) {
	s := newScene(t)
	namespace := s.Managed("Namespace", "shop", "tenant: $NS", neverDelete).WaitReady()
	topic := s.Managed("Topic", "orders", "namespaceRef: {name: shop}").WaitReady()
	namespace.Delete().WaitGone()
	topic.Delete().WaitGone()
	s.expectTopic("orders", false)
}

func TestAResourceThatNeverReachedABrokerGoes(t *testing.T) {
	s := newScene(t)
	unconfigured := s.Managed("Topic", "orders", inShop, "providerConfigRef: {kind: ProviderConfig, name: missing}")
	unconfigured.WaitFor("Ready=False", "ConfigUnusable")
	unresolved := s.Managed("Topic", "refunds", "namespaceRef: {name: missing}")
	unresolved.WaitFor("Ready=False", "ReferenceNotReady")
	unconfigured.Delete().WaitGone()
	unresolved.Delete().WaitGone()
}
