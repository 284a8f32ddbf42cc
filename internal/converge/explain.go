package converge

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// errDormant stands for the 404 that Pulsar 3.0 and 4.0 give for the policies of a topic that does exist.
var errDormant = reason.New(v1alpha1.ReasonRefused,
	"this version of Pulsar serves a topic's policies only while it has a partition, and a non-persistent topic's while it has clients; connect one")

// unavailable reports whether a failed call shows that this broker or role has no such policy.
func (s *Session) unavailable(row *policy.Row, err error) bool {
	status := pulsar.Status(err)
	return status == http.StatusMethodNotAllowed || status == http.StatusNotAcceptable ||
		s.tooOld(row, err) || row.Superuser && pulsar.IsForbidden(err)
}

// tooOld goes by the version where it can, since a proxy's 404 looks the same.
func (s *Session) tooOld(row *policy.Row, err error) bool {
	answer, ok := errors.AsType[*pulsar.Error](err)
	return ok && row.Since != "" && !s.atLeast(row.Since) && !answer.FromBroker && (answer.Status == http.StatusNotFound || answer.Status == http.StatusMethodNotAllowed)
}

// explain adds what to do about a failed call.
func (s *Session) explain(row *policy.Row, target pulsar.Name, err error) error {
	switch {
	case s.tooOld(row, err):
		return reason.New(v1alpha1.ReasonRefused, "needs Pulsar %s or later: %w", row.Since, err)
	case target.Topic != "" && pulsar.Status(err) == http.StatusMethodNotAllowed && strings.Contains(err.Error(), "Topic level polic"):
		return reason.New(v1alpha1.ReasonTopicPoliciesDisabled, "needs topicLevelPoliciesEnabled=true on the broker: %w", err)
	case pulsar.IsForbidden(err) && row.Superuser:
		return fmt.Errorf("needs a superuser: %w", err)
	case pulsar.IsForbidden(err) && (row.Name == policy.ReplicationRow || row.Name == policy.AllowedRow):
		return fmt.Errorf("needs an admin of the tenant %s, and clusters that the tenant may use: %w", target.Tenant, err)
	case pulsar.IsForbidden(err):
		return fmt.Errorf("needs an admin of the tenant %s: %w", target.Tenant, err)
	}
	return err
}
