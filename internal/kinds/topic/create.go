package topic

import (
	"context"
	"fmt"
	"net/http"

	"k8s.io/utils/ptr"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// Create creates the topic with no policy.
func (t *topic) Create(ctx context.Context, w *converge.Writer) (err error) {
	partitions := ptr.Deref(t.spec.Partitions, 0)
	if partitions > 0 {
		err = pulsar.Send(ctx, w.Client, http.MethodPut, t.Name.Path("partitions"), partitions)
	} else {
		err = pulsar.Send(ctx, w.Client, http.MethodPut, t.Name.Path(), struct{}{})
	}
	switch {
	case pulsar.IsNotFound(err):
		return converge.ParentMissing(t.Name.Parent())
	case err != nil:
		return err
	case t.Name.Domain == pulsar.NonPersistent:
		// One that was lost with its broker's memory comes back with its old policies.
		return w.Confirm(ctx, t.Name.Path("partitions"), converge.Exists)
	}
	// A new topic has no policy, so only the writes need reading back.
	t.Cache.Remember(t.Name.Path("partitions"), fmt.Appendf(nil, `{"partitions":%d}`, partitions))
	for _, row := range policy.Topic {
		t.Cache.Remember(row.ReadPath(t.Name), nil)
		t.Cache.Remember(row.ReadPath(t.Name)+converge.Global, nil)
	}
	return nil
}
