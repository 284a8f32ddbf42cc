package ownership

import (
	"testing"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
)

func TestStandingComesBeforePinsBetweenKubernetesNamespaces(t *testing.T) {
	for _, c := range []struct {
		// The owner was there first. The newcomer has no pin.
		owner, newcomer Standing
		beside          bool
		newcomerWins    bool
	}{
		{Admitted, Admitted, false, false},
		{Admitted, Guest, false, false},
		{Admitted, Unvouched, false, false},
		{Unvouched, Unvouched, false, false},
		{Unvouched, Admitted, false, true},
		{Unvouched, Admitted, true, false},
		{Unvouched, Guest, false, true},
		{SameServer, Admitted, false, false},
		{SameServer, Unvouched, false, false},
		{Admitted, SameServer, false, false},
		{Guest, Admitted, false, true},
		{Guest, Unvouched, false, true},
		{Guest, Guest, true, false},
	} {
		owner, newcomer, claim := topic("owner", 1, "owner"), topic("newcomer", 2, ""), claim()
		if !c.beside {
			newcomer.SetNamespace("other")
		}
		claim.Standing = func(mg, _ v1alpha1.Resource) Standing {
			return map[v1alpha1.Resource]Standing{owner: c.owner, newcomer: c.newcomer}[mg]
		}
		both := []v1alpha1.Resource{owner, newcomer}
		if got := claim.Owner(newcomer, both) == newcomer; got != c.newcomerWins {
			t.Errorf("%+v: the newcomer wins: %t", c, got)
		}
		newcomer.SetPin(owner.GetPin())
		if lost := claim.Owner(owner, both) != owner; lost != (c.newcomerWins && c.newcomer == Admitted) {
			t.Errorf("%+v: once both are pinned, the first has lost: %t", c, lost)
		}
	}
}

func TestOnlyAnOwnerOfAnEarlierReleaseHasNoRecordOfItsRead(t *testing.T) {
	for pin, want := range map[*v1alpha1.Pin]string{nil: "None", {}: "None", {Owner: true}: "", {ReadThrough: "http://a"}: "http://a"} {
		mg := &v1alpha1.Topic{}
		if mg.SetPin(pin); ReadThrough(mg) != want {
			t.Errorf("%+v: got %q, want %q", pin, ReadThrough(mg), want)
		}
	}
}
