package files

import (
	"cmp"
	"context"
	"path"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/kinds"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// These find the resources of a kind that has Shares by the last part of their name: all, or those for which it is true.
const byLeaf, bySharedLeaf = "(leaf)", "(shared leaf)"

// sharedUnder returns the keys of a resource that may share a setting with its namesakes.
func sharedUnder(r *Resource) []key {
	kind := kinds.All.Of(r.Object)
	if kind.Shares == nil {
		return nil
	}
	namespace, leaf := r.Object.GetNamespace(), path.Base(converge.WrittenName(r.Object))
	keys := []key{{kind.Name, namespace, byLeaf, leaf}}
	if kind.Shares(r.Object) {
		keys = append(keys, key{kind.Name, namespace, bySharedLeaf, leaf})
	}
	return keys
}

// Peers takes the files for all that is declared.
func (s scope) Peers(_ context.Context, q converge.PeerQuery) (peers []converge.Peer, _ error) {
	k, kind := key{kind: q.Kind}, kinds.All.Named(q.Kind)
	if q.Sharing {
		k.by, k.value = bySharedLeaf, path.Base(q.Local)
	} else if q.Local != "" && kind.Shares != nil {
		k.by, k.value = byLeaf, path.Base(q.Local)
	}
	for _, r := range s.resources.get(k) {
		if r != s.resource && q.Covers(s.resource.Name.InNamespace(), r.Name) && q.Picks(kind, r.Object) && s.sameCluster(r, s.resource) && !s.denies(r) &&
			(q.Wary || !s.distrusts(r, s.resource)) {
			peers = append(peers, converge.Peer{Resource: r.Object, Name: r.Name})
		}
	}
	return peers, nil
}

// denies reports whether the files show that no allow rule admits a resource, not even as a guest.
func (s *Set) denies(r *Resource) bool {
	config, namespace := s.ConfigOf(r), r.Object.GetNamespace()
	if config == nil || config.Document.Kind != api.ClusterProviderConfigKind || namespace == "" || r.Name == (pulsar.Name{}) {
		return false
	}
	_, err := config.rules().Match(s.request(r, namespace, []pulsar.Name{r.Name}))
	return reason.Of(err) == api.ReasonNotAllowed && !s.IsGuest(config, r, namespace)
}

// distrusts reports whether the files show that a resource is another team's, on a ProviderConfig with another URL than that of by.
func (s *Set) distrusts(r, by *Resource) bool {
	its, ours := s.ConfigOf(r), s.ConfigOf(by)
	return its != nil && ours != nil && its.Document.Kind == api.ProviderConfigKind && r.Object.GetNamespace() != by.Object.GetNamespace() &&
		clients.NormalizeURL(its.WebServiceURL) != clients.NormalizeURL(ours.WebServiceURL)
}

// sameCluster reports whether the files show that two resources are on one cluster.
func (s *Set) sameCluster(a, b *Resource) bool {
	clusterID := func(c *Config) string { return cmp.Or(c.ClusterID, clients.NormalizeURL(c.WebServiceURL)) }
	if its, ours := s.ConfigOf(a), s.ConfigOf(b); its != nil && ours != nil {
		return clusterID(its) == clusterID(ours)
	}
	filter := Filter{Config: b.ConfigRef()}
	if filter.Config.Kind == api.ProviderConfigKind {
		filter.Namespace = b.Object.GetNamespace()
	}
	return filter.Picks(a)
}
