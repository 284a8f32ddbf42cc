package guards

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/cache"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/kinds"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv/app"
)

// These tests cover the broker's odd habits. The guards as users meet them are in test/lifecycle.

var shared *testenv.Pulsar

func TestMain(m *testing.M) {
	testenv.Main(m, func(t testenv.T) { shared = testenv.StartPulsar(t, testenv.PulsarOptions{}) })
}

// A scene is a new namespace, and the name of a topic in it.
type scene struct {
	t      *testing.T
	admin  testenv.Admin
	proxy  *testenv.Proxy
	client *pulsar.Client
	locks  converge.Locks

	topic pulsar.Name
	// The namespace's name, the topic's without a scheme, and the topic's admin path.
	namespace, name, path string
}

func newScene(t *testing.T, broker *testenv.Pulsar) *scene {
	s := &scene{t: t, admin: broker.Admin(t), proxy: testenv.StartProxy(t, broker)}
	s.client = pulsar.NewClient(s.proxy.URL, http.DefaultTransport)
	s.topic = pulsar.Name{Domain: pulsar.Persistent, Tenant: testenv.UniqueName(), Namespace: "shop", Topic: "orders"}
	s.namespace = s.topic.InNamespace().String()
	s.name, s.path = s.namespace+"/orders", s.topic.Path()
	s.admin.CreateNamespace(s.namespace)
	return s
}

func parallelScene(t *testing.T) *scene {
	t.Parallel()
	return newScene(t, shared)
}

// alone is the scope of a resource with no other around it.
type alone struct{ converge.Scope }

func (alone) Owners(context.Context, string, pulsar.Name) ([]v1alpha1.Resource, error) {
	return nil, nil
}

func (alone) Peers(context.Context, converge.PeerQuery) ([]converge.Peer, error) { return nil, nil }

// apply runs one write as the provider would, for a resource that stands for a name.
func (s *scene) apply(mg v1alpha1.Resource, name pulsar.Name, action converge.Action, write func(converge.External) func(context.Context, *converge.Writer) error) error {
	subject := converge.NewSubject(mg, kinds.All, alone{})
	subject.Name, subject.Checkpoint = name, func(context.Context) error { return nil }
	subject.Broker = converge.Broker{
		Cache: cache.ForOneRun().Reader("", s.client, name), Direct: s.client.Direct, Release: pulsar.Release(testenv.PulsarVersion()),
	}
	applier := converge.Applier{Subject: subject, Client: s.client, Locks: &s.locks, NewFence: func() pulsar.Fence { return nil }}
	return applier.Apply(s.t.Context(), converge.PlanOf(action, write(subject.Kind().Bind(subject)))).Err()
}

func (s *scene) delete(mg v1alpha1.Resource, name pulsar.Name) error {
	return s.apply(mg, name, converge.ActionDelete, func(e converge.External) func(context.Context, *converge.Writer) error { return e.Delete })
}

func (s *scene) deleteTopic(g v1alpha1.DeletionGuard) error {
	mg := &v1alpha1.Topic{}
	mg.Spec.ForProvider.DeletionGuard = g
	return s.delete(mg, s.topic)
}

func (s *scene) deleteSubscription(name string, g v1alpha1.DeletionGuard) error {
	mg, subscription := &v1alpha1.Subscription{}, s.topic
	mg.Spec.ForProvider.DeletionGuard, subscription.Local = g, name
	return s.delete(mg, subscription)
}

func (s *scene) deleteNamespace() error {
	return s.delete(&v1alpha1.Namespace{}, s.topic.InNamespace())
}

func (s *scene) deleteTenant() error {
	return s.delete(&v1alpha1.Tenant{}, pulsar.Name{Tenant: s.topic.Tenant})
}

func (s *scene) expectWait(err error, text string) {
	s.t.Helper()
	if reason.Of(err) != v1alpha1.ReasonDeletionBlocked || !strings.Contains(err.Error(), text) {
		s.t.Fatalf("got %v, want a wait that says %q", err, text)
	}
}

func (s *scene) expectTopicGoes(g v1alpha1.DeletionGuard) {
	s.t.Helper()
	testenv.Eventually(s.t, func() error { return s.deleteTopic(g) })
	if s.admin.Exists(s.topic.Path("partitions")) {
		s.t.Errorf("%s still exists", s.topic)
	}
}

func TestWhatIsAlreadyGoneCountsAsDeleted(t *testing.T) {
	s := parallelScene(t)
	s.admin.Put(s.path, "")
	deletes := []func() error{
		func() error { return s.deleteSubscription("billing", "") },
		func() error { return s.deleteTopic("") },
		s.deleteNamespace,
		s.deleteTenant,
	}
	// Each round takes away one more parent.
	for round := range deletes {
		for range 2 {
			for _, del := range deletes[:round+1] {
				testenv.Check(t, del())
			}
		}
	}
	if s.admin.Exists("tenants/" + s.topic.Tenant) {
		t.Error("the tenant still exists")
	}
}

func TestAProxysAnswerNeverMeansGone(t *testing.T) {
	s := parallelScene(t)
	for _, fault := range []testenv.Fault{testenv.Page(http.StatusNotFound), testenv.Swallow, testenv.HangUp} {
		s.proxy.InjectAll(fault)
		for i, err := range []error{s.deleteSubscription("billing", ""), s.deleteTopic(""), s.deleteNamespace(), s.deleteTenant()} {
			if err == nil {
				t.Errorf("delete %d succeeded without the broker", i)
			}
		}
	}
}

func TestCollectedPartitionsDoNotHoldOrHideAnything(t *testing.T) {
	s := parallelScene(t)
	s.admin.Put(s.path+"/partitions", "3")
	s.admin.Put(s.path+"-partition-2/subscription/billing", "")
	app.Connect(t, shared).Producer(s.name + "-partition-2")
	s.admin.Delete(s.path + "-partition-0")
	s.expectWait(s.deleteTopic(""), "a producer is connected")
	testenv.Check(t, s.deleteSubscription("billing", ""))
	s.admin.Expect(s.path+"-partition-2/subscriptions", "[]")

	s.topic.Topic = "idle"
	s.admin.Put(s.topic.Path("partitions"), "2")
	s.admin.Delete(s.topic.Partition(0).Path())
	s.admin.Delete(s.topic.Partition(1).Path())
	s.expectTopicGoes("")
}

func TestAPartitionThatCannotBeReadHoldsDeletion(t *testing.T) {
	s := parallelScene(t)
	s.admin.Put(s.path+"/partitions", "2")
	s.proxy.Inject(func(r *http.Request) testenv.Fault {
		switch {
		case strings.HasSuffix(r.URL.Path, "/partitioned-stats"):
			return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { fmt.Fprint(w, `{"partitions":{}}`) }
		case strings.HasSuffix(r.URL.Path, "-partition-1/stats"):
			return testenv.Page(http.StatusInternalServerError)
		}
		return nil
	})
	s.expectWait(s.deleteTopic(""), "cannot be checked")
	s.expectWait(s.deleteTopic(v1alpha1.GuardClients), "cannot be checked")
	s.expectWait(s.deleteSubscription("billing", ""), "cannot be checked")
	s.expectTopicGoes(v1alpha1.GuardNone)
}

func TestARefusedDeleteLeavesEveryPartitionAndSubscription(t *testing.T) {
	for want, reply := range map[string]testenv.Fault{"the broker refuses": testenv.Delay(0), "no answer": testenv.DropReply} {
		t.Run(want, func(t *testing.T) {
			s := parallelScene(t)
			s.admin.Put(s.path+"/partitions", "3")
			s.admin.Put(s.path+"/subscription/billing", `{"ledgerId":-1,"entryId":-1,"properties":{"team":"a"}}`)
			late := app.Connect(t, shared)
			s.proxy.Inject(func(r *http.Request) testenv.Fault {
				if r.Method != http.MethodDelete {
					return nil
				}
				late.Producer(s.name + "-partition-1")
				return reply
			})
			if err := s.deleteTopic(""); err == nil || !strings.Contains(err.Error(), want) {
				t.Fatalf("got %v", err)
			}
			for i := range 3 {
				s.admin.Expect(s.topic.Partition(i).Path("stats"), "subscriptions: {billing: {subscriptionProperties: {team: a}}}")
			}
		})
	}
}

func TestADeleteWhoseReplyIsLostLeavesNoPartition(t *testing.T) {
	s := parallelScene(t)
	s.admin.Put(s.path+"/partitions", "2")
	s.admin.Put(s.path+"/subscription/billing", "")
	s.proxy.Inject(func(r *http.Request) testenv.Fault {
		if r.Method != http.MethodDelete {
			return nil
		}
		return testenv.DropReply
	})
	if s.deleteTopic("") == nil {
		t.Error("a delete with no reply counts as done")
	}
	if topics := s.admin.Get("persistent/" + s.namespace); strings.Contains(topics, "orders") {
		t.Errorf("the broker has %s", topics)
	}
}

func TestWhatIsPublishedWhileADeleteWaitsForItsLockHoldsTheTopic(t *testing.T) {
	s := parallelScene(t)
	s.admin.Put(s.path, "")
	s.admin.Put(s.path+"/subscription/billing", "")
	locked, checked, deleted := make(chan struct{}), make(chan struct{}), make(chan error)
	s.proxy.Inject(func(r *http.Request) testenv.Fault {
		if strings.HasSuffix(r.URL.Path, "/stats") {
			s.proxy.Heal()
			return func(w http.ResponseWriter, r *http.Request, broker http.Handler) {
				broker.ServeHTTP(w, r)
				close(checked)
			}
		}
		return nil
	})
	go func() {
		<-locked
		deleted <- s.deleteTopic("")
	}()
	testenv.Check(t, s.apply(&v1alpha1.Topic{}, s.topic, converge.ActionRestore, func(converge.External) func(context.Context, *converge.Writer) error {
		return func(ctx context.Context, w *converge.Writer) error {
			return w.Locked(ctx, s.topic, func() error {
				close(locked)
				<-checked
				s.admin.Publish(s.name, 3)
				time.Sleep(500 * time.Millisecond) // The fault: someone else holds the lock.
				return nil
			})
		}
	}))
	s.expectWait(<-deleted, "backlog")
	app.Connect(t, shared).ExpectStored(s.name, 3)
}

func TestAWaitReadsTheSameAsBacklogGrows(t *testing.T) {
	s := parallelScene(t)
	s.admin.Put(s.path+"/partitions", "2")
	s.admin.Put(s.path+"/subscription/billing", "")
	s.admin.Publish(s.name, 1)
	first := s.deleteTopic("")
	s.expectWait(first, "backlog on subscription billing")
	s.admin.Publish(s.name, 9)
	s.expectWait(s.deleteTopic(""), first.Error())
}

func TestConsumedMessagesWithoutRetentionHoldNothing(t *testing.T) {
	s := parallelScene(t)
	s.admin.Put(s.path, "")
	s.admin.Put(s.path+"/subscription/billing", "")
	s.admin.Publish(s.name, 3)
	app.Connect(t, shared).Drain(s.name, "billing", 3)
	s.admin.Expect(s.path+"/internalStats", "numberOfEntries: 3")
	s.expectTopicGoes("")
}

const forever = `{"retentionTimeInMinutes":-1,"retentionSizeInMB":-1}`

func TestRetentionHoldsOnlyATopicThatStoresMessages(t *testing.T) {
	s := parallelScene(t)
	s.admin.Post("namespaces/"+s.namespace+"/retention", forever)
	s.admin.Put(s.path+"/partitions", "2")
	s.expectTopicGoes("")
}

func TestGeoReplicatedRetentionHoldsATopic(t *testing.T) {
	s := parallelScene(t)
	s.admin.Put(s.path, "")
	s.admin.Post(s.path+"/retention?isGlobal=true", forever)
	s.admin.WaitFor(s.path+"/retention?isGlobal=true", forever)
	s.admin.Publish(s.name, 3)
	s.expectWait(s.deleteTopic(""), "retention in force")
}

func TestCompactedDataHoldsATopicAlsoAfterAnUnload(t *testing.T) {
	s := parallelScene(t)
	s.admin.Put(s.path, "")
	s.admin.Put(s.path+"/subscription/__compaction", "")
	s.admin.Publish(s.name, 3)
	s.expectWait(s.deleteTopic(""), "compacted data")
	s.admin.Compact(s.path)
	for range 5 {
		s.admin.Put(s.path+"/unload", "")
		s.expectWait(s.deleteTopic(""), "deletion waits")
	}
	app.Connect(t, shared).ExpectStored(s.name, 3)
}

func TestNonPersistentTopicsHoldTheirNamespaceAndWaitForClients(t *testing.T) {
	for _, partitions := range []int{0, 2} {
		t.Run(fmt.Sprint(partitions, " partitions"), func(t *testing.T) {
			s := parallelScene(t)
			s.topic.Domain = pulsar.NonPersistent
			if partitions == 0 {
				s.admin.Put(s.topic.Path(), "")
			} else {
				s.admin.Put(s.topic.Path("partitions"), fmt.Sprint(partitions))
			}
			consumer := app.Connect(t, shared).Consumer(s.topic.String(), "live")
			s.expectWait(s.deleteNamespace(), "still has topics: "+s.topic.String()+".")
			s.expectWait(s.deleteTopic(""), "a consumer is connected")
			consumer.Close()
			s.expectTopicGoes("")
			testenv.Check(t, s.deleteNamespace())
		})
	}
}

// One broker of its own serves both, since a start is dear.
func TestOnABrokerWithoutTopicPolicies(t *testing.T) {
	t.Parallel()
	broker := testenv.StartPulsar(t, testenv.PulsarOptions{Cluster: "east", Conf: testenv.Conf{
		"topicLevelPoliciesEnabled": "false", "defaultRetentionTimeInMinutes": "60", "defaultRetentionSizeInMB": "-1",
	}})

	t.Run("the retention of the namespace, else of the broker, is in force", func(t *testing.T) {
		s := newScene(t, broker)
		s.admin.Put(s.path, "")
		s.admin.Publish(s.name, 3)
		s.expectWait(s.deleteTopic(""), "stored under the retention in force")
		s.proxy.Inject(func(r *http.Request) testenv.Fault {
			if strings.Contains(r.URL.Path, "/brokers/") {
				return testenv.Page(http.StatusForbidden)
			}
			return nil
		})
		s.expectWait(s.deleteTopic(""), "retention in force cannot be read")
		s.admin.Post("namespaces/"+s.namespace+"/retention", forever)
		s.expectWait(s.deleteTopic(""), "stored under the retention in force")
		s.admin.Post("namespaces/"+s.namespace+"/retention", `{"retentionTimeInMinutes":0,"retentionSizeInMB":0}`)
		s.expectTopicGoes("")
	})

	t.Run("replication holds topics and namespaces", func(t *testing.T) {
		s := newScene(t, broker)
		replication := "namespaces/" + s.namespace + "/replication"
		// West is down, so what is published stays in the replicator's backlog.
		west := fmt.Sprint("127.0.0.1:", testenv.FreePort(t))
		s.admin.Put(s.path, "")
		s.admin.Put("clusters/west", fmt.Sprintf(`{"serviceUrl":"http://%s","brokerServiceUrl":"pulsar://%[1]s"}`, west))
		s.admin.Post("tenants/"+s.topic.Tenant, `{"allowedClusters":["east","west"]}`)
		s.admin.Post(replication, `["east","west"]`)
		s.admin.WaitFor(s.path+"/stats", "replication: {west: {connected: false}}")
		s.expectWait(s.deleteTopic(""), "replicated to west. First shrink replicationClusters")
		s.admin.Publish(s.name, 3)
		s.expectWait(s.deleteTopic(""), "not yet replicated to west")
		s.expectWait(s.deleteNamespace(), "replicated between east, west")

		s.admin.Post(replication, `["east"]`)
		s.expectTopicGoes(v1alpha1.GuardClients)
		s.admin.Post(replication, `["west"]`)
		s.expectWait(s.deleteNamespace(), "served by west alone")
		s.admin.Post(replication, `["east"]`)
		testenv.Check(t, s.deleteNamespace())
	})
}
