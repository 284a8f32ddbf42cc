package converge

import (
	"errors"
	"fmt"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// A Stage is a change's place among the changes to a namespace and to what is in it. Made in this order,
// they never pass through a state that drops a message which both the first and the last state keep.
type Stage int

// The stages, in order.
const (
	// StageLoosen has every change that cannot lose a message.
	StageLoosen Stage = iota
	// StageOverride has a topic's risky values of its own, which must be there before its namespace's value changes.
	StageOverride
	// StageNamespace has a namespace's risky changes.
	StageNamespace
	// StageInherit has a topic's risky un-sets, which must inherit the namespace's new value and not its old one.
	StageInherit

	stages
)

// Remaining has the stage of each change that is still to be made, by the name of its policy.
type Remaining map[string]Stage

// AllRemaining stands for a resource whose changes are not known.
var AllRemaining = Remaining{"": StageLoosen}

// partlyLoosens is in Remaining for a risky change of retention that also keeps more, such as longer but smaller.
const partlyLoosens = "retention that also loosens"

// loosensRetention reports whether a risky change of retention would be risky in reverse too.
func loosensRetention(c Change) bool {
	return c.Effect.Risk != "" && c.Policy.Row.IsRetention() && c.Policy.Row.Risk(c.Effect.After, c.Effect.Before) != ""
}

// Precedes reports whether a risky change must wait for what remains. Any loosening counts, since one policy
// can keep what another lets go, as retention does after a TTL. Risky changes are ordered only within a policy.
func (r Remaining) Precedes(stage Stage, c Change) bool {
	own := &policy.Row{} // That of a delete.
	if c.Policy != nil {
		own = c.Policy.Row
	}
	for row, its := range r {
		if its == StageLoosen || row == own.Name && its < stage || row == partlyLoosens && !own.IsRetention() {
			return true
		}
	}
	return false
}

// StageOf returns the stage of a change that has been weighed.
func StageOf(target pulsar.Name, c Change) Stage {
	switch {
	case c.Effect.Risk == "":
		return StageLoosen
	case target.Topic == "":
		return StageNamespace
	case c.Policy.Wanted == "":
		return StageInherit
	}
	return StageOverride
}

// errPending has no reason of its own, so that Reason reports any failure beside it instead.
var errPending = errors.New("could lose messages, so it waits")

// Pending is the error of a risky change that waits for its turn.
func Pending(c Change, waitsFor string) error {
	if c.Policy == nil {
		return fmt.Errorf("deleting %w for %s", errPending, waitsFor)
	}
	return fmt.Errorf("%s: going from %s to %s %w for %s", c.Field, c.Found, c.Wanted, errPending, waitsFor)
}

// MayPass reports whether what failed with this error may yet succeed with no edit. Later stages wait for
// such a change. They do not wait for one that is wrong in itself, which could stop them for ever.
func MayPass(err error) bool { return passing[Reason(err)] }

var passing = map[xpv2.ConditionReason]bool{
	v1alpha1.ReasonBrokerError: true, v1alpha1.ReasonBrokerUnreachable: true, v1alpha1.ReasonProviderError: true,
	v1alpha1.ReasonUnauthenticated: true, v1alpha1.ReasonConfigUnusable: true, v1alpha1.ReasonSecretMissing: true,
	v1alpha1.ReasonReferenceNotReady: true, v1alpha1.ReasonNotStored: true, v1alpha1.ReasonDrifted: true,
	v1alpha1.ReasonChangePending: true, v1alpha1.ReasonChangeHeld: true,
}
