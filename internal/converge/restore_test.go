package converge

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

func TestARecordIsStoredOnceAndWithinItsBound(t *testing.T) {
	t.Parallel()
	var record *v1alpha1.Restore
	var writes int
	r := (&Subject{Checkpoint: func(context.Context) error { writes++; return nil }}).Restorer(pulsar.Name{}, 3, &record)
	save := func(subscriptions, propertyBytes int) error {
		var saved v1alpha1.Restore
		for i := range subscriptions {
			saved.Subscriptions = append(saved.Subscriptions, v1alpha1.SavedSubscription{
				Name: fmt.Sprint("s", i), Properties: map[string]string{"k": strings.Repeat("v", propertyBytes)},
			})
		}
		return r.Save(t.Context(), saved)
	}

	if err := save(0, 0); err != nil || writes != 0 {
		t.Errorf("nothing to save took %d writes: %v", writes, err)
	}
	for range 2 {
		if err := save(2, 1); err != nil || writes != 1 || record.Subscriptions[1].Properties["k"] != "v" {
			t.Errorf("%d writes stored %v: %v", writes, record, err)
		}
	}
	if err := save(2, maxRecord); err != nil || len(record.Subscriptions) != 2 || record.Subscriptions[0].Properties != nil {
		t.Errorf("a record with large properties is not cut down to the names: %v", err)
	}
	if err := save(maxRecord/8, 1); reason.Of(err) != v1alpha1.ReasonDeletionBlocked || writes != 2 {
		t.Errorf("a record that cannot fit took %d writes in all: %v", writes, err)
	}
}
