// Package problem ties an error to the condition reason that reports it.
package problem

import (
	"errors"
	"fmt"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
)

type problem struct {
	error
	reason xpv2.ConditionReason
}

func (p *problem) Unwrap() error { return p.error }

// New formats an error, as fmt.Errorf does, and gives it a reason.
func New(reason xpv2.ConditionReason, format string, args ...any) error {
	return &problem{fmt.Errorf(format, args...), reason}
}

// Reason returns the first reason in an error's tree, or "".
func Reason(err error) xpv2.ConditionReason {
	if p, ok := errors.AsType[*problem](err); ok {
		return p.reason
	}
	return ""
}
