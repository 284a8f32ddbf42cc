package cache

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"sync/atomic"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

// A Reader serves one reconcile of one resource, and is not for concurrent use. It reads each path once
// and remembers what a write read back, so comparing again after the changes costs no call.
// While it is polling, it also answers from the namespace's snapshot, which may be one poll old.
type Reader struct {
	broker             pulsar.Reader
	namespace, cluster *snapshot
	polling            bool
	seen               map[string][]byte
	// decoded has what Decoded has worked out from seen, since that last lost an entry.
	decoded map[string]any
}

// Reader returns a Reader for a name. credential is the cache key: it identifies the cluster and the role that broker uses.
func (c *Cache) Reader(credential string, broker pulsar.Reader, name pulsar.Name) *Reader {
	r := &Reader{broker: broker, cluster: c.snapshot(snapshotKey{credential: credential}), seen: map[string][]byte{}, decoded: map[string]any{}}
	if name.Namespace != "" {
		r.namespace = c.snapshot(snapshotKey{credential, name.InNamespace()})
	}
	return r
}

// StartPolling lets the Reader answer from the snapshot, if its name is in a namespace.
func (r *Reader) StartPolling() { r.polling = r.namespace != nil }

// Polling reports whether the Reader answers from the snapshot.
func (r *Reader) Polling() bool { return r.polling }

// Reset makes the Reader forget what it has read, and stop polling.
func (r *Reader) Reset() { r.polling, r.seen, r.decoded = false, map[string][]byte{}, map[string]any{} }

// Read implements pulsar.Reader.
func (r *Reader) Read(ctx context.Context, path string) ([]byte, error) {
	if body, ok := r.seen[path]; ok {
		return body, nil
	}
	if r.polling && path == r.namespace.namespace.Path() {
		return r.Shared(ctx, path)
	}
	if !r.polling {
		r.Forget(path)
	}
	body, err := r.broker.Read(ctx, path)
	if err == nil {
		r.seen[path] = body
	}
	return body, err
}

// Seen returns what this Reader has read at a path, if it has.
func (r *Reader) Seen(path string) (body []byte, ok bool) {
	body, ok = r.seen[path]
	return body, ok
}

// Remember notes what is known to be at a path now.
func (r *Reader) Remember(path string, body []byte) {
	r.Forget(path)
	r.seen[path] = body
}

// Forget makes the next read of a path go to the broker.
func (r *Reader) Forget(path string) {
	delete(r.seen, path)
	clear(r.decoded)
	if r.namespace != nil {
		r.namespace.forget(path)
	}
}

// Shared reads a path once in a poll for the whole namespace, even if this Reader is not polling.
func (r *Reader) Shared(ctx context.Context, path string) ([]byte, error) {
	body, err := once(ctx, r.namespace, path, func(ctx context.Context) ([]byte, error) {
		body, err := r.broker.Read(ctx, path)
		if !r.hasRoom(ctx, len(body)) {
			return nil, errNoRoom
		}
		return body, err
	})
	if errors.Is(err, errNoRoom) {
		return r.broker.Read(ctx, path)
	}
	return body, err
}

// maxShared bounds the large values that the snapshots of one credential take in during a poll. It holds the
// lists of half a million topics. Beyond it, each resource reads for itself.
const maxShared = 64 << 20

var errNoRoom = errors.New("the value is too large to keep")

func (r *Reader) hasRoom(ctx context.Context, bytes int) bool {
	used, _ := once(ctx, r.cluster, "bytes shared", func(context.Context) (*atomic.Int64, error) { return new(atomic.Int64), nil })
	return bytes <= pulsar.SmallReply || used.Add(int64(bytes)) <= maxShared
}

// PerPoll returns what get returns. While r is polling, get runs once in a poll for the whole namespace.
func PerPoll[T any](ctx context.Context, r *Reader, key string, get func(context.Context) (T, error)) (T, error) {
	if !r.polling {
		return get(ctx)
	}
	return once(ctx, r.namespace, key, get)
}

// Decoded is PerPoll for a get that reads only through r. Outside a poll, it runs again only once r has read or forgotten something.
func Decoded[T any](ctx context.Context, r *Reader, key string, get func(context.Context) (T, error)) (T, error) {
	if value, ok := r.decoded[key].(T); ok {
		return value, nil
	}
	value, err := PerPoll(ctx, r, key, get)
	if err == nil && !r.polling {
		r.decoded[key] = value
	}
	return value, err
}

// ReadDocumentValue reads a path that changes only together with the namespace's document.
func (r *Reader) ReadDocumentValue(ctx context.Context, path string) ([]byte, error) {
	return r.readUnder(ctx, path, r.documentStamp)
}

// ReadTopicPolicy reads a path that changes only together with the namespace's change log.
func (r *Reader) ReadTopicPolicy(ctx context.Context, path string) ([]byte, error) {
	return r.readUnder(ctx, path, r.logStamp)
}

// ReadAppliedPolicy reads a path that changes together with either.
func (r *Reader) ReadAppliedPolicy(ctx context.Context, path string) ([]byte, error) {
	return r.readUnder(ctx, path, r.logStamp, r.documentStamp)
}

func (r *Reader) readUnder(ctx context.Context, path string, covers ...func(context.Context) (stamp, error)) ([]byte, error) {
	// A value that this Reader read earlier may be older than the current stamps, so it must not be cached under them.
	if _, again := r.seen[path]; again || !r.polling {
		return r.Read(ctx, path)
	}
	stamps := make([]stamp, len(covers))
	for i, cover := range covers {
		var err error
		if stamps[i], err = cover(ctx); err != nil {
			return nil, err
		}
	}
	return r.namespace.keep(path, func() ([]byte, error) { return r.Read(ctx, path) }, stamps...)
}

func (r *Reader) documentStamp(ctx context.Context) (stamp, error) {
	return r.stamp(ctx, "document stamp", &r.namespace.document, func(ctx context.Context) (string, error) {
		body, err := r.Shared(ctx, r.namespace.namespace.Path())
		return Digest(body), err
	})
}

func (r *Reader) logStamp(ctx context.Context) (stamp, error) {
	return r.stamp(ctx, "log stamp", &r.namespace.token, func(ctx context.Context) (string, error) {
		topics, err := r.readListing(ctx)
		if err != nil {
			return "", err
		}
		return readToken(ctx, r.broker, r.namespace.namespace, topics)
	})
}

// stamp reads a stamp once in a poll. If that fails, each value that it covers is read by itself. The exception
// is a broker that gets too many calls already: then the poll fails, and what is kept stays for the next one.
func (r *Reader) stamp(ctx context.Context, key string, last *stamp, read func(context.Context) (string, error)) (stamp, error) {
	return once(ctx, r.namespace, key, func(ctx context.Context) (stamp, error) {
		value, err := read(ctx)
		if pulsar.IsThrottled(err) {
			return stamp{}, err
		}
		return r.namespace.restamp(last, value), nil
	})
}

func (r *Reader) readListing(ctx context.Context) (listing, error) {
	return once(ctx, r.namespace, "listing", func(ctx context.Context) (listing, error) {
		topics, err := list(ctx, r.broker, r.namespace.namespace)
		if !r.hasRoom(ctx, topics.size()) {
			return nil, errNoRoom
		}
		return topics, err
	})
}

// listing returns nothing if the lists cannot be read, and each topic is then read by itself.
func (r *Reader) listing(ctx context.Context) listing {
	topics, _ := r.readListing(ctx)
	return topics
}

// Partitions returns a topic's number of partitions, 0 if it is not partitioned, or the broker's 404.
func (r *Reader) Partitions(ctx context.Context, topic pulsar.Name) (int32, error) {
	path := topic.Path("partitions")
	if r.polling && topic.Domain == pulsar.Persistent {
		topics, err := r.readListing(ctx)
		if pulsar.IsThrottled(err) {
			return 0, err
		}
		if entry, ok := topics[topic.Topic]; ok {
			if !entry.partitioned {
				return 0, nil
			}
			// Growing a topic creates its new partitions, so the count holds while the same ones are listed.
			body, err := r.namespace.keep(path, func() ([]byte, error) { return r.Read(ctx, path) }, stamp{value: strconv.Itoa(int(entry.seen))})
			if pulsar.IsThrottled(err) {
				return 0, err
			}
			var kept struct{ Partitions int32 }
			if json.Unmarshal(body, &kept) == nil && kept.Partitions >= max(entry.seen, 1) && kept.Partitions <= pulsar.MaxPartitions {
				return kept.Partitions, nil
			}
			r.namespace.forget(path)
		}
	}
	count, err := pulsar.ReadPartitions(ctx, r, topic)
	return int32(count), err
}
