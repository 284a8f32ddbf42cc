package converge

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/cache"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// A GuestRecord says that a grant or a subscription is a guest's. It is a property of the Pulsar namespace: no guest can edit
// it there, it outlasts every resource, and it is read and locked together with the grants.
type GuestRecord struct {
	Kind string
	Name pulsar.Name
	// Namespace is the guest's Kubernetes namespace.
	Namespace string
}

// A storedRecord is the property's value.
type storedRecord struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Namespace string `json:"guest"`
}

// GuestRecords has those of a Pulsar namespace, by topic. It is shared within a poll, and must not be changed.
type GuestRecords map[pulsar.Name][]GuestRecord

// OwnRecord returns the record that the resource has if it is a guest.
func (s *Subject) OwnRecord() GuestRecord {
	return GuestRecord{s.Resource.Identity().Kind, s.Name, s.Resource.GetNamespace()}
}

// GuestRecords returns those of the resource's Pulsar namespace. It decodes them once, however many guests it is asked about.
func (s *Subject) GuestRecords(ctx context.Context) (GuestRecords, error) {
	return cache.Decoded(ctx, s.Cache, "guests", func(ctx context.Context) (GuestRecords, error) {
		return ReadGuestRecords(ctx, s.Cache, s.Name)
	})
}

type namespaceProperties struct{ Properties map[string]string }

// ReadGuestRecords reads those of the namespace that a name is, or is in. A missing namespace has none.
func ReadGuestRecords(ctx context.Context, r pulsar.Reader, name pulsar.Name) (GuestRecords, error) {
	document, err := pulsar.Require[namespaceProperties](ctx, r, name.InNamespace().Path())
	return document.records(name.InNamespace()), pulsar.IgnoreNotFound(err)
}

func (d namespaceProperties) records(namespace pulsar.Name) GuestRecords {
	all := GuestRecords{}
	for _, key := range slices.Sorted(maps.Keys(d.Properties)) {
		var stored storedRecord
		if !strings.HasPrefix(key, policy.GuestPrefix) || json.Unmarshal([]byte(d.Properties[key]), &stored) != nil {
			continue
		}
		// A subscription's full name has the same form as a grant's.
		name, err := pulsar.ParseGrant(stored.Name)
		if record := (GuestRecord{stored.Kind, name, stored.Namespace}); err == nil && name.InNamespace() == namespace && record.key() == key {
			all[name.Parent()] = append(all[name.Parent()], record)
		}
	}
	return all
}

// Has reports whether a record is among them.
func (all GuestRecords) Has(r GuestRecord) bool { return slices.Contains(all[r.Name.Parent()], r) }

// of returns the record of any guest for the same external resource.
func (all GuestRecords) of(r GuestRecord) (GuestRecord, bool) {
	for _, other := range all[r.Name.Parent()] {
		if other.Kind == r.Kind && other.Name == r.Name {
			return other, true
		}
	}
	return GuestRecord{}, false
}

func (all GuestRecords) checkNotAnothers(r GuestRecord) error {
	if other, found := all.of(r); found && other != r {
		return reason.New(v1alpha1.ReasonConflict, "%s belongs to another guest of the topic; choose another name or role", r.Name)
	}
	return nil
}

// key is a digest, since a name can be longer than a key, and have characters that the path to remove it cannot.
func (r GuestRecord) key() string {
	digest := sha256.Sum256([]byte(r.Kind + " " + r.Name.String()))
	return fmt.Sprintf("%s%x", policy.GuestPrefix, digest[:16])
}

func (r GuestRecord) store(ctx context.Context, w *Writer) error {
	value, _ := json.Marshal(storedRecord{r.Kind, r.Name.String(), r.Namespace}) // It holds only strings.
	return r.set(ctx, w, true, func(namespace pulsar.Name, all GuestRecords) error {
		if err := all.checkNotAnothers(r); err != nil {
			return err
		}
		return pulsar.Send(ctx, w.Client, http.MethodPut, namespace.Path("properties"), map[string]string{r.key(): string(value)})
	})
}

// Erase removes the record, if it is there.
func (r GuestRecord) Erase(ctx context.Context, w *Writer) error {
	return r.set(ctx, w, false, func(namespace pulsar.Name, _ GuestRecords) error {
		return w.Delete(ctx, namespace.Path("property", r.key()))
	})
}

// set runs write, unless the record is already present or absent as wanted.
func (r GuestRecord) set(ctx context.Context, w *Writer, present bool, write func(namespace pulsar.Name, all GuestRecords) error) error {
	namespace := r.Name.InNamespace()
	return w.Locked(ctx, namespace, func() error {
		w.cache.Forget(namespace.Path())
		all, err := ReadGuestRecords(ctx, w, namespace)
		if err != nil || all.Has(r) == present {
			return err
		}
		if err := write(namespace, all); err != nil {
			return err
		}
		return w.Confirm(ctx, namespace.Path(), func(body []byte) bool {
			var document namespaceProperties
			return json.Unmarshal(body, &document) == nil && document.records(namespace).Has(r) == present
		})
	})
}
