package chaos

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv/app"
)

var (
	seeds  = flag.String("seed", "1,2", "each picks the edits and the faults of some rounds; timing still differs from run to run")
	rounds = flag.Int("rounds", 1, "how many times, for each seed, to cause trouble and then check everything")
)

// eager has the broker act on a policy within a second, so that a wrong one does harm even if it is soon put right.
var eager = testenv.Conf{
	"retentionCheckIntervalInSeconds":                      "1",
	"backlogQuotaCheckIntervalInSeconds":                   "1",
	"preciseTimeBasedBacklogQuotaCheck":                    "true",
	"brokerDeleteInactiveTopicsEnabled":                    "true",
	"brokerDeleteInactiveTopicsFrequencySeconds":           "1",
	"brokerDeleteInactiveTopicsMaxInactiveDurationSeconds": "86400",
}

func TestFaultsAndCrashesLoseNothing(t *testing.T) {
	t.Logf("to repeat this run: make chaos SEED=%s ROUNDS=%d", *seeds, *rounds)
	broker := testenv.StartPulsar(t, testenv.PulsarOptions{Conf: eager})
	proxy := testenv.StartProxy(t, broker)
	kube, providers := startReplicas(t, proxy)
	w := &world{t: t, ns: kube.NewNamespace(t), admin: broker.Admin(t), app: app.Connect(t, broker), byHand: map[string]string{}}
	w.populate()
	w.populateFamilies(proxy)

	var played, injected int
	for text := range strings.SplitSeq(*seeds, ",") {
		seed, err := strconv.ParseUint(text, 10, 64)
		testenv.Check(t, err)
		w.random, w.generations = rand.New(rand.NewPCG(seed, 0)), rand.New(rand.NewPCG(seed, 2))
		faults := &weather{random: rand.New(rand.NewPCG(seed, 1))}
		for round := 0; round < *rounds && !t.Failed(); round++ {
			start := time.Now()
			held := w.fillTopic(fmt.Sprint("held", played))
			proxy.Inject(providers.gate(faults.choose))
			w.delete(held)
			w.trouble(providers)
			if played%8 == 0 {
				restart(t, broker, proxy)
				proxy.Inject(faults.choose)
				w.editFamilies()
			}
			proxy.Heal()
			w.verify()
			played++
			t.Logf("seed %d, round %d took %.0fs. So far: %d applies of risky policies, %d messages read back, %d losses that a manifest asked for, %d held by the guard",
				seed, round+1, time.Since(start).Seconds(), w.applies, w.kept, w.dropped, w.holds)
		}
		injected += faults.count()
	}
	t.Logf("%d calls, %d faults; %d edits, %d deletes of which %d waited for backlog; %d messages", proxy.Calls(), injected, w.edits, w.deletes, w.held, w.messages)
	if !t.Failed() && slices.Contains([]int{injected, w.held, w.kept, w.dropped, w.holds}, 0) {
		t.Error("one of these counts is 0, so the run shows nothing")
	}
}

// restart takes the broker out of its load balancer, and then restarts it. While Pulsar shuts down it forgets every
// topic's own policies, so any write to a namespace, by anyone, has it trim topics to the namespace's retention.
func restart(t *testing.T, broker *testenv.Pulsar, proxy *testenv.Proxy) {
	proxy.InjectAll(testenv.Page(http.StatusServiceUnavailable))
	// Calls that a fault is holding back must arrive first.
	time.Sleep(2 * longestDelay)
	broker.Stop()
	broker.Start(t)
}

// trouble edits at random while providers crash, freeze and overlap.
func (w *world) trouble(providers *replicas) {
	w.editFamilies()
	// A risky change may be waiting, under way or made.
	w.steps(5 + w.random.IntN(20))
	providers.crash()
	w.steps(w.random.IntN(10))

	// The leader freezes with one generation in hand, and wakes after its successor has seen the next.
	wake := providers.freeze(w.editFamilies)
	w.editFamilies()
	w.steps(30)
	retire := wake()
	w.steps(10)
	w.editFamilies()
	retire()
}

func (w *world) steps(n int) {
	for range n {
		w.step()
		// This sets the pace, so that edits and crashes meet reconciles at every stage.
		time.Sleep(time.Duration(w.random.IntN(200)) * time.Millisecond)
	}
}

func (w *world) populateFamilies(proxy *testenv.Proxy) {
	w.ns.Apply(`{apiVersion: ` + testenv.APIVersion + `, kind: ProviderConfig, metadata: {name: guarded}, spec: {webServiceURL: "` + proxy.URL + `", changeGuard: Messages}}`)
	w.families = []*family{
		w.newFamily("shop", false, &member{name: "orders"}, &member{name: "waiting", empty: true}, &member{name: "stray", undeclared: true}),
		w.newFamily("web", false, &member{name: "clicks", partitions: 2}, &member{name: "visits"}),
		w.newFamily("bank", true, &member{name: "payments", partitions: 2}, &member{name: "waiting", empty: true}),
		w.newFamily("legacy", true, &member{name: "stray", undeclared: true}),
	}
	// The guard rightly lets a limit of one second through while no message is older.
	time.Sleep(2 * time.Second)
}

func (w *world) editFamilies() {
	for _, f := range w.families {
		f.load()
		f.edit(w.generations)
	}
}

const longestDelay = 1500 * time.Millisecond

// weather gives a fault to one read in twenty, and to one write in four.
type weather struct {
	mu       sync.Mutex
	random   *rand.Rand
	injected int
}

func (w *weather) choose(r *http.Request) testenv.Fault {
	w.mu.Lock()
	defer w.mu.Unlock()
	odds := 4
	if r.Method == http.MethodGet {
		odds = 20
	}
	if w.random.IntN(odds) != 0 {
		return nil
	}
	w.injected++
	faults := []testenv.Fault{
		testenv.DropReply, testenv.DropReply, testenv.HangUp, testenv.Delay(time.Duration(w.random.Int64N(int64(longestDelay)))),
		testenv.Page(http.StatusInternalServerError), testenv.Page(http.StatusServiceUnavailable), testenv.Page(http.StatusNotFound),
	}
	return faults[w.random.IntN(len(faults))]
}

func (w *weather) count() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.injected
}

// A world is the users' side of the run, which reaches the broker without the proxy.
type world struct {
	t     *testing.T
	ns    *testenv.Namespace
	admin testenv.Admin
	app   app.App
	// How random is drawn on depends on timing. The families have a source of their own, so that a seed repeats their manifests.
	random, generations *rand.Rand
	slots               []*slot
	families            []*family
	// byHand has the value at each path that no resource declares.
	byHand map[string]string

	edits, deletes, held, messages int
	applies, kept, dropped, holds  int
}

func (w *world) setByHand(path, value string) {
	w.admin.Post(path, value)
	w.admin.WaitFor(path, value)
	w.byHand[path] = value
}

func (w *world) populate() {
	add := func(s *slot) { w.slots = append(w.slots, s) }
	at := func(path string) func() bool { return func() bool { return w.admin.Exists(path) } }
	listed := func(path, name string) func() bool {
		return func() bool { return strings.Contains(w.admin.Get(path), `"`+name+`"`) }
	}
	for _, short := range []string{"a", "b"} {
		name := w.ns.Name + "/" + short
		path, old := "namespaces/"+name, "persistent/"+name+"/old"
		w.admin.CreateNamespace(name)
		w.admin.Put(old+"/partitions", "2")
		w.setByHand(path+"/autoTopicCreation", `{"allowAutoTopicCreation":false}`)
		w.setByHand(path+"/maxConsumersPerTopic", "77")
		w.setByHand(old+"/maxConsumers", "78")
		w.admin.Post(path+"/permissions/byHand", `["produce"]`)
		w.admin.Put(path+"/property/byHand/x", "")
		w.byHand[path+"/permissions"], w.byHand[path+"/properties"] = "byHand: [produce]", "byHand: x"

		add(&slot{kind: "Namespace", name: short, identity: "tenant: $NS", path: path, fields: namespaceFields, exists: at(path), permanent: true})
		add(&slot{kind: "Namespace", name: short + "-empty", identity: "tenant: $NS", path: path + "-empty", fields: namespaceFields, exists: at(path + "-empty")})
		add(&slot{kind: "Topic", name: short + "-old", identity: "name: " + name + "/old", path: old, fields: topicFields, exists: at(old + "/partitions"), permanent: true})
		for i := range 3 {
			topic := fmt.Sprint(short, i)
			path := "persistent/" + name + "/" + topic
			add(&slot{kind: "Topic", name: topic, identity: fmt.Sprintf("namespace: %s, partitions: %d", name, i), path: path, fields: topicFields, exists: at(path + "/partitions")})
		}
		add(&slot{kind: "Grant", name: short, identity: "role: app, actions: [consume], namespace: " + name, exists: listed(path+"/permissions", "app")})

		quiet := "persistent/" + name + "/quiet"
		w.admin.Put(quiet+"/partitions", "2")
		add(&slot{kind: "Subscription", name: short, identity: "name: billing, topic: " + name + "/quiet", path: quiet, exists: listed(quiet+"/subscriptions", "billing"),
			fields: []field{{"properties: {team: v%d}", "/subscription/billing/properties", "team: v%d", "{}"}}})
	}
}

// step makes one random move.
func (w *world) step() {
	s := w.slots[w.random.IntN(len(w.slots))]
	if s.deleting && !s.object.Exists() {
		w.expectGone(s)
	}
	switch move := w.random.IntN(10); {
	case s.deleting && s.unconsumed == 0:
		// It may go at any moment.
	case s.object != nil && !s.deleting && move < 2 && !s.permanent:
		w.delete(s)
	case s.object != nil && move < 5 && s.kind == "Topic" && s.exists():
		w.publish(s)
	default:
		w.edits++
		s.apply(w.ns, w.random)
	}
}

func (w *world) delete(s *slot) {
	w.deletes++
	s.deleting = true
	s.object.DeleteAsRead()
}

// fillTopic adds a topic with backlog, so that no round leaves it to chance whether a deletion has to wait.
func (w *world) fillTopic(name string) *slot {
	path := "persistent/" + w.ns.Name + "/a/" + name
	s := &slot{kind: "Topic", name: name, identity: "namespace: $NS/a, partitions: 2", path: path, fields: topicFields,
		exists: func() bool { return w.admin.Exists(path + "/partitions") }}
	w.slots = append(w.slots, s)
	s.apply(w.ns, w.random)
	s.object.WaitReady()
	w.publish(s)
	return s
}

func (w *world) subscribe(path string) {
	// A broker that has just started needs a moment, and the provider may still be making partitions.
	testenv.Eventually(w.t, func() error {
		if reply := w.admin.Do(http.MethodPut, path+"/subscription/audit", ""); reply.Status/100 != 2 && reply.Status != http.StatusConflict {
			return fmt.Errorf("cannot subscribe to %s: %v", path, reply)
		}
		return nil
	})
}

func (w *world) publish(s *slot) {
	w.subscribe(s.path)
	n := 1 + w.random.IntN(5)
	w.app.Publish(strings.TrimPrefix(s.path, "persistent/"), n)
	s.unconsumed += n
	w.messages += n
}

func (w *world) expectGone(s *slot) {
	if s.unconsumed > 0 {
		w.t.Errorf("%s went with %d unconsumed messages", s.object, s.unconsumed)
	}
	if s.exists() {
		w.t.Errorf("%s went, and the broker still has what it stood for", s.object)
	}
	s.object, s.deleting, s.unconsumed = nil, false, 0
}

// verify checks that the broker comes to hold the last specs, all that was set by hand, and every message.
func (w *world) verify() {
	for _, s := range w.slots {
		switch {
		case s.object == nil:
			continue
		case !s.deleting:
			s.object.WaitReady()
			if !s.exists() {
				w.t.Fatalf("%s is Ready, and the broker lacks it", s.object)
			}
			s.verify(w.admin.Expect)
		case s.unconsumed > 0:
			w.held++
			s.object.WaitFor("Ready=False", "DeletionBlocked", "backlog")
			s.verify(w.admin.WaitFor)
		}
		if s.unconsumed > 0 {
			w.app.Drain(strings.TrimPrefix(s.path, "persistent/"), "audit", s.unconsumed)
			s.unconsumed = 0
		}
		if s.deleting && s.kind == "Topic" {
			// Retention would keep what was consumed.
			_ = s.object.TryPatch("spec: {forProvider: {deletionGuard: Clients}}") // It may be gone already.
		}
		if s.deleting {
			s.object.WaitGone()
			w.expectGone(s)
		}
	}
	for path, value := range w.byHand {
		w.admin.Expect(path, value)
	}
	for _, f := range w.families {
		f.settle()
	}
	for _, f := range w.families {
		f.verify()
	}
}
