package convert

import (
	"strings"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
)

func (s *source) tenant() {
	spec := read[struct {
		Managed
		Replicated
		api.TenantParameters
	}](s)
	p := spec.TenantParameters
	s.requireName(p.Name)
	if len(p.AllowedClusters) == 0 {
		p.AllowedClusterRefs = spec.clusterRefs()
	} else if len(spec.GeoReplicationRefs) > 0 {
		// The operator joined the two lists, and a Tenant takes one.
		const field = "geoReplicationRefs"
		for _, ref := range spec.GeoReplicationRefs {
			geo := find[geoSpec](s, field, geoKind, ref)
			p.AllowedClusters = append(p.AllowedClusters, s.cluster(field, geo.DestinationConnectionRef).ClusterName)
		}
		p.AllowedClusters = append(p.AllowedClusters, s.cluster("connectionRef", spec.ConnectionRef).ClusterName)
	}
	p.AdminRoles, p.AllowedClusters = distinct(p.AdminRoles), distinct(p.AllowedClusters)
	s.emitManaged(&api.Tenant{Spec: api.TenantSpec{ForProvider: p}}, spec.Managed)
}

// requireName keeps metadata.name from standing in for a missing name, as it would for the provider.
func (s *source) requireName(name string) {
	if name == "" {
		s.fail("name", "is missing")
	}
}

// permission gives one Grant for each role.
func (s *source) permission() {
	spec := read[struct {
		Managed
		ResourceType string   `json:"resourceType"`
		ResourceName string   `json:"resourceName"`
		Roles        []string `json:"roles"`
		Actions      []string `json:"actions"`
	}](s)
	p := api.GrantParameters{Actions: distinct(spec.Actions)}
	switch spec.ResourceType {
	case "namespace":
		p.Namespace = spec.ResourceName
	case "topic":
		p.Topic = fullTopic(spec.ResourceName)
	default:
		s.fail("resourceType", "must be namespace or topic")
	}
	if len(spec.Roles) == 0 {
		s.fail("roles", "is empty")
	}
	for _, p.Role = range distinct(spec.Roles) {
		grant := &api.Grant{Spec: api.GrantSpec{ForProvider: p}}
		grant.Name = manifest.Name(s.Name, p.Role)
		s.emitManaged(grant, spec.Managed)
	}
}

// fullTopic completes a bare name as Pulsar does.
func fullTopic[T ~string](name T) T {
	if name == "" || strings.Contains(string(name), "/") {
		return name
	}
	return "persistent://public/default/" + name
}
