// Package holds tests the changes that wait because they would lose messages, and the deletions that wait to be undone.
package holds

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/apache/pulsar-client-go/pulsar"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv/app"
)

var stack *testenv.Stack

// The broker acts on a policy as soon as it can be made to, and closes a ledger after ten entries.
func TestMain(m *testing.M) {
	testenv.Main(m, func(t testenv.T) {
		stack = testenv.StartStack(t, testenv.StartPulsar(t, testenv.PulsarOptions{Conf: testenv.Conf{
			"managedLedgerMaxEntriesPerLedger":                     "10",
			"managedLedgerMinLedgerRolloverTimeMinutes":            "0",
			"retentionCheckIntervalInSeconds":                      "1",
			"backlogQuotaCheckIntervalInSeconds":                   "1",
			"messageExpiryCheckIntervalInMinutes":                  "1",
			"subscriptionExpiryCheckIntervalInMinutes":             "1",
			"brokerDeleteInactiveTopicsEnabled":                    "true",
			"brokerDeleteInactiveTopicsFrequencySeconds":           "1",
			"brokerDeleteInactiveTopicsMaxInactiveDurationSeconds": "86400",
			"defaultNumberOfNamespaceBundles":                      "1",
		}}), "--poll=2s", "--risky-change-delay=200ms")
	})
}

const (
	inShop = "namespace: $NS/shop"
	// guarded leads to a config with changeGuard: Messages. The default config has no guard.
	guarded     = "providerConfigRef: {kind: ProviderConfig, name: guarded}"
	neverDelete = "managementPolicies: [Observe, Create, Update]"
	forever     = `{"retentionTimeInMinutes":-1,"retentionSizeInMB":-1}`
	// stored is how many messages most tests publish: five closed ledgers, and half an open one.
	stored = 55
)

// A scene is a Kubernetes namespace, and a Pulsar tenant of the same name with the namespace shop.
type scene struct {
	*testenv.Namespace

	t     *testing.T
	admin testenv.Admin
	app   app.App
	shop  string
}

func newScene(t *testing.T) *scene {
	t.Parallel()
	return newSerialScene(t)
}

func newSerialScene(t *testing.T) *scene {
	s := &scene{Namespace: stack.Kubernetes.NewNamespace(t), t: t, admin: stack.Pulsar.Admin(t), app: app.Connect(t, stack.Pulsar)}
	s.shop = s.Name + "/shop"
	s.admin.CreateNamespace(s.shop)
	s.config(stack.Pulsar.URL, "changeGuard: Messages")
	return s
}

// config applies the config that guarded leads to.
func (s *scene) config(url, spec string) *testenv.Object {
	s.t.Helper()
	return s.Apply(fmt.Sprintf("{apiVersion: %s, kind: ProviderConfig, metadata: {name: guarded}, spec: {webServiceURL: %q, clusterID: %q, %s}}",
		testenv.APIVersion, url, stack.Pulsar.URL, spec))
}

// proxy puts a proxy between the guarded config and the broker.
func (s *scene) proxy() *testenv.Proxy {
	s.t.Helper()
	proxy := testenv.StartProxy(s.t, stack.Pulsar)
	s.config(proxy.URL, "changeGuard: Messages").WaitFor("Ready=True")
	return proxy
}

// topic applies a guarded Topic, and waits until it is Ready.
func (s *scene) topic(name, forProvider string) *testenv.Object {
	s.t.Helper()
	return s.Managed("Topic", name, inShop+", "+forProvider, guarded).WaitReady()
}

// namespace does the same for the Namespace shop.
func (s *scene) namespace(forProvider string) *testenv.Object {
	s.t.Helper()
	return s.Managed("Namespace", "shop", "tenant: $NS, "+forProvider, guarded).WaitReady()
}

// path is the admin path of a topic in shop, and of what is under it.
func (s *scene) path(topic string, under ...string) string {
	return strings.Join(append([]string{"persistent", s.shop, topic}, under...), "/")
}

// publish stores n messages of a size, one to an entry, and disconnects.
func (s *scene) publish(topic string, n, size int) {
	s.t.Helper()
	producer := s.app.Producer(s.shop + "/" + topic)
	defer producer.Close()
	for range n {
		_, err := producer.Send(s.t.Context(), &pulsar.ProducerMessage{Payload: make([]byte, size)})
		testenv.Check(s.t, err)
	}
}

// backlogged gives a topic the subscription billing, with a backlog that is over a second old.
func (s *scene) backlogged(topic string) {
	s.t.Helper()
	s.admin.Put(s.path(topic, "subscription/billing"), "")
	s.publish(topic, stored, 1)
	waitOlderThan(s.t, oneSecond)
}

// count returns a topic's stored entries and the backlog of billing, over all partitions. Both are 0 once it is gone.
func (s *scene) count(topic string) (entries, backlog int) {
	s.t.Helper()
	var names []string
	s.admin.Decode("persistent/"+s.shop, &names)
	for _, name := range names {
		name = name[strings.LastIndex(name, "/")+1:]
		if name != topic && !strings.HasPrefix(name, topic+"-partition-") {
			continue
		}
		var internal struct{ NumberOfEntries int }
		var stats struct {
			Subscriptions map[string]struct{ MsgBacklog int }
		}
		// The broker may be deleting the topic just now, and then it is counted again.
		if !s.tryDecode(s.path(name, "internalStats"), &internal) || !s.tryDecode(s.path(name, "stats?getPreciseBacklog=true"), &stats) {
			return -1, -1
		}
		entries, backlog = entries+internal.NumberOfEntries, backlog+stats.Subscriptions["billing"].MsgBacklog
	}
	return entries, backlog
}

func (s *scene) tryDecode(path string, value any) bool {
	reply := s.admin.Do(http.MethodGet, path, "")
	return reply.Status == http.StatusOK && json.Unmarshal([]byte(reply.Body), value) == nil
}

func (s *scene) entries(topic string) int { entries, _ := s.count(topic); return entries }
func (s *scene) backlog(topic string) int { _, backlog := s.count(topic); return backlog }

// expectNoWrite checks that the provider has not written to a path with this part since there were so many writes.
func (s *scene) expectNoWrite(part string, before int) {
	s.t.Helper()
	if writes := s.admin.Writes(part)[before:]; len(writes) > 0 {
		s.t.Errorf("the provider wrote: %v", writes)
	}
}

const oneSecond = 1100 * time.Millisecond

// waitOlderThan lets what has been published so far reach an age.
func waitOlderThan(t *testing.T, age time.Duration) {
	t.Helper()
	reached := time.Now().Add(age)
	testenv.Eventually(t, func() error {
		if time.Now().Before(reached) {
			return errors.New("the messages are too young")
		}
		return nil
	})
}

// A hold is the message of a resource whose change is held.
type hold struct {
	t        *testing.T
	resource *testenv.Object
	message  string
}

func waitHeld(t *testing.T, o *testenv.Object, texts ...string) hold {
	t.Helper()
	return hold{t, o, o.WaitFor("Ready=False", append(texts, "ChangeHeld")...).Message}
}

func (h hold) find(pattern string) string {
	h.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(h.message)
	if match == nil {
		h.t.Fatalf("%q does not match %s", h.message, pattern)
	}
	return match[1]
}

// amount is how many messages the first topic is said to lose.
func (h hold) amount() int {
	h.t.Helper()
	n, err := strconv.Atoi(h.find(`would lose about (\d+) messages`))
	testenv.Check(h.t, err)
	return n
}

// accept pastes the line that the message ends with.
func (h hold) accept() *testenv.Object {
	h.t.Helper()
	return h.resource.Edit(h.find(`(acceptLoss: \{.*\})$`))
}

func expectWarning(t *testing.T, o *testenv.Object, texts ...string) {
	t.Helper()
	if event := o.WaitEvent(texts...); event.Type != corev1.EventTypeWarning {
		t.Errorf("%s is %s, want a Warning", event.Reason, event.Type)
	}
}

func expectNoEvent(t *testing.T, o *testenv.Object, reason string) {
	t.Helper()
	if events := o.Events(); slices.ContainsFunc(events, func(e corev1.Event) bool { return e.Reason == reason }) {
		t.Errorf("%s has the event %s: %v", o, reason, events)
	}
}
