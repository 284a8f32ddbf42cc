package topic

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// planPartitions grows the topic, or says why it cannot get the declared partitions.
func (t *topic) planPartitions(plan *converge.Plan, found int32) error {
	wanted := ptr.Deref(t.spec.Partitions, found)
	switch {
	case wanted == found:
		return nil
	case !plan.Exists:
		plan.Changes = slices.Insert(plan.Changes, 0, converge.Change{Field: "partitions", Wanted: fmt.Sprint(wanted)})
		return nil
	case found == 0:
		return reason.New(v1alpha1.ReasonPartitionMismatch, "partitions: the topic is not partitioned, and Pulsar cannot make it so; remove the field or set it to 0")
	case wanted < found:
		return reason.New(v1alpha1.ReasonPartitionMismatch, "partitions: the topic has %d, and Pulsar cannot make them %d; remove the field or set it to %[1]d", found, wanted)
	}
	path := t.Name.Path("partitions")
	plan.Changes = append(plan.Changes, converge.Change{
		Field: "partitions", Found: fmt.Sprint(found), Wanted: fmt.Sprint(wanted),
		Apply: func(ctx context.Context, w *converge.Writer) error {
			if err := pulsar.Send(ctx, w.Client, http.MethodPost, path, wanted); err != nil {
				return err
			}
			return w.Confirm(ctx, path, func(body []byte) bool {
				var now struct{ Partitions int32 }
				return json.Unmarshal(body, &now) == nil && now.Partitions >= wanted
			})
		},
	})
	return nil
}
