package lifecycle

import (
	"fmt"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const (
	pinnedName    = "metadata.annotations[" + v1alpha1.AnnotationPinnedName + "]"
	pinnedCluster = "metadata.annotations[" + v1alpha1.AnnotationPinnedCluster + "]"
)

// pins is metadata that holds a copy of a resource's pin.
func pins(o *testenv.Object) string {
	return fmt.Sprintf("annotations: {%s: %q, %s: %q}",
		v1alpha1.AnnotationPinnedName, o.Field(pinnedName), v1alpha1.AnnotationPinnedCluster, o.Field(pinnedCluster))
}

func (s *scene) topicWith(metadata, forProvider string) *testenv.Object {
	s.t.Helper()
	return s.Apply("{apiVersion: " + testenv.APIVersion + ", kind: Topic, metadata: {" + metadata + "}, spec: {forProvider: {" + forProvider + "}}}")
}

func TestAChangedExternalNameMakesNoSecondTopic(t *testing.T) {
	s := newScene(t)
	topic := s.Managed("Topic", "orders", inShop).WaitReady()
	topic.WaitField(pinnedName, "persistent://$NS/shop/orders")

	topic.Patch("metadata: {annotations: {crossplane.io/external-name: refunds}}").WaitFor("Ready=False", "NameMismatch")
	s.expectTopic("refunds", false)

	// Deletion goes by the pin, and so spares what the new name stands for.
	s.admin.Put("persistent/"+s.shop+"/refunds", "")
	topic.Delete().WaitGone()
	s.expectTopic("orders", false)
	s.expectTopic("refunds", true)
}

func TestARepointedReferenceMakesNoSecondTopic(t *testing.T) {
	s := newScene(t)
	s.Managed("Namespace", "shop", "tenant: $NS")
	s.Managed("Namespace", "other", "tenant: $NS").WaitReady()
	topic := s.Managed("Topic", "orders", "namespaceRef: {name: shop}").WaitReady()

	topic.Edit("namespaceRef: {name: other}").WaitFor("Ready=False", "NameMismatch")
	s.admin.Expect("persistent/"+s.Name+"/other", "[]")
	topic.Edit("namespaceRef: {name: shop}").WaitReady()
}

func TestAnEditedPinDeletesNoOtherTopic(t *testing.T) {
	s := newScene(t)
	s.admin.Put("persistent/"+s.shop+"/refunds", "")
	topic := s.Managed("Topic", "orders", inShop).WaitReady()
	topic.Patch("metadata: {annotations: {" + v1alpha1.AnnotationPinnedName + ": 'persistent://$NS/shop/refunds'}}").Reconcile(1)
	topic.Delete().WaitGone()
	s.expectTopic("refunds", true)
}

func TestADuplicateNeitherWritesNorDeletes(t *testing.T) {
	s := newScene(t)
	owner := s.Managed("Topic", "orders", inShop+", messageTTL: 1h").WaitReady()
	duplicate := stack.Kubernetes.NewNamespace(t).Managed("Topic", "copy", "name: 'persistent://"+s.orders+"', messageTTL: 2h, deletionGuard: None")
	duplicate.WaitFor("Ready=False", "Conflict", s.Name+"/orders")
	s.expectQuiet(duplicate)

	duplicate.Delete().WaitGone()
	s.admin.Expect(s.ordersPath+"/messageTTL", "3600")
	owner.Reconcile(1).WaitReady()
}

func TestOneOfManyResourcesAppliedTogetherWins(t *testing.T) {
	s := newScene(t)
	var rivals []*testenv.Object
	for i := range 5 {
		rivals = append(rivals, s.Managed("Topic", fmt.Sprint("rival", i), fmt.Sprintf("name: $NS/shop/orders, maxProducers: %d", i+1)))
	}
	var winners []int
	testenv.Eventually(t, func() error {
		winners = nil
		for i, rival := range rivals {
			if ready := rival.Condition("Ready"); ready.Status == "True" {
				winners = append(winners, i+1)
			} else if ready.Reason != "Conflict" {
				return fmt.Errorf("%s is neither Ready nor in conflict: %v", rival, ready)
			}
		}
		return nil
	})
	if len(winners) != 1 {
		t.Fatalf("the winners are %v, want one", winners)
	}
	s.admin.Expect(s.ordersPath+"/maxProducers", fmt.Sprint(winners[0]))
	if writes := s.admin.Writes(s.orders + "/maxProducers"); len(writes) != 1 {
		t.Errorf("the policy was written by %v, want one write", writes)
	}
}

// olderStranger is a resource for orders, in another Kubernetes namespace, that lacks a config for now.
func (s *scene) olderStranger() *testenv.Object {
	older := stack.Kubernetes.NewNamespace(s.t).Managed("Topic", "older", "name: "+s.orders+", messageTTL: 2h, deletionGuard: None",
		"providerConfigRef: {kind: ClusterProviderConfig, name: missing}")
	older.WaitFor("Ready=False", "ConfigUnusable")
	// Ages are in whole seconds.
	testenv.Eventually(s.t, func() error {
		if s.Secret(testenv.UniqueName(), nil).Field("metadata.creationTimestamp") == older.Field("metadata.creationTimestamp") {
			return fmt.Errorf("%s is not a second old", older)
		}
		return nil
	})
	return older
}

func TestACopiedPinDoesNotBeatTheOwnerEvenOnAnOlderResource(t *testing.T) {
	s := newScene(t)
	older := s.olderStranger()
	owner := s.Managed("Topic", "orders", inShop+", messageTTL: 1h").WaitReady()

	older.Patch("{metadata: {"+pins(owner)+"}, spec: {providerConfigRef: {name: default}}}").WaitFor("Ready=False", "Conflict")
	s.expectQuiet(older)
	owner.Reconcile(1).WaitReady()

	// Nor does it beat the owner's successor, which is paused so that the stranger goes first.
	renamed := s.topicWith("name: renamed, annotations: {crossplane.io/paused: 'true'}", "name: $NS/shop/orders, messageTTL: 1h")
	owner.Delete().WaitGone()
	older.Reconcile(1).WaitFor("Ready=False", "Conflict", "renamed")
	renamed.Patch("metadata: {annotations: {crossplane.io/paused: null}}").WaitReady()

	older.Delete().WaitGone()
	s.admin.Expect(s.ordersPath+"/messageTTL", "3600")
}

func TestAnOwnerKeepsItsTopicWhenTheClusterIDChanges(t *testing.T) {
	s := newScene(t)
	s.config("proxy", stack.Pulsar.URL)
	owner := s.Managed("Topic", "orders", inShop+", messageTTL: 1h", viaProxy).WaitReady()
	duplicate := s.Managed("Topic", "copy", "name: $NS/shop/orders, messageTTL: 2h", viaProxy)
	duplicate.WaitFor("Ready=False", "Conflict")

	// Paused, the owner cannot be the first to see the change.
	owner.Patch("metadata: {annotations: {crossplane.io/paused: 'true'}}").WaitFor("Synced=False", "ReconcilePaused")
	s.Object(testenv.APIVersion, "ProviderConfig", "proxy").Patch("spec: {clusterID: $NS}")
	duplicate.Reconcile(3).WaitFor("Ready=False", "Conflict")
	owner.Patch("metadata: {annotations: {crossplane.io/paused: null}}").WaitField("status.pin.cluster", s.Name)
	s.admin.Expect(s.ordersPath+"/messageTTL", "3600")
}

func TestTheLoserOfAConflictDeletesNothingAfterTheOwnerHasGone(t *testing.T) {
	s := newScene(t)
	owner := s.Managed("Topic", "orders", inShop, neverDelete).WaitReady()
	loser := s.topicWith("name: copy, finalizers: [finalizer.managedresource.crossplane.io], "+pins(owner), "name: $NS/shop/orders")
	loser.WaitFor("Ready=False", "Conflict")

	loser.Patch("metadata: {annotations: {crossplane.io/paused: 'true'}}").WaitFor("Synced=False", "ReconcilePaused")
	loser.Delete()
	owner.Delete().WaitGone()
	loser.Patch("metadata: {annotations: {crossplane.io/paused: null}}").WaitGone()
	s.expectTopic("orders", true)
}

func TestAnotherFinalizerIsNamed(t *testing.T) {
	s := newScene(t)
	topic := s.topicWith("name: orders, finalizers: [example.com/backup]", inShop).WaitReady()
	waitBlocked(topic.Delete(), "example.com/backup")
	s.expectTopic("orders", true)
	topic.Patch("metadata: {finalizers: [finalizer.managedresource.crossplane.io]}").WaitGone()
	s.expectTopic("orders", false)
}

func TestObserversNeverConflictWriteOrDelete(t *testing.T) {
	s := newScene(t)
	s.admin.Put(s.ordersPath, "")
	early := s.Managed("Topic", "early", "name: $NS/shop/orders", observeOnly).WaitReady()
	if writes := s.admin.Writes(s.Name); len(writes) > 0 {
		t.Errorf("an observer wrote %v", writes)
	}
	owner := s.Managed("Topic", "orders", inShop+", messageTTL: 1h").WaitReady()
	late := s.Managed("Topic", "late", "name: $NS/shop/orders", observeOnly).WaitReady()
	early.WaitField("status.atProvider.messageTTL", "1h")

	early.Delete().WaitGone()
	s.admin.Expect(s.ordersPath+"/messageTTL", "3600")

	// An observer is no successor.
	owner.Delete().WaitGone()
	late.WaitFor("Ready=False", "NotFound")
	s.expectTopic("orders", false)
}

func TestARenamedResourceTakesOverWithoutADelete(t *testing.T) {
	s := newScene(t)
	const spec = "name: $NS/shop/orders, deletionGuard: None, retentionTime: 1d, adoptionPolicy: Fail"
	old := s.Managed("Topic", "old", spec+", maxProducers: 3").WaitReady()
	s.admin.Publish(s.orders, 5)
	renamed := s.Managed("Topic", "new", spec+", messageTTL: 2h")
	renamed.WaitFor("Ready=False", "Conflict")

	old.Delete().WaitGone()
	renamed.WaitReady()
	s.admin.Expect(s.ordersPath+"/maxProducers", "")
	s.admin.Expect(s.ordersPath+"/messageTTL", "7200")
	s.app().ExpectStored(s.orders, 5)
}

func TestARenameInOneGoKeepsTheTopic(t *testing.T) {
	s := newScene(t)
	const spec = "name: $NS/shop/orders, deletionGuard: None, retentionTime: 1d"
	current := s.Managed("Topic", "name0", spec).WaitReady()
	s.admin.Publish(s.orders, 5)
	for i := range 3 {
		renamed := s.Managed("Topic", fmt.Sprint("name", i+1), spec)
		current.Delete().WaitGone()
		current = renamed.WaitReady()
	}
	s.app().ExpectStored(s.orders, 5)
}

func TestAWaitingOwnerHandsOverToALateSuccessor(t *testing.T) {
	s := newScene(t)
	old := s.Managed("Topic", "old", "name: $NS/shop/orders, retentionTime: 1d").WaitReady()
	s.admin.Publish(s.orders, 5)
	waitBlocked(old.Delete())

	s.Managed("Topic", "new", "name: $NS/shop/orders, retentionTime: 1d").WaitReady()
	old.WaitGone()
	s.app().ExpectStored(s.orders, 5)
}

func TestAResourceInAnotherKubernetesNamespaceInheritsNoMessages(t *testing.T) {
	s := newScene(t)
	owner := s.Managed("Topic", "orders", inShop+", retentionTime: 1d, deletionGuard: Clients").WaitReady()
	s.admin.Publish(s.orders, 5)
	stranger := stack.Kubernetes.NewNamespace(t).Managed("Topic", "orders", "name: "+s.orders)
	stranger.WaitFor("Ready=False", "Conflict")

	owner.Delete().WaitGone()
	stranger.WaitReady()
	s.admin.Expect(s.ordersPath+"/internalStats", "numberOfEntries: 0")
}

func TestAdoptionPolicyFailRefusesWhatExistsButAcceptsARestore(t *testing.T) {
	s := newScene(t)
	original := s.Managed("Topic", "orders", inShop+", adoptionPolicy: Fail, messageTTL: 1h", neverDelete).WaitReady()
	backup := pins(original)
	original.Delete().WaitGone()

	refused := s.Managed("Topic", "orders", inShop+", adoptionPolicy: Fail, messageTTL: 2h")
	refused.WaitFor("Ready=False", "AlreadyExists")
	refused.Reconcile(2).Delete().WaitGone()
	s.admin.Expect(s.ordersPath+"/messageTTL", "3600")

	s.topicWith("name: orders, "+backup, inShop+", adoptionPolicy: Fail, messageTTL: 3h").WaitReady()
	s.admin.Expect(s.ordersPath+"/messageTTL", "10800")
}

func TestAnOwnerThatMayNotDeleteHandsOverToo(t *testing.T) {
	s := newScene(t)
	const spec = "name: $NS/shop/orders, adoptionPolicy: Fail"
	old := s.Managed("Topic", "old", spec+", maxProducers: 3", neverDelete).WaitReady()
	renamed := s.Managed("Topic", "new", spec)
	renamed.WaitFor("Ready=False", "Conflict")

	old.Delete().WaitGone()
	renamed.WaitReady()
	s.admin.Expect(s.ordersPath+"/maxProducers", "")
}
