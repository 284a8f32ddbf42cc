package lifecycle

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// addBacklog creates a topic with messages on the subscription billing, and waits until they are older than a TTL of 1s.
func (s *scene) addBacklog(topic string, n int) {
	s.t.Helper()
	path := "persistent/" + s.shop + "/" + topic
	s.admin.Do(http.MethodPut, path, "")
	s.admin.Put(path+"/subscription/billing", "")
	s.admin.Publish(s.shop+"/"+topic, n)
	published := time.Now()
	testenv.Eventually(s.t, func() error {
		if time.Since(published) < 2*time.Second {
			return errors.New("the messages are too young")
		}
		return nil
	})
}

// expectUnread reads the messages. An expiry that was under way would have been quicker than that.
func (s *scene) expectUnread(topic string, n int) {
	s.t.Helper()
	s.admin.Expect("persistent/"+s.shop+"/"+topic+"/stats", fmt.Sprintf("subscriptions: {billing: {msgBacklog: %d}}", n))
	if !s.t.Failed() {
		s.app().Drain(s.shop+"/"+topic, "billing", n)
	}
}

// failWrites has the proxy fail the writes whose path has a part, and reports whether one has come.
func failWrites(proxy *testenv.Proxy, part string) (waitForOne func(*testing.T)) {
	var failed atomic.Bool
	proxy.Inject(func(r *http.Request) testenv.Fault {
		if r.Method == http.MethodGet || !strings.Contains(r.URL.Path, part) {
			return nil
		}
		failed.Store(true)
		return testenv.Page(http.StatusServiceUnavailable)
	})
	return func(t *testing.T) {
		t.Helper()
		testenv.Eventually(t, func() error {
			if !failed.Load() {
				return errors.New("no write has come for " + part)
			}
			return nil
		})
	}
}

func TestANamespaceTTLWaitsForTheTopicsThatOverrideIt(t *testing.T) {
	s := newScene(t)
	s.addBacklog("adopted", 3)
	s.addBacklog("orders", 3)
	namespace := s.Managed("Namespace", "shop", "tenant: $NS").WaitReady()
	edited := s.Managed("Topic", "orders", inShop).WaitReady()

	namespace.Edit("messageTTL: 1s").Reconcile(1)
	edited.Edit("messageTTL: 0")
	adopted := s.Managed("Topic", "adopted", "namespaceRef: {name: shop}, messageTTL: 1h")
	for _, o := range []*testenv.Object{namespace, edited, adopted} {
		o.WaitReady()
	}
	s.admin.Expect(s.shopPath+"/messageTTL", "1")
	s.expectUnread("orders", 3)
	s.expectUnread("adopted", 3)
}

// This test is not parallel, since all share the provider.
func TestARiskyChangeWaitsForARelatedEditThatFailsAlsoAfterARestart(t *testing.T) {
	s := newSerialScene(t)
	proxy := s.proxy()
	s.addBacklog("orders", 3)
	namespace := s.Managed("Namespace", "shop", "tenant: $NS", viaProxy).WaitReady()
	topic := s.Managed("Topic", "orders", inShop, viaProxy).WaitReady()

	stack.Provider.Kill()
	waitForWrite := failWrites(proxy, "/orders/")
	namespace.Edit("messageTTL: 1s, maxProducersPerTopic: 7")
	topic.Edit("messageTTL: 0")
	stack.Provider.Start(t)
	waitForWrite(t)
	namespace.WaitFor("Ready=False", "ChangePending", "messageTTL", "Topic "+s.Name+"/orders")
	s.admin.Expect(s.shopPath+"/maxProducersPerTopic", "7")

	proxy.Heal()
	namespace.WaitReady()
	s.expectUnread("orders", 3)
}

func TestATopicInheritsOnlyTheNamespacesNewTTL(t *testing.T) {
	s := newScene(t)
	namespace := s.Managed("Namespace", "shop", "tenant: $NS, messageTTL: 1s").WaitReady()
	topic := s.Managed("Topic", "orders", inShop+", messageTTL: 0").WaitReady()
	s.addBacklog("orders", 3)

	topic.Edit("messageTTL: null").Reconcile(1)
	namespace.Edit("messageTTL: 7d").WaitReady()
	topic.WaitReady()
	s.admin.Expect(s.ordersPath+"/messageTTL", "")
	s.expectUnread("orders", 3)
}

func TestATTLWaitsForTheRetentionThatComesWithIt(t *testing.T) {
	s := newScene(t)
	proxy := s.proxy()
	s.addBacklog("orders", 3)
	topic := s.Managed("Topic", "orders", inShop, viaProxy).WaitReady()

	failWrites(proxy, "/retention")
	topic.Edit("messageTTL: 1s, retentionTime: 7d").WaitFor("Ready=False", "BrokerError", "other changes")
	s.admin.Expect(s.ordersPath+"/messageTTL", "")
	proxy.Heal()
	topic.WaitReady()
	s.admin.Expect(s.ordersPath+"/messageTTL", "1")
}

func TestRetentionIsRemovedOnlyAfterTheSubscriptionThatComesWithIt(t *testing.T) {
	s := newScene(t)
	proxy := s.proxy()
	topic := s.Managed("Topic", "orders", inShop+", retentionTime: 7d", viaProxy).WaitReady()
	s.admin.Publish(s.orders, 3)

	failWrites(proxy, "/subscription/")
	topic.Edit("retentionTime: null")
	s.Managed("Subscription", "billing", "topicRef: {name: orders}, position: Earliest", viaProxy)
	topic.WaitFor("Ready=False", "ChangePending", "Subscription "+s.Name+"/billing")
	s.admin.Expect(s.ordersPath+"/retention", "retentionTimeInMinutes: 10080")
	proxy.Heal()
	topic.WaitReady()
	s.admin.Expect(s.ordersPath+"/retention", "")
	s.expectUnread("orders", 3)
}

func TestAResourceThatCannotApplyItsSpecHoldsUpNoOther(t *testing.T) {
	s := newScene(t)
	namespace := s.Managed("Namespace", "shop", "tenant: $NS").WaitReady()
	s.Managed("Topic", "invalid", inShop+", retentionTime: 0, retentionSize: 1Gi").WaitFor("Ready=False", "InvalidSpec")
	s.Managed("Topic", "blind", inShop, "managementPolicies: [Create]").WaitFor("Ready=False", "InvalidSpec")
	stranger := stack.Kubernetes.NewNamespace(t)
	stranger.Apply(fmt.Sprintf("{apiVersion: %s, kind: ProviderConfig, metadata: {name: proxy}, spec: {webServiceURL: %q, credentials: {token: {secretRef: {name: none, key: none}}}}}",
		testenv.APIVersion, stack.Pulsar.URL))
	stranger.Managed("Topic", "orders", "name: "+s.orders, viaProxy).WaitFor("Ready=False", "SecretMissing")

	namespace.Edit("messageTTL: 1h").WaitReady()
	s.admin.Expect(s.shopPath+"/messageTTL", "3600")
}

func TestARiskyRepairIsReportedAsDrift(t *testing.T) {
	s := newScene(t)
	topic := s.Managed("Topic", "orders", inShop+", messageTTL: 1h").WaitReady()
	s.admin.Post(s.ordersPath+"/messageTTL?messageTTL=0", "")
	topic.WaitEvent("DriftRepaired", "messageTTL")
	s.admin.Expect(s.ordersPath+"/messageTTL", "3600")
}

func TestTopicsAreProtectedBeforeTheirNamespaceDeletesIdleOnes(t *testing.T) {
	s := newScene(t)
	namespace := s.Managed("Namespace", "shop", "tenant: $NS, inactiveTopicPolicies: {deleteWhileInactive: false}").WaitReady()
	const n = 4
	for i := range n {
		// No poll comes in time to help.
		s.Managed("Topic", fmt.Sprint("t", i), inShop).Patch("metadata: {annotations: {crossplane.io/poll-interval: 1h}}").WaitReady().Reconcile(1)
	}
	before := len(s.admin.Writes(s.Name))
	namespace.Edit("inactiveTopicPolicies: {deleteWhileInactive: true, inactiveTopicDeleteMode: delete_when_no_subscriptions, maxInactiveDurationInSeconds: 1}").WaitReady()

	writes := s.admin.Writes(s.Name)[before:]
	if len(writes) != n+1 || !strings.Contains(writes[n].Path, s.shopPath) {
		t.Errorf("want a write to each topic and then one to the namespace, got %v", writes)
	}
	for i := range n {
		s.admin.Expect(fmt.Sprintf("persistent/%s/t%d/inactiveTopicPolicies", s.shop, i), "deleteWhileInactive: false")
	}
}

func TestRemovingATopicsIdlePolicyNeverLeavesItUnprotected(t *testing.T) {
	s := newScene(t)
	s.admin.Post(s.shopPath+"/inactiveTopicPolicies", deletesIdle)
	topic := s.Managed("Topic", "orders", inShop+", inactiveTopicPolicies: {deleteWhileInactive: false, maxInactiveDurationInSeconds: 5}").WaitReady()
	topic.Edit("inactiveTopicPolicies: null").WaitReady().WaitField("status.atProvider.idleProtection", "true")
	s.expectQuiet(topic)
	if writes := s.admin.Writes(s.Name); slices.ContainsFunc(writes, func(r testenv.AdminRequest) bool { return r.Method == http.MethodDelete }) {
		t.Errorf("the policy was un-set for a moment: %v", writes)
	}
}

const deletesIdle = `{"deleteWhileInactive": true, "inactiveTopicDeleteMode": "delete_when_no_subscriptions", "maxInactiveDurationSeconds": 86400}`

func TestATopicsFirstListOfClustersDropsNoneAlsoIfItsCreateFailed(t *testing.T) {
	s := newScene(t)
	proxy, west := s.proxy(), s.Name+"-west"
	// The broker would keep trying an address where nothing listens, and create no topic meanwhile.
	refusing := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(refusing.Close)
	s.admin.Put("clusters/"+west, fmt.Sprintf(`{"serviceUrl":%q,"brokerServiceUrl":"pulsar://127.0.0.1:%d"}`, refusing.URL, testenv.FreePort(t)))
	t.Cleanup(func() {
		s.admin.Post(s.shopPath+"/replication", `["standalone"]`)
		s.admin.Do(http.MethodDelete, "clusters/"+west, "")
	})
	s.admin.Post("tenants/"+s.Name, `{"allowedClusters":["standalone","`+west+`"]}`)
	// It also asks the other cluster when it makes the namespace's change log, so that is made first.
	s.Managed("Topic", "first", inShop+", maxProducers: 1").WaitReady()
	s.admin.Post(s.shopPath+"/replication", `["standalone","`+west+`"]`)

	// A topic that the provider did create was never replicated, even if its list comes late.
	waitForWrite := failWrites(proxy, "/own/replication")
	own := s.Managed("Topic", "own", inShop+", replicationClusters: [standalone]", viaProxy)
	waitForWrite(t)
	proxy.Heal()
	own.WaitReady()

	waitForWrite = failWrites(proxy, "/orders")
	topic := s.Managed("Topic", "orders", inShop+", replicationClusters: [standalone]", viaProxy)
	waitForWrite(t)
	s.admin.Put(s.ordersPath, "")
	proxy.Heal()
	topic.WaitFor("Ready=False", "ClusterRemovalBlocked", west)
	s.admin.Expect(s.ordersPath+"/replication", "")
}

func TestAQuotaThatWaitsForItsRetentionIsNotReportedAsRefused(t *testing.T) {
	s := newScene(t)
	const quota = inShop + ", backlogQuotaRetentionPolicy: producer_exception, "
	topic := s.Managed("Topic", "orders", quota+"retentionTime: 7d, retentionSize: 2Gi, backlogQuotaLimitSize: 1Gi").WaitReady()
	topic.Edit("retentionTime: 1d, retentionSize: 20Gi, backlogQuotaLimitSize: 10Gi").WaitReady().WaitEvent("UpdatedExternalResource", "backlogQuotaLimitSize")
	s.admin.Expect(s.ordersPath+"/backlogQuotaMap", "destination_storage: {limitSize: 10737418240}")
	for _, e := range topic.Events() {
		if e.Reason == "Refused" {
			t.Errorf("it said %s", e.Message)
		}
	}
}

func TestANamespaceTTLWaitsForWhatIsAboutToKeepMessages(t *testing.T) {
	for name, prepare := range map[string]func(s *scene) (edit func()){
		"an observer that becomes the owner": func(s *scene) func() {
			topic := s.Managed("Topic", "orders", inShop, viaProxy, observeOnly).WaitReady()
			return func() { topic.Patch(`spec: {managementPolicies: ["*"], forProvider: {messageTTL: 0}}`) }
		},
		"a retention that is longer but smaller": func(s *scene) func() {
			topic := s.Managed("Topic", "orders", inShop+", retentionTime: 1h", viaProxy).WaitReady()
			return func() { topic.Edit("retentionTime: 7d, retentionSize: 100Gi") }
		},
		"the successor in a rename": func(s *scene) func() {
			s.Managed("Topic", "old", "name: $NS/shop/orders", viaProxy).WaitReady()
			return func() { s.Managed("Topic", "orders", inShop+", messageTTL: 0", viaProxy) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			proxy := s.proxy()
			s.admin.Put(s.ordersPath, "")
			namespace, edit := s.Managed("Namespace", "shop", "tenant: $NS", viaProxy).WaitReady(), prepare(s)
			proxy.Inject(func(r *http.Request) testenv.Fault {
				if strings.HasSuffix(r.URL.Path, "/orders/messageTTL") || strings.HasSuffix(r.URL.Path, "/orders/retention") && r.Method != http.MethodGet {
					return testenv.Page(http.StatusServiceUnavailable)
				}
				return nil
			})
			edit()
			namespace.Edit("messageTTL: 1s").WaitFor("Ready=False", "ChangePending", "Topic "+s.Name+"/orders")
			s.admin.Expect(s.shopPath+"/messageTTL", "")

			proxy.Heal()
			if old := s.topic("old"); old.Exists() {
				old.Delete()
			}
			namespace.WaitReady()
			s.admin.Expect(s.shopPath+"/messageTTL", "1")
		})
	}
}

func TestBacklogIsDiscardedOnlyAfterTheSubscriptionThatComesWithTheDelete(t *testing.T) {
	s := newScene(t)
	proxy := s.proxy()
	s.admin.Put(s.ordersPath, "")
	old := s.Managed("Subscription", "old", onOrders+", deletionGuard: Clients", viaProxy).WaitReady()
	s.admin.Publish(s.orders, 3)

	failWrites(proxy, "/subscription/billing")
	old.Delete()
	s.Managed("Subscription", "billing", onOrders+", position: Earliest", viaProxy)
	old.WaitFor("Ready=False", "ChangePending", "Subscription "+s.Name+"/billing")
	s.admin.Expect(s.ordersPath+"/subscriptions", "[old]")
	proxy.Heal()
	old.WaitGone()
	s.expectUnread("orders", 3)
}
