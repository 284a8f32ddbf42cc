package converge

import (
	"context"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

// Snapshots holds one Snapshot for each Pulsar namespace and credential.
type Snapshots struct {
	// Poll is how often a snapshot is taken anew.
	Poll time.Duration
	// FullRead is the longest that a value is served from memory.
	FullRead time.Duration

	mu    sync.Mutex
	all   map[snapshotKey]*Snapshot
	swept time.Time
}

type snapshotKey struct {
	credential string
	namespace  pulsar.Name
}

// Of returns the snapshot of the namespace that a name is in, for the client that has a credential.
func (ss *Snapshots) Of(credential string, client pulsar.Reader, name pulsar.Name) *Snapshot {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	now := time.Now()
	if idle := 3*ss.Poll + time.Minute; now.Sub(ss.swept) > idle {
		maps.DeleteFunc(ss.all, func(_ snapshotKey, s *Snapshot) bool { return now.Sub(s.used) > idle })
		ss.swept = now
	}
	if ss.all == nil {
		ss.all = map[snapshotKey]*Snapshot{}
	}
	key := snapshotKey{credential, name.InNamespace()}
	s := ss.all[key]
	if s == nil {
		s = &Snapshot{of: ss, namespace: key.namespace, kept: map[string]keptRead{}}
		ss.all[key] = s
	}
	s.used = now
	s.mu.Lock()
	s.client = client
	s.mu.Unlock()
	return s
}

// NextPoll returns the time until a resource is next due. Namespaces are spread over the interval, and
// all that is in one follows closely on its snapshot, so that drift is seen within one poll and not two.
func (ss *Snapshots) NextPoll(name pulsar.Name) time.Duration {
	return time.Until(ss.pollStart(name, time.Now()).Add(ss.Poll + share(name, ss.Poll/10)))
}

// pollStart returns the start of the poll that a namespace is in.
func (ss *Snapshots) pollStart(name pulsar.Name, now time.Time) time.Time {
	phase := share(name.InNamespace(), ss.Poll)
	return now.Add(-phase).Truncate(ss.Poll).Add(phase)
}

// share returns a part of a duration that is fixed for each name.
func share(name pulsar.Name, of time.Duration) time.Duration {
	h := fnv.New64a()
	_, _ = h.Write([]byte(name.String()))
	// Similar names have similar hashes, which the generator scatters.
	return time.Duration(rand.NewPCG(h.Sum64(), 0).Uint64() % uint64(max(of, 1)))
}

// A Snapshot is what the resources in one Pulsar namespace share: the reads of this poll, and older
// reads that still hold because nothing has changed since.
type Snapshot struct {
	of        *Snapshots
	namespace pulsar.Name
	used      time.Time // guarded by of.mu

	mu              sync.Mutex
	client          pulsar.Reader
	poll            *poll
	token, document stamp
	kept            map[string]keptRead
}

// A poll holds what is read once in an interval.
type poll struct {
	start   time.Time
	reads   map[string]func() ([]byte, error)
	listing func() (listing, error)
	token   func() stamp
	digest  func() stamp
}

// A stamp changes whenever the values that it covers do. The zero stamp covers nothing.
type stamp struct {
	value string
	// since is when the value was first seen.
	since time.Time
}

// settle is how long a stamp must have stood before a read under it is kept: a stamp moves before the
// value does, by seconds on a busy broker.
const settle = confirmWithin

type keptRead struct {
	body    []byte
	under   string
	expires time.Time
}

// current returns this interval's poll.
func (s *Snapshot) current(ctx context.Context) *poll {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	if start := s.of.pollStart(s.namespace, now); s.poll == nil || !start.Equal(s.poll.start) {
		maps.DeleteFunc(s.kept, func(_ string, k keptRead) bool { return now.After(k.expires) })
		// The reads serve other passes too, so they outlive this one. Each call has its own deadline.
		ctx, client := context.WithoutCancel(ctx), s.client
		p := &poll{start: start, reads: map[string]func() ([]byte, error){}}
		p.listing = sync.OnceValues(func() (listing, error) { return list(ctx, client, s.namespace) })
		p.token = sync.OnceValue(func() stamp { return s.mark(&s.token, readToken(ctx, client, s.namespace, p.listing)) })
		p.digest = sync.OnceValue(func() stamp {
			body, _ := s.shared(ctx, s.namespace.Path())
			return s.mark(&s.document, digest(body))
		})
		s.poll = p
	}
	return s.poll
}

func (s *Snapshot) mark(last *stamp, value string) stamp {
	s.mu.Lock()
	defer s.mu.Unlock()
	if last.value != value {
		*last = stamp{value, time.Now()}
	}
	return *last
}

// shared reads a path once in a poll.
func (s *Snapshot) shared(ctx context.Context, path string) ([]byte, error) {
	p := s.current(ctx)
	s.mu.Lock()
	read, client := p.reads[path], s.client
	if read == nil {
		read = sync.OnceValues(func() ([]byte, error) { return client.Read(context.WithoutCancel(ctx), path) })
		p.reads[path] = read
	}
	s.mu.Unlock()
	return read()
}

// keep returns what was read at a path while the stamps stand, and else reads it.
func (s *Snapshot) keep(path string, read func() ([]byte, error), stamps ...stamp) ([]byte, error) {
	under, now, settled := "", time.Now(), true
	for _, st := range stamps {
		if st.value == "" {
			return read()
		}
		under += st.value + " "
		settled = settled && now.Sub(st.since) >= settle
	}
	s.mu.Lock()
	k, ok := s.kept[path]
	s.mu.Unlock()
	if ok && k.under == under && now.Before(k.expires) {
		return k.body, nil
	}
	body, err := read()
	if err == nil && settled {
		// Expiry is spread, so that the full read is a trickle and not a wave.
		life := s.of.FullRead - rand.N(s.of.FullRead/2+1)
		s.mu.Lock()
		s.kept[path] = keptRead{append([]byte(nil), body...), under, now.Add(life)}
		s.mu.Unlock()
	}
	return body, err
}

func (s *Snapshot) forget(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.kept, path)
}
