package config

import (
	"errors"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// IsDenial reports whether an error of Allow says that the rules do not admit a resource, and not that they could not be checked.
func IsDenial(err error) bool {
	return reason.Of(err) == v1alpha1.ReasonNotAllowed && !errors.Is(err, errMayNotReadNamespaces)
}
