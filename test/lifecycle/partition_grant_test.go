package lifecycle

import (
	"fmt"
	"testing"
)

// onPartition is the part of a namespace's document that has these grants on a partition of orders.
func (s *scene) onPartition(i int, grants string) string {
	return fmt.Sprintf("auth_policies: {destination_auth: {'persistent://%s-partition-%d': {%s}}}", s.orders, i, grants)
}

// Old brokers copied a topic's grants to its partitions, and every version still honours the copies.
func TestANarrowedGrantLeavesNoWiderCopyOnAPartition(t *testing.T) {
	s := newScene(t)
	s.admin.Put(s.ordersPath+"/partitions", "2")
	for _, path := range []string{s.ordersPath, s.ordersPath + "-partition-0", s.ordersPath + "-partition-1"} {
		s.admin.Post(path+"/permissions/app", `["produce","consume"]`)
		s.admin.Post(path+"/permissions/other", `["produce"]`)
	}
	grant := s.Managed("Grant", "app", onOrders+", role: app, actions: [produce, consume]").WaitReady()
	if writes := s.admin.Writes(s.shop); len(writes) > 0 {
		t.Errorf("copies that agree with the spec were written to: %v", writes)
	}

	grant.Edit("actions: [consume]").WaitReady()
	s.admin.Expect(s.shopPath, s.onTopic("app: [consume]"))
	for i := range 2 {
		s.admin.Expect(s.shopPath, s.onPartition(i, "app: null, other: [produce]"))
	}
	s.expectQuiet(grant)
}

func TestADeletedGrantLeavesNoCopyOnAPartition(t *testing.T) {
	s := newScene(t)
	s.admin.Put(s.ordersPath+"/partitions", "2")
	grant := s.Managed("Grant", "app", onOrders+", role: app, actions: [produce]").WaitReady()
	grant.Patch("spec: {managementPolicies: [Observe, Delete]}").WaitReady()
	s.admin.Delete(s.ordersPath + "/permissions/app")
	s.admin.Post(s.ordersPath+"-partition-1/permissions/app", `["produce"]`)
	s.admin.Post(s.ordersPath+"-partition-1/permissions/other", `["produce"]`)

	grant.Delete().WaitGone()
	s.admin.Expect(s.shopPath, s.onPartition(1, "app: null, other: [produce]"))
}
