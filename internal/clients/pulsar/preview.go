package pulsar

import (
	"context"
	"net/http"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// ErrReadOnly is the error of each write of a ReadOnly client.
var ErrReadOnly = reason.New(v1alpha1.ReasonProviderError, "this client only reads")

// ReadOnly returns a Client that sends nothing but reads, so that code which checks and then writes can be run for its checks.
func (c Direct) ReadOnly() *Client {
	return &Client{Direct{base: c.base, transport: strict{readOnly{c.transport.next}}}}
}

type readOnly struct{ next http.RoundTripper }

func (r readOnly) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Method != http.MethodGet {
		return nil, ErrReadOnly
	}
	return r.next.RoundTrip(req)
}

// SchemaPath leaves out the topic's scheme, as the broker does. It decodes the topic's name twice here.
func (n Name) SchemaPath(last string) string {
	return Path("schemas", n.Tenant, n.Namespace, Escape(n.Topic), last)
}

// TestSchema fails if the broker would not take the upload of a schema. The call is a POST, but stores nothing.
func (c Direct) TestSchema(ctx context.Context, topic Name, upload []byte) error {
	_, err := c.do(WithWitness(ctx, nil), Call{Method: http.MethodPost, Path: topic.SchemaPath("compatibility"), Body: upload})
	return err
}
