// Package converge compares a spec with a broker, and makes the changes between them.
// The provider and the command line share it, and it knows nothing of the API server.
package converge

import (
	"context"
	"errors"
	"fmt"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// A Plan says how the broker differs from a spec.
type Plan struct {
	Exists bool
	// Changes are in the order in which to make them.
	Changes []Change
	// Problems are what no change can mend. They do not hold back the changes.
	Problems []error
	// Hidden says why an observer was not shown the policies, if it was not.
	Hidden error
	// Owned is what the ownership record must hold now: all that is declared, and all that is
	// still to be un-set. It is stored before anything is created or changed.
	Owned policy.Owned
}

// Settled reports whether the broker agrees with the spec.
func (p Plan) Settled() bool { return p.Exists && len(p.Changes) == 0 && len(p.Problems) == 0 }

// A Change is one difference, and the way to mend it.
type Change struct {
	// Field names the field in the spec. It labels a metric, so it holds no text of the user's.
	Field string
	// Found and Wanted are for people, and hold no credential.
	Found, Wanted string
	// Apply makes the change and reads it back. Its error need not name the field.
	Apply func(ctx context.Context) error
	// Policy is set if the change is that of a policy row.
	Policy *policy.Change
}

func (c Change) String() string {
	return fmt.Sprintf("%s: found %s, wanted %s", c.Field, c.Found, c.Wanted)
}

// Options are what a comparison needs beside the spec.
type Options struct {
	// Owned is the ownership record as it is stored.
	Owned policy.Owned
	// Observer shows every policy that is set, not only the declared ones.
	Observer bool
	// Protect plans to keep the broker from deleting an idle topic.
	Protect bool
	// Secrets holds the values of the spec's Secret references. One that is missing is not compared.
	Secrets map[xpv2.LocalSecretKeySelector]string
	// Held has the policies whose wanted value cannot be known now, and why. They are left as they are.
	Held map[string]error
}

// Reason returns the condition reason that reports an error.
func Reason(err error) xpv2.ConditionReason {
	if reason := reason.Of(err); reason != "" {
		return reason
	}
	if _, ok := errors.AsType[*pulsar.Unreachable](err); ok {
		return v1alpha1.ReasonBrokerUnreachable
	}
	answer, ok := errors.AsType[*pulsar.Error](err)
	switch {
	case !ok:
		return v1alpha1.ReasonProviderError
	case pulsar.IsUnauthenticated(err):
		return v1alpha1.ReasonUnauthenticated
	case pulsar.IsForbidden(err):
		return v1alpha1.ReasonForbidden
	case pulsar.IsRefusal(err) && (answer.FromBroker || answer.Status != 404):
		return v1alpha1.ReasonRefused
	}
	return v1alpha1.ReasonBrokerError
}

// Hopeless reports whether an error would befall any other call too.
func Hopeless(err error) bool {
	reason := Reason(err)
	return reason == v1alpha1.ReasonBrokerUnreachable || reason == v1alpha1.ReasonUnauthenticated
}

// ParentMissing reports that what should hold a name does not exist.
func ParentMissing(parent pulsar.Name) error {
	kind := "tenant"
	switch {
	case parent.Topic != "":
		kind = "topic"
	case parent.Namespace != "":
		kind = "namespace"
	}
	return reason.New(v1alpha1.ReasonParentMissing, "the %s %s does not exist in Pulsar", kind, parent)
}

// NotStored reports that the broker accepts a change and does not hold it.
func NotStored(c Change) error {
	return reason.New(v1alpha1.ReasonNotStored, "%s: the broker accepts %s but holds %s; this version of Pulsar may not support the value", c.Field, c.Wanted, c.Found)
}
