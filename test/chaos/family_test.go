package chaos

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// batch is how many acknowledged messages, and how many unread ones, a topic is filled with.
const batch = 10

// A family is a Namespace and its Topics, whose risky policies are edited together, as one kubectl apply would.
type family struct {
	*world
	name string
	// guarded families use a config with changeGuard: Messages. Their edits are often careless, and never accepted.
	guarded bool

	level   level
	topics  []*member
	objects []*testenv.Object
	// history has the applies since the last check and the one before them, for the report of a loss.
	history []string
}

// A member is a topic of a family.
type member struct {
	name       string
	partitions int
	// An undeclared topic has no resource. It shows that what a manifest gives up is really dropped.
	undeclared bool
	// An empty topic has only a subscription, which would go with it if it were deleted as idle.
	empty bool

	level level
	// lost is what any generation of the manifests has given up since the topic was filled.
	lost loss
}

func (w *world) newFamily(name string, guarded bool, topics ...*member) *family {
	f := &family{world: w, name: name, guarded: guarded, topics: topics, level: level{retentionTime: keeps}}
	f.admin.CreateNamespace(f.ns.Name + "/" + name)
	f.apply(rand.New(rand.NewPCG(0, 0)))
	for _, o := range f.objects {
		o.WaitReady()
	}
	for _, m := range f.topics {
		f.fill(m)
	}
	return f
}

func (f *family) topic(m *member) string { return f.ns.Name + "/" + f.name + "/" + m.name }
func (f *family) path(m *member) string  { return "persistent/" + f.topic(m) }

// edit applies a new generation of the manifests.
func (f *family) edit(random *rand.Rand) {
	odds := 40
	if f.guarded {
		odds = 4
	}
	f.level = f.level.edited(random)
	for _, m := range f.topics {
		if !m.undeclared {
			m.level = editedUnder(f.level, random, odds)
		}
	}
	f.applies++
	start := time.Now()
	f.apply(random)
	// The provider makes no promise for an apply that outlasts its delay, which happens on a starved machine.
	slow := time.Since(start) >= riskyChangeDelay
	if slow && !f.guarded {
		f.t.Logf("an apply to %s took %s, so its messages do not count in this round", f.name, time.Since(start))
	}
	for _, m := range f.topics {
		if !f.guarded {
			m.lost = m.lost.or(m.level.loss(f.level)).or(loss{slow, slow})
		}
	}
}

// apply sends the manifests in a random order, a moment apart.
func (f *family) apply(random *rand.Rand) {
	var spec []string
	if f.guarded {
		spec = []string{"providerConfigRef: {kind: ProviderConfig, name: guarded}"}
	}
	manifests := []string{testenv.Manifest("Namespace", f.name, "tenant: $NS, "+f.level.spec(), spec...)}
	for _, m := range f.topics {
		if !m.undeclared {
			manifests = append(manifests, testenv.Manifest("Topic", f.name+"-"+m.name, fmt.Sprintf("name: %s, partitions: %d, %s", f.topic(m), m.partitions, m.level.spec()), spec...))
		}
	}
	f.objects = nil
	var record string
	for i, at := range random.Perm(len(manifests)) {
		if i > 0 {
			time.Sleep(time.Duration(random.IntN(200)) * time.Millisecond)
		}
		f.objects = append(f.objects, f.ns.Apply(manifests[at]))
		record += fmt.Sprintf("\n%s %s", time.Now().Format("15:04:05.000"), manifests[at][strings.Index(manifests[at], "kind"):])
	}
	f.history = append(f.history, record+"\n")
}

// fill gives a topic acknowledged and unread messages, in closed ledgers, since retention deletes no others.
func (f *family) fill(m *member) {
	// A connected producer keeps an undeclared topic from being deleted as idle meanwhile.
	defer f.app.Producer(f.topic(m)).Close()
	f.subscribe(f.path(m))
	if !f.guarded {
		m.lost = m.level.loss(f.level)
	}
	if m.empty {
		return
	}
	f.app.Publish(f.topic(m), batch)
	f.admin.Post(f.path(m)+"/subscription/audit/skip_all", "")
	f.admin.Put(f.path(m)+"/unload", "")
	f.app.Publish(f.topic(m), batch)
	f.admin.Put(f.path(m)+"/unload", "")
}

// backlog counts a topic's unread messages. It also loads the topic: the broker drops nothing from one that is unloaded.
func (f *family) backlog(m *member) int {
	var stats struct {
		Subscriptions map[string]struct{ MsgBacklog int }
	}
	path := f.path(m) + "/stats?getPreciseBacklog=true"
	if m.partitions > 0 {
		path = f.path(m) + "/partitioned-stats?getPreciseBacklog=true"
	}
	f.read(path, &stats)
	subscription, found := stats.Subscriptions["audit"]
	if !found {
		return -1
	}
	return subscription.MsgBacklog
}

func (f *family) load() {
	for _, m := range f.topics {
		f.backlog(m)
	}
}

// settle waits until the provider has done all that it will do about the last generation.
func (f *family) settle() {
	wouldLose := slices.ContainsFunc(f.topics, func(m *member) bool { return !m.empty && m.level.loss(f.level) != loss{} })
	if !f.guarded || !wouldLose {
		for _, o := range f.objects {
			o.WaitReady()
		}
		return
	}
	f.holds++
	testenv.Eventually(f.t, func() error {
		var held bool
		for _, o := range f.objects {
			ready := o.Condition("Ready")
			// A change may be pending behind one that is held.
			if ready.ObservedGeneration != o.Get().GetGeneration() || !slices.Contains([]string{"Available", "ChangeHeld", "ChangePending"}, ready.Reason) {
				return fmt.Errorf("%s is neither Ready nor held: %+v, after %s", o, ready, f.history)
			}
			held = held || ready.Reason == "ChangeHeld"
		}
		if !held {
			return fmt.Errorf("no change to %s is held, after %s", f.name, f.history)
		}
		return nil
	})
}

// verify reads every message that all generations have kept, and fills the topics that have given some up.
func (f *family) verify() {
	for _, m := range f.topics {
		if m.undeclared && !f.guarded {
			f.expectDropped(m)
		}
	}
	for _, m := range f.topics {
		f.expectKept(m)
		if !m.empty && m.lost != (loss{}) {
			f.fill(m)
		}
	}
	f.history = f.history[len(f.history)-1:]
}

func (f *family) expectKept(m *member) {
	unread := f.backlog(m)
	switch {
	case m.empty && unread < 0:
		f.t.Errorf("%s was deleted as idle, and lost its subscription, after %s", f.topic(m), f.history)
	case m.empty || m.lost.backlog:
	case unread < batch:
		f.t.Errorf("%s has %d of %d unread messages, though every generation keeps them, after %s", f.topic(m), unread, batch, f.history)
	default:
		f.app.Peek(f.topic(m), "audit", batch)
		f.kept += batch
	}
	if m.empty || m.lost.acknowledged {
		return
	}
	// The broker deletes the oldest first, so with this many left, the last two batches are there.
	if stored := f.app.Stored(f.topic(m)); stored < 2*batch {
		f.t.Errorf("%s stores %d of %d messages, though every generation retains them, after %s", f.topic(m), stored, 2*batch, f.history)
	}
	f.kept += batch
}

// expectDropped waits until the broker has dropped what the last generation gives up. If it did not, the run would
// pass whatever the provider wrote.
func (f *family) expectDropped(m *member) {
	asked := m.level.loss(f.level)
	if asked == (loss{}) {
		return
	}
	f.dropped++
	testenv.Eventually(f.t, func() error {
		var stats struct{ NumberOfEntries int }
		f.read(f.path(m)+"/internalStats", &stats)
		if unread := f.backlog(m); asked.backlog && unread >= batch || asked.acknowledged && stats.NumberOfEntries >= 2*batch {
			return fmt.Errorf("%s still has %d messages, %d of them unread, after %s", f.topic(m), stats.NumberOfEntries, unread, f.history)
		}
		return nil
	})
}

// read decodes what is at path, and leaves value as it is if the broker has nothing there.
func (w *world) read(path string, value any) {
	testenv.Eventually(w.t, func() error {
		switch reply := w.admin.Do(http.MethodGet, path, ""); reply.Status {
		case http.StatusOK:
			return json.Unmarshal([]byte(reply.Body), value)
		case http.StatusNotFound:
			return nil
		default:
			// A broker that has just started, or a topic that is being unloaded, needs a moment.
			return fmt.Errorf("GET %s: %v", path, reply)
		}
	})
}
