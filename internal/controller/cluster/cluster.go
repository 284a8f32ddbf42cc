// Package cluster has the kind Cluster.
package cluster

import (
	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/lifecycle"
	"github.com/provider-pulsar/provider-pulsar/internal/kinds/cluster"
)

// Kind is Cluster.
var Kind = lifecycle.Kind[*v1alpha1.Cluster]{
	Name:    v1alpha1.ClusterKind,
	Connect: func(p *lifecycle.Pass, mg *v1alpha1.Cluster) lifecycle.External { return cluster.New(p.Subject(), mg) },
}
