package limits

import (
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
)

// A Counted is a resource that counts in the totals. Its size is its number of partitions, and at least 1.
type Counted interface {
	v1alpha1.Resource
	// GetSize returns the size that was last seen and the size that is reserved. Each is 0 if there is none.
	GetSize() (seen, reserved int32)
	SetReservedSize(size int32)
}

// Usage is what topics add up to.
type Usage struct{ Topics, Partitions int64 }

// With returns the usage once a topic has gone from one size to another. Size 0 is no topic.
func (u Usage) With(from, to int32) Usage {
	return Usage{u.Topics + int64(min(to, 1)-min(from, 1)), u.Partitions + int64(to-from)}
}

// Held returns the size that a resource counts for. Only an owner counts.
func Held(mg v1alpha1.Resource) int32 {
	counted, is := mg.(Counted)
	if pin := mg.GetPin(); !is || pin == nil || !pin.Owner {
		return 0
	}
	seen, reserved := counted.GetSize()
	return max(seen, reserved)
}

// UsageBeside adds up the topics on a cluster that the neighbours of a resource own, but for the one that it names.
// It goes by status alone, which users cannot write.
func UsageBeside(mg v1alpha1.Resource, name, cluster string, neighbours []resource.Managed) (u Usage) {
	sizes := map[string]int32{}
	for _, neighbour := range neighbours {
		other, counted := neighbour.(Counted)
		if !counted || meta.WasDeleted(other) && len(other.GetFinalizers()) == 0 {
			continue
		}
		// After a config's URL has changed, its resources are pinned on the old one until their next reconcile.
		if pin := other.GetPin(); pin != nil && pin.Name != name && (pin.Cluster == cluster || sameConfig(mg, other)) {
			// A topic has two owners while it is handed over.
			sizes[pin.Name] = max(sizes[pin.Name], Held(other))
		}
	}
	for _, size := range sizes {
		u = u.With(0, size)
	}
	return u
}

func sameConfig(a, b v1alpha1.Resource) bool {
	x, y := a.GetProviderConfigReference(), b.GetProviderConfigReference()
	return x != nil && y != nil && *x == *y
}

func (s *Set) hasTotals() bool { return s.total != v1alpha1.Totals{} }

// HasTotals reports whether there is anything to count for.
func (ls Limits) HasTotals() bool { return slices.ContainsFunc(ls, (*Set).hasTotals) }

// CheckTotals returns an OverLimit error unless a topic may go from one size to another, given the usage of all the
// others. A total that is already exceeded refuses only what adds to it.
func (ls Limits) CheckTotals(others Usage, from, to int32) error {
	before, after := others.With(0, from), others.With(0, to)
	// The messages leave out the usage, since each change of one is a write to the API server.
	for _, s := range ls {
		if limit := s.total.Topics; limit != nil && after.Topics > max(before.Topics, int64(*limit)) {
			return over("one more topic would take this Kubernetes namespace above its total of %d (%s.total.topics); delete a Topic to make room", *limit, s.source)
		}
		if limit := s.total.Partitions; limit != nil && after.Partitions > max(before.Partitions, int64(*limit)) {
			return over("partitions: %d would take this Kubernetes namespace above its total of %d (%s.total.partitions); declare fewer, or delete a Topic to make room", to, *limit, s.source)
		}
	}
	return nil
}
