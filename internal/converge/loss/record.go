package loss

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// A Record is what can be known of a partition, or of a topic that has none, without loading it.
type Record struct {
	Name pulsar.Name `json:"-"`
	// Terminated is set if the partition takes no more messages.
	Terminated *position `json:"terminatedPosition"`
	// NoOffloader is true if the broker lacks the partition's offloader. It then neither loads it nor shows anything of it.
	NoOffloader bool `json:"-"`
	metadata
}

// ReadRecord reads a partition's Record from the metadata store.
func ReadRecord(ctx context.Context, r pulsar.Reader, partition pulsar.Name) (Record, error) {
	record, err := pulsar.Require[Record](ctx, r, partition.Path("internal-info"))
	if lacksOffloader(err) {
		// Loading fails in the same way, so this answers only for a partition that is loaded already.
		if record, err = pulsar.Require[Record](ctx, r, partition.Path("internalStats")); lacksOffloader(err) {
			record.NoOffloader, err = true, nil
		}
	}
	record.Name = partition
	return record, err
}

func lacksOffloader(err error) bool {
	return pulsar.Status(err) == http.StatusInternalServerError && strings.Contains(err.Error(), "No offloader found")
}

// Subscriptions returns the names of the durable subscriptions, without the broker's own cursors.
func (r Record) Subscriptions() (names []string) {
	for encoded := range r.Cursors {
		name, err := url.QueryUnescape(encoded)
		if err != nil {
			name = encoded
		}
		if !pulsar.IsBrokersCursor(name) {
			names = append(names, name)
		}
	}
	return names
}

// NeverLoaded reports whether the partition has yet to get a ledger, and so has neither a client nor a message.
func (r Record) NeverLoaded() bool { return len(r.Ledgers) == 0 && len(r.Cursors) == 0 }

// ShowsMessages reports whether a closed or a compacted ledger holds some. The open one may too, unseen.
func (r Record) ShowsMessages() bool {
	_, shows := r.Cursors[pulsar.Compactor]
	for _, l := range r.Ledgers {
		shows = shows || l.Entries > 0
	}
	return shows
}

// Exposed reports whether a policy in force could take something from the partition. A broker enforces
// policies only on loaded topics, so loading it may be what sets that off.
func (r Record) Exposed(cut policy.Cut) bool {
	p := partition{cut: cut, oldest: time.Now().Add(-cut.Age), metadata: r.metadata}
	return cut.Of != 0 && !p.spared() && (cut.Age == 0 || !r.createdAfter(p.oldest))
}
