package pulsar

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"sync"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// Anyone who can write a config chooses the server that answers, so every reply is bounded.
const (
	// SmallReply is the size up to which a reply needs no precaution.
	SmallReply = 256 << 10
	// MaxDocument is the most that Pulsar stores in one ZooKeeper node, and twice its largest message.
	MaxDocument = 10 << 20
	// MaxList holds the list of a namespace of 100,000 topics with the longest names.
	MaxList = 128 << 20
	// maxValues bounds the decoded size, since the three bytes of "{}," can become a struct of a hundred.
	maxValues = 1 << 20
)

// ErrTooLarge is in the error for a reply that is over one of these limits.
var ErrTooLarge = errors.New("the reply is too large")

// listPath matches the paths of what grows with use: lists of names, stats, and a schema's versions.
var listPath = regexp.MustCompile(`/admin/v2/(tenants|namespaces/[^/]+|namespaces/[^/]+/[^/]+/topics|schemas/.+/schemas|` +
	`(persistent|non-persistent|scalable)/[^/]+/[^/]+(/partitioned|/[^/]+/((partitioned-)?(stats|internalStats)|internal-info|subscriptions))?)$`)

// MaxReply returns the size of the largest reply that a request may get.
func MaxReply(req *http.Request) int {
	if req.Method == http.MethodGet && listPath.MatchString(req.URL.EscapedPath()) {
		return MaxList
	}
	return MaxDocument
}

// decoding lets one large reply be decoded at a time. Nothing waits for a server while it is held.
var decoding sync.Mutex

// CheckReply refuses JSON with too many values. It waits for the decoder, so that a transport that calls it
// receives large replies no faster than they are decoded.
func CheckReply(body []byte) error {
	decoding.Lock()
	defer decoding.Unlock()
	values, inString := 0, false
	for i := 0; i < len(body); i++ {
		switch c := body[i]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			i++
		case !inString && (c == ',' || c == '[' || c == '{'):
			values++
		}
	}
	if values > maxValues {
		return reason.New(v1alpha1.ReasonBrokerError, "%w: the limit is %d JSON values", ErrTooLarge, maxValues)
	}
	return nil
}

func decode[T any](body []byte, into *T) error {
	if len(body) > SmallReply {
		decoding.Lock()
		defer decoding.Unlock()
	}
	return json.Unmarshal(body, into)
}

// A Body is a reply that a transport has read already. The Client takes its bytes without a copy.
type Body struct{ *bytes.Buffer }

// Close implements io.Closer.
func (Body) Close() error { return nil }
