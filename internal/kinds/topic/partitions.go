package topic

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/utils/ptr"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/limits"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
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
		Field: "partitions", Found: fmt.Sprint(found), Wanted: fmt.Sprint(wanted), Asks: limits.ForPartitions(wanted),
		Warning: "keys move to other partitions, so a key's messages can be read out of order for a while, and it cannot be undone",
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

// planMissingPartitions creates a partition again that was deleted by hand. Without its subscriptions,
// what is published there next would be kept for nobody.
func (t *topic) planMissingPartitions(ctx context.Context, plan *converge.Plan, count int32) error {
	if !plan.Exists {
		t.mg.Status.Restore = nil
	}
	if count == 0 || t.Created || !t.Protect || t.Name.Domain != pulsar.Persistent {
		return nil
	}
	if t.mg.Status.Restore == nil {
		lacks, err := t.Cache.LacksPartition(ctx, t.Name, count)
		if !lacks || err != nil {
			return err
		}
		if collected, err := t.mayBeCollected(ctx); collected || err != nil {
			return err
		}
	} else if meta.WasDeleted(t.mg) {
		return nil // The deletion restores.
	}
	r := t.Restorer(t.Name, int(count), &t.mg.Status.Restore)
	restore := func(ctx context.Context, w *converge.Writer) error {
		if *r.Record == nil {
			partitions, err := w.Stats(ctx, t.Name, r.Partitions)
			if err != nil {
				return err
			}
			// A subscription that only some partitions have was made for those alone.
			onAll := slices.DeleteFunc(converge.SavedSubscriptions(partitions), func(s v1alpha1.SavedSubscription) bool { return s.Partitions != nil })
			if err := r.Save(ctx, v1alpha1.Restore{Subscriptions: onAll}); err != nil {
				return err
			}
		}
		record := cmp.Or(*r.Record, &v1alpha1.Restore{})
		*r.Record, record.Until = record, nil // No delete is under way.
		return w.Locked(ctx, t.Name, func() error { return r.Restore(ctx, w) })
	}
	plan.Changes = slices.Insert(plan.Changes, 0, converge.Change{Field: "partitions", Found: "some missing", Wanted: fmt.Sprintf("all %d", count), Apply: restore})
	return nil
}

// mayBeCollected reports whether the broker may delete the topic's idle partitions. A repair would then never end.
func (t *topic) mayBeCollected(ctx context.Context) (bool, error) {
	row := policy.Topic.Row(policy.InactiveRow)
	if declared := t.spec.InactiveTopicPolicies; declared != nil {
		return ptr.Deref(declared.DeleteWhileInactive, false), nil
	}
	v, err := t.Policy(ctx, row, t.Name, "")
	switch {
	case errors.Is(err, converge.ErrDormant):
		return false, nil // Its policies can be read, and idle protection set, only once it has a partition again.
	case v == "" && (err == nil || t.Unavailable(row, err)):
		v, _, err = t.Inherited(ctx, row, false)
	}
	// A default that cannot be read may be the stock one, which deletes.
	return v == "" || policy.DeletesIdle(v), err
}
