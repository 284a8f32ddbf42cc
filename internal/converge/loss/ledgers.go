package loss

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

// metadata is what the metadata store has of a partition. Reading it loads nothing, but it lacks the
// open ledger's entries, so that a partition with messages can look empty.
type metadata struct {
	Created string `json:"creationDate"`
	Ledgers []struct {
		ID      int64 `json:"ledgerId"`
		Entries int64 `json:"entries"`
		// Closed is in Unix milliseconds. It means nothing on a ledger without entries.
		Closed int64 `json:"timestamp"`
	} `json:"ledgers"`
	// Cursors has the durable ones.
	Cursors    map[string]struct{} `json:"cursors"`
	Properties map[string]string   `json:"properties"`
}

// closedBefore returns the end of the last ledger that was closed before a time.
func (m metadata) closedBefore(t time.Time) (end position) {
	for _, l := range m.Ledgers {
		if l.Entries > 0 && l.Closed < t.UnixMilli() {
			end = position{l.ID, l.Entries}
		}
	}
	return end
}

// createdAfter reports whether all that the partition holds was stored after a time.
func (m metadata) createdAfter(t time.Time) bool {
	created, err := time.Parse(time.RFC3339, m.Created)
	return err == nil && created.After(t) && m.closedBefore(t) == position{}
}

// A position is that of an entry, which is one message or one batch.
type position struct {
	Ledger int64 `json:"ledgerId"`
	Entry  int64 `json:"entryId"`
}

// A textPosition is written as 12:34.
type textPosition position

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *textPosition) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), "%d:%d", &p.Ledger, &p.Entry)
	return err
}

// next returns the position after p.
func (p textPosition) next() position { return position{p.Ledger, p.Entry + 1} }

// ledgers is what a loaded partition stores. Its methods count entries from the oldest that is stored.
type ledgers struct {
	Entries int64 `json:"numberOfEntries"`
	Bytes   int64 `json:"totalSize"`
	// Added counts the entries since the partition was loaded.
	Added int64    `json:"entriesAddedCounter"`
	List  []ledger `json:"ledgers"`
	// Cursors has form-encoded names.
	Cursors map[string]struct {
		Acknowledged textPosition `json:"markDeletePosition"`
	} `json:"cursors"`
	Compacted ledger       `json:"compactedLedger"`
	Last      textPosition `json:"lastConfirmedEntry"`
}

type ledger struct {
	ID      int64 `json:"ledgerId"`
	Entries int64 `json:"entries"`
	Bytes   int64 `json:"size"`
	// earlier counts the entries in the ledgers before it.
	earlier int64
}

// readLedgers loads a partition.
func readLedgers(ctx context.Context, r pulsar.Reader, partition pulsar.Name) (ledgers, error) {
	l, err := pulsar.Require[ledgers](ctx, r, partition.Path("internalStats"))
	if last := len(l.List) - 1; last >= 0 {
		// The open ledger is listed as empty, and holds what the others do not.
		l.List[last].Entries, l.List[last].Bytes = l.Entries, l.Bytes
		for i, closed := range l.List[:last] {
			l.List[i+1].earlier = l.List[i].earlier + closed.Entries
			l.List[last].Entries -= closed.Entries
			l.List[last].Bytes -= closed.Bytes
		}
	}
	return l, err
}

// everHeld returns how many entries the partition is known to have had, trimmed or not.
func (l ledgers) everHeld() int64 {
	entries := max(l.Added, l.Last.Entry+1)
	for _, c := range l.Cursors {
		entries = max(entries, c.Acknowledged.Entry+1)
	}
	return entries
}

// before counts the entries before a position.
func (l ledgers) before(p position) int64 {
	switch i, found := slices.BinarySearchFunc(l.List, p.Ledger, func(one ledger, id int64) int { return cmp.Compare(one.ID, id) }); {
	case found:
		return l.List[i].earlier + max(0, min(p.Entry, l.List[i].Entries))
	case i > 0:
		return l.List[i-1].earlier + l.List[i-1].Entries
	}
	return 0
}

// beyond counts the entries that do not fit if the newest fill a size. Like the broker, it takes those of one ledger to be of equal size.
func (l ledgers) beyond(bytes int64) (entries int64) {
	excess := l.Bytes - bytes
	for _, one := range l.List {
		if excess <= 0 {
			break
		}
		if excess < one.Bytes {
			return entries + min(one.Entries, 1+int64(float64(excess)/float64(one.Bytes)*float64(one.Entries)))
		}
		entries, excess = entries+one.Entries, excess-one.Bytes
	}
	return entries
}

// olderThan counts the entries that are older than a time. The broker goes by the producer's clock and by
// the closing of ledgers, whichever says more.
func (p *partition) olderThan(ctx context.Context, t time.Time) (int64, error) {
	if t.UnixMilli() <= 0 {
		return 0, nil
	}
	first, err := pulsar.Require[position](ctx, p.reader, p.name.Path("messageid", strconv.FormatInt(t.UnixMilli(), 10)))
	return max(p.ledgers.before(first), p.ledgers.before(p.metadata.closedBefore(t))), err
}
