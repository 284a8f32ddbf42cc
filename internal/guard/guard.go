// Package guard deletes things in Pulsar without losing messages by surprise. It knows nothing of Kubernetes.
//
// Each Delete function returns nil once the thing is gone, also if it or its parent was gone before.
// A wait is an error with the reason DeletionBlocked. Its text has no counts, since it goes into a
// condition, and every change of that is a write to the API server.
package guard

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// Ways on from a wait.
const (
	drain        = "Consume the messages, or set deletionGuard: Clients to discard them"
	discard      = "Set deletionGuard: Clients to discard the messages"
	disconnect   = "Disconnect the clients, or set deletionGuard: None to cut them off"
	force        = "Set deletionGuard: None to delete it unchecked"
	unreplicate  = "First shrink replicationClusters to this cluster, with allowClusterRemoval: true, and do the same on the other clusters; the spec still applies while deletion waits"
	deleteInside = "Delete them first"
)

// Blocked returns a wait. The cause is a clause, and wayOn a sentence without its full stop.
func Blocked(cause error, wayOn string) error {
	return reason.New(v1alpha1.ReasonDeletionBlocked,
		"deletion waits because %w. %s. To delete only the resource, take Delete out of managementPolicies", cause, wayOn)
}

func unreadable(err error) error {
	return Blocked(fmt.Errorf("it cannot be checked for clients and messages: %w", err), force)
}

// refused turns the broker's refusal of a delete into a wait, and leaves any other result as it is.
func refused(err error, wayOn string) error {
	if pulsar.IsRefusal(err) && !pulsar.IsForbidden(err) && pulsar.Status(err) != http.StatusNotFound {
		return Blocked(fmt.Errorf("the broker refuses: %w", err), wayOn)
	}
	return err
}

// some lists the first few names in order.
func some(names []string) string {
	const shown = 3
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) > shown {
		return strings.Join(names[:shown], ", ") + " and more"
	}
	return strings.Join(names, ", ")
}
