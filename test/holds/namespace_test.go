package holds

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge/loss"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func TestRemovingANamespacesRetentionWaitsForTheTopicsThatInheritIt(t *testing.T) {
	s := newScene(t)
	namespace := s.namespace("retentionTime: 7d")
	s.admin.Put(s.path("undeclared", "partitions"), "2")
	for topic, query := range map[string]string{"local": "", "global": "?isGlobal=true"} {
		s.admin.Put(s.path(topic), "")
		s.admin.Post(s.path(topic, "retention"+query), forever)
		s.admin.WaitFor(s.path(topic, "retention"+query), forever)
	}
	for _, topic := range []string{"undeclared", "local", "global"} {
		s.publish(topic, stored, 1)
	}

	held := waitHeld(t, namespace.Edit("retentionTime: null"), "/undeclared would lose about 55 messages")
	if strings.Contains(held.message, "/local") || strings.Contains(held.message, "/global") {
		t.Errorf("a topic with its own retention is named: %s", held.message)
	}
	s.app.ExpectStored(s.shop+"/undeclared", stored)

	s.admin.Post(s.path("undeclared", "retention"), forever)
	namespace.WaitReady()
	s.admin.Expect("namespaces/"+s.shop+"/retention", "")
	for _, topic := range []string{"undeclared", "local", "global"} {
		s.app.ExpectStored(s.shop+"/"+topic, stored)
	}
}

func TestATopicAndItsNamespaceCannotEachRelyOnTheOther(t *testing.T) {
	s := newScene(t)
	proxy := s.proxy()
	namespace, topic := s.namespace("messageTTL: 7d"), s.topic("orders", "messageTTL: 1d")
	s.backlogged("orders")

	// The namespace's TTL has been measured, and is on its way, when the topic gives up its own.
	var writing atomic.Bool
	edited := make(chan struct{})
	proxy.Inject(func(r *http.Request) testenv.Fault {
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/shop/messageTTL") {
			return testenv.Before(func() { writing.Store(true); <-edited })
		}
		return nil
	})
	namespace.Edit("messageTTL: 1s")
	testenv.Eventually(t, func() error {
		if !writing.Load() {
			return errors.New("the namespace's TTL has not been sent")
		}
		return nil
	})
	// The topic must wait for that write, so nothing shows that it has had its chance.
	time.AfterFunc(2*time.Second, func() { close(edited) })
	topic.Edit("messageTTL: null")

	namespace.WaitReady()
	waitHeld(t, topic, "1d", "1s")
	if backlog := s.backlog("orders"); backlog != stored {
		t.Errorf("the backlog is %d, want %d", backlog, stored)
	}
}

func TestMeasuringANamespaceLoadsFewTopicsAndStopsEarly(t *testing.T) {
	s := newScene(t)
	namespace := s.namespace("")
	for i := range 8 {
		s.admin.Put(s.path(fmt.Sprint("idle-", i)), "")
	}
	for i := range 9 {
		topic := fmt.Sprint("used-", i)
		s.admin.Put(s.path(topic), "")
		s.admin.Put(s.path(topic, "subscription/billing"), "")
		s.publish(topic, 2, 1)
	}
	waitOlderThan(t, oneSecond)

	waitHeld(t, namespace.Edit("messageTTL: 1s"), "/used-0 ", "/used-1 ", "/used-2 ", "there may be more")
	for _, r := range s.admin.Requests(testenv.ProviderAgent, s.shop+"/") {
		if strings.Contains(r.Path, "/idle-") && !strings.HasSuffix(r.Path, "/internal-info") || strings.Contains(r.Path, "/used-8") {
			t.Errorf("%s need not have been read", r.Path)
		}
	}
}

func TestASurveyThatRunsOutOfTimeGoesOnFromThere(t *testing.T) {
	s := newScene(t)
	const topics = 10
	for i := range topics {
		s.admin.Put(s.path(fmt.Sprint("t", i)), "")
	}
	survey := loss.Survey{Target: pulsar.Name{Tenant: s.Name, Namespace: "shop"}, Row: policy.Namespace.Row("messageTTL"), Before: "0", After: "1"}
	client := pulsar.NewClient(stack.Pulsar.URL, http.DefaultTransport)
	finish := func() (verdict loss.Verdict, runs int) {
		for verdict.Partial = true; verdict.Partial && len(verdict.Losses) == 0 && runs <= topics; runs++ {
			var err error
			verdict, err = survey.Run(t.Context(), client, time.Nanosecond)
			testenv.Check(t, err)
		}
		return verdict, runs
	}

	if verdict, runs := finish(); !verdict.Safe() || runs < 2 {
		t.Errorf("after %d runs: %s", runs, verdict)
	}
	if reads := s.admin.Requests("Go-http-client", s.path("t0", "internal-info")); len(reads) != 1 {
		t.Errorf("the first topic was read %d times, want once", len(reads))
	}

	s.backlogged("t9")
	if verdict, _ := finish(); len(verdict.Losses) != 1 || verdict.Losses[0].Entries != stored {
		t.Errorf("got %s, want the loss of the last topic", verdict)
	}
}

func TestANamespaceTooLargeForOneReconcileStillFinishes(t *testing.T) {
	s := newScene(t)
	proxy := s.proxy()
	namespace := s.namespace("")
	s.admin.Put(s.path("many", "partitions"), "12")
	// Each call stands for those of a thousand topics.
	var running, most atomic.Int32
	proxy.Inject(func(r *http.Request) testenv.Fault {
		if !strings.HasSuffix(r.URL.Path, "/internal-info") {
			return nil
		}
		return testenv.Before(func() {
			if now := running.Add(1); now > most.Load() {
				most.Store(now)
			}
			time.Sleep(5500 * time.Millisecond)
			running.Add(-1)
		})
	})

	namespace.Edit("messageTTL: 1h, maxProducersPerTopic: 3").WaitEvent("ChangeHeld", "still being measured")
	s.admin.Expect("namespaces/"+s.shop+"/maxProducersPerTopic", "3")
	namespace.WaitReady()
	s.admin.Expect("namespaces/"+s.shop+"/messageTTL", "3600")
	if reads := s.admin.Requests(testenv.ProviderAgent, s.path("many-partition-")); len(reads) != 12 || most.Load() > 4 {
		t.Errorf("up to %d calls at once, want 4, and one for each partition: %v", most.Load(), reads)
	}
}

func TestANamespaceFindsTheBrokersDefaultWithoutASuperuser(t *testing.T) {
	s := newScene(t)
	s.proxy().Inject(func(r *http.Request) testenv.Fault {
		if strings.HasSuffix(r.URL.Path, "/configuration/runtime") {
			return testenv.Page(http.StatusForbidden)
		}
		return nil
	})
	shop := s.namespace("maxProducersPerTopic: 3")
	s.topic("orders", "maxProducers: 3")
	s.backlogged("orders")

	// The default keeps nothing, so any retention keeps more.
	expectNoEvent(t, shop.Edit("retentionTime: 1d, retentionSize: 1Gi").WaitReady(), "RiskyChange")
	s.admin.Expect("namespaces/"+s.shop+"/retention", "{retentionTimeInMinutes: 1440}")
}

// hideSettings refuses the broker's settings to the guarded config, as Pulsar does to a role that is no superuser.
func (s *scene) hideSettings() {
	s.proxy().Inject(func(r *http.Request) testenv.Fault {
		if strings.HasSuffix(r.URL.Path, "/configuration/runtime") {
			return testenv.Page(http.StatusForbidden)
		}
		return nil
	})
}

func TestWeighingAQuotaLeavesTheNamespaceWithoutOne(t *testing.T) {
	s := newScene(t)
	s.hideSettings()
	topic := s.topic("orders", "messageTTL: 7d")
	topic.Edit("backlogQuotaLimitSize: 1Gi, backlogQuotaRetentionPolicy: consumer_backlog_eviction").WaitReady()
	topic.Edit("backlogQuotaLimitSize: null, backlogQuotaRetentionPolicy: null").WaitReady()
	s.admin.Expect("namespaces/"+s.shop+"/backlogQuotaMap", "{destination_storage: null, message_age: null}")
}

func TestTopicsThatMayBeOnAnotherClusterCannotBeMeasured(t *testing.T) {
	s := newScene(t)
	s.addCluster()
	// Without the broker's settings, nothing shows that the clusters have configuration stores of their own.
	s.hideSettings()
	s.admin.Post("namespaces/"+s.shop+"/messageTTL", "86400")
	namespace := s.namespace("messageTTL: 1d")
	s.admin.Post("namespaces/"+s.shop+"/replication", fmt.Sprintf(`["standalone", %q]`, s.Name))

	waitHeld(t, namespace.Edit("messageTTL: 1h"), "cannot be measured", "share a configuration store").accept().WaitReady()
	s.admin.Expect("namespaces/"+s.shop+"/messageTTL", "3600")
}

func TestAllowingFewerClustersIsRisky(t *testing.T) {
	if !testenv.PulsarAtLeast(4) {
		return // The policy is newer.
	}
	s := newScene(t)
	s.addCluster()
	namespace := s.namespace("changeGuard: Always, allowedClusters: [standalone, $NS]")

	held := waitHeld(t, namespace.Edit("allowedClusters: [standalone], allowClusterRemoval: true"), "the copies on "+s.Name)
	if clusters := s.admin.Get("namespaces/" + s.shop + "/allowedClusters"); !strings.Contains(clusters, s.Name) {
		t.Errorf("the namespace allows %s", clusters)
	}
	held.accept().WaitReady()
	s.admin.Expect("namespaces/"+s.shop+"/allowedClusters", "[standalone]")
}
