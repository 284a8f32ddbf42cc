package converge

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// An Order makes a risky change wait for the edits of related resources, so that changes are made
// stage by stage whatever order their manifests arrive in. It keeps nothing that a restart would miss:
// a resource that it knows nothing of counts as having all its changes ahead of it.
type Order struct {
	// Delay is how long after the last related edit a risky change waits for more.
	Delay time.Duration
	Clock clock.PassiveClock

	mu       sync.Mutex
	progress map[string]*progress
	// edited has when the resource for a name was last edited, and editedWithin when one for anything in it was.
	edited, editedWithin map[Place]time.Time
	swept                time.Time
	upcoming             map[Place]announcement
	// arrived has when the last new resource came to each Pulsar namespace.
	arrived map[Place]time.Time
}

// A Place is a name on a cluster.
type Place struct {
	Cluster string
	Name    pulsar.Name
}

func (p Place) namespace() Place { return Place{p.Cluster, p.Name.InNamespace()} }

// A Party is a resource that takes part in the order.
type Party struct {
	Key      string
	Resource v1alpha1.Resource
	// Place is needed only of the resource that asks or reports.
	Place Place
	// Private is true if its edits put off only the changes of its own Kubernetes namespace.
	Private bool
}

// Heard returns the place under which the party's edits are noted.
func (p Party) Heard() Place {
	if p.Private {
		return p.ownPlace()
	}
	return p.Place
}

// ownPlace is the party's place as only its Kubernetes namespace knows it.
func (p Party) ownPlace() Place {
	return Place{p.Resource.GetNamespace() + "\x00" + p.Place.Cluster, p.Place.Name}
}

// progress is how far one generation of a resource has come.
type progress struct {
	uid        types.UID
	generation int64
	// waitingSince is when it first had a risky change to make.
	waitingSince time.Time
	// reconciled is when its last reconcile began, and remaining what that one left to do.
	reconciled time.Time
	remaining  Remaining
	// sightings has its revocations, by their description.
	sightings map[string]sighting
}

type announcement struct {
	values policy.Values
	at     time.Time
	by     string
}

// maxDelays keeps a steady stream of related edits from putting a change off for ever.
const maxDelays = 24

// MaxDelay is the longest that a risky change waits for edits that have not come yet.
func (o *Order) MaxDelay() time.Duration { return maxDelays * o.Delay }

// A Turn says whether a change may be made now.
type Turn struct {
	// Delay is how much longer to wait for further edits.
	Delay time.Duration
	// WaitsFor is a resource that has to go first.
	WaitsFor v1alpha1.Resource
	// Nudge has the resources that must be reconciled, although they have not been edited.
	Nudge []v1alpha1.Resource
}

// Turn decides whether a risky change may be made now.
func (o *Order) Turn(p Party, stage Stage, c Change, related []Party) (t Turn) {
	o.mu.Lock()
	defer o.mu.Unlock()
	now, own := o.Clock.Now(), o.progressOf(p)
	if own.waitingSince.IsZero() {
		own.waitingSince = now
	}
	last := own.waitingSince
	for _, at := range []Place{p.Place, p.ownPlace()} {
		last = slices.MaxFunc([]time.Time{last, o.editedWithin[at], o.edited[Place{at.Cluster, at.Name.Parent()}]}, time.Time.Compare)
	}
	t.Delay = max(0, min(last.Add(o.Delay).Sub(now), own.waitingSince.Add(o.MaxDelay()).Sub(now)))

	// Declared topics protect themselves from idle deletion, for which they have to be told that it is coming.
	var announced time.Time
	if stage == StageNamespace && c.Policy.Row.Name == policy.InactiveRow {
		if values := (policy.Values{policy.InactiveRow: c.Policy.Wanted}); !maps.Equal(o.upcoming[p.Place].values, values) {
			o.upcoming[p.Place] = announcement{values, now, p.Key}
		}
		announced = o.upcoming[p.Place].at
	}
	var first string
	for _, other := range related {
		mg, its := other.Resource, o.progress[other.Key]
		known := its != nil && its.uid == mg.GetUID() && its.generation == mg.GetGeneration() && !its.reconciled.IsZero()
		// A paused resource cannot be told, and holds the change only if it has an edit of its own to apply.
		untold := !announced.IsZero() && !meta.IsPaused(mg) && (!known || its.reconciled.Before(announced))
		if untold {
			t.Nudge = append(t.Nudge, mg)
		}
		behind := known && its.remaining.Precedes(stage, c) && (!WasReady(mg) || !announced.IsZero()) || !known && !WasReady(mg)
		if (untold || behind) && (first == "" || other.Key < first) {
			first, t.WaitsFor = other.Key, mg
		}
	}
	return t
}

// Report notes what a reconcile that began at a time has left to do, and reports whether that is news.
// Two resources that wait for each other's held changes would otherwise wake each other for ever.
func (o *Order) Report(p Party, began time.Time, remaining Remaining, settled bool) (news bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if settled && o.upcoming[p.Place].by == p.Key {
		delete(o.upcoming, p.Place)
	}
	announced, asked := o.upcoming[p.Place.namespace()]
	if settled && !asked && WasReady(p.Resource) {
		delete(o.progress, p.Key)
		return true
	}
	own := o.progressOf(p)
	news = own.reconciled.IsZero() || own.reconciled.Before(announced.at) || !maps.Equal(own.remaining, remaining)
	if own.reconciled, own.remaining = began, remaining; settled {
		own.waitingSince = time.Time{}
	}
	return news
}

// Edited notes that a resource has a generation that is new to the broker.
func (o *Order) Edited(p Party) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.progressOf(p).reconciled.IsZero() {
		return // This is a retry.
	}
	now := o.Clock.Now()
	if now.Sub(o.swept) > time.Minute {
		old := func(_ Place, at time.Time) bool { return now.Sub(at) > o.Delay }
		maps.DeleteFunc(o.edited, old)
		maps.DeleteFunc(o.editedWithin, old)
		o.swept = now
	}
	at := p.Heard()
	o.edited[at] = now
	for name := at.Name.Parent(); name.Namespace != ""; name = name.Parent() {
		o.editedWithin[Place{at.Cluster, name}] = now
	}
}

// Upcoming returns the policies that a namespace has announced to its topics.
func (o *Order) Upcoming(namespace Place) policy.Values {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.upcoming[namespace].values
}

// Forget drops what is known of a resource that is gone.
func (o *Order) Forget(key string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	delete(o.progress, key)
	maps.DeleteFunc(o.upcoming, func(_ Place, a announcement) bool { return a.by == key })
}

// progressOf starts afresh with each generation.
func (o *Order) progressOf(p Party) *progress {
	if o.progress == nil {
		o.progress, o.upcoming, o.edited, o.editedWithin = map[string]*progress{}, map[Place]announcement{}, map[Place]time.Time{}, map[Place]time.Time{}
	}
	own := o.progress[p.Key]
	if own == nil || own.uid != p.Resource.GetUID() || own.generation != p.Resource.GetGeneration() {
		own = &progress{uid: p.Resource.GetUID(), generation: p.Resource.GetGeneration()}
		o.progress[p.Key] = own
	}
	return own
}
