package pulsar

import "k8s.io/apimachinery/pkg/util/version"

// A Release is a broker's version, or "" if that is not known. An unknown release is neither at least
// nor before any other, so each caller asks the question for which "no" is the safe answer.
type Release string

// AtLeast reports whether the release is known to be the given one, or later.
func (r Release) AtLeast(other string) bool {
	v, err := version.ParseGeneric(string(r))
	return err == nil && v.AtLeast(version.MustParseGeneric(other))
}

// Before reports whether the release is known to be earlier than the given one.
func (r Release) Before(other string) bool { return r.AtLeast("0.0") && !r.AtLeast(other) }
