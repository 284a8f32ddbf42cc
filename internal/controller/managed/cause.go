package managed

import (
	"maps"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// A cause is why the broker differed from the spec.
type cause int

const (
	causeEdit cause = iota
	causeRotation
	causeDrift
)

// causeOf finds drift in a generation that the broker had already agreed with, unless a Secret has changed since, or
// the field had failed for a cause of its own, such as a missing Secret.
func (p *pass) causeOf(change converge.Change) cause {
	last := p.before.GetCondition(xpv2.TypeReady)
	waited := last.Reason == v1alpha1.ReasonChangePending || last.Reason == v1alpha1.ReasonChangeHeld
	switch {
	case p.subject.Created || !converge.WasReady(p.before):
		return causeEdit
	case change.Rotation || change.FromSecrets && p.secretsChanged():
		return causeRotation
	case !waited && strings.Contains(last.Message, change.Field):
		return causeEdit
	}
	return causeDrift
}

// secretsChanged reports whether a Secret has changed since the broker last agreed with the spec.
func (p *pass) secretsChanged() bool {
	mg, ok := p.before.(v1alpha1.SecretReader)
	return ok && !maps.Equal(*mg.SecretVersions(), p.secrets)
}
