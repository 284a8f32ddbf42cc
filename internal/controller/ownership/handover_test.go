package ownership

import (
	"slices"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

func TestAStuckSuccessorIsAwaitedOnlyForAWhile(t *testing.T) {
	mg := topic("old", 1, "owner deleted")
	for since, want := range map[time.Duration]bool{0: true, 29 * time.Second: true, 30 * time.Second: false} {
		if got := AwaitsSuccessor(mg, mg.GetDeletionTimestamp().Add(since)); got != want {
			t.Errorf("%s after the deletion: %t", since, got)
		}
	}
}

func TestOnlyANewResourceBesideTheOwnerMayBeARename(t *testing.T) {
	owner, mg := topic("old", 1, "owner"), topic("new", 1000, "")
	if !MaySucceed(mg, owner, time.Unix(1059, 0), time.Minute) {
		t.Error("a new resource is not taken for a rename")
	}
	if MaySucceed(mg, owner, time.Unix(1060, 0), time.Minute) {
		t.Error("a lasting conflict is taken for a rename")
	}
	if mg.SetNamespace("bank"); MaySucceed(mg, owner, time.Unix(1000, 0), time.Minute) {
		t.Error("another team's resource is taken for a rename")
	}
}

func TestRiskyFieldsAreMarkedOnlyIfTheDeletionHasWaited(t *testing.T) {
	plain := policy.Owned{"maxProducers", "retention"}
	for name, c := range map[string]struct {
		ready xpv2.Condition
		want  policy.Owned
	}{
		"a rename":                    {xpv2.Condition{Status: corev1.ConditionTrue}, plain},
		"a failure before the delete": {xpv2.Condition{Status: corev1.ConditionFalse, ObservedGeneration: 1}, plain},
		"a failed delete":             {xpv2.Condition{Status: corev1.ConditionFalse, ObservedGeneration: 2}, append(plain, "retention/handed-over")},
		"a blocked delete":            {xpv2.Condition{Reason: v1alpha1.ReasonDeletionBlocked}, append(plain, "retention/handed-over")},
	} {
		mg := topic("old", 1, "owner deleted")
		mg.SetGeneration(2)
		mg.GetPin().OwnedFields = `["maxProducers","retention"]`
		c.ready.Type = xpv2.TypeReady
		mg.SetConditions(c.ready)
		if got, marked := PassedOn(mg); !slices.Equal(got, c.want) || marked != (len(c.want) > len(plain)) {
			t.Errorf("after %s: %q, marked %t", name, got, marked)
		}
	}
}
