// Package reason makes errors that carry the reason of the condition that reports them.
package reason

import (
	"errors"
	"fmt"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
)

type withReason struct {
	error
	reason xpv2.ConditionReason
}

func (w *withReason) Unwrap() error { return w.error }

// New formats an error, as fmt.Errorf does, and gives it a reason.
func New(reason xpv2.ConditionReason, format string, args ...any) error {
	return &withReason{fmt.Errorf(format, args...), reason}
}

// Of returns the first reason in an error's tree, or "".
func Of(err error) xpv2.ConditionReason {
	if w, ok := errors.AsType[*withReason](err); ok {
		return w.reason
	}
	return ""
}
