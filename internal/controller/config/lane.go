package config

import (
	"context"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
)

// teamLanes is how many lanes the ProviderConfigs of one Kubernetes namespace can have to themselves.
const teamLanes = 4

// Lane names the share of the workers that the config's resources get. Anyone can write a ProviderConfig, so one shares
// the lane of a ClusterProviderConfig only if it calls nothing but that config's URL. clusterID plays no part.
func (c *Config) Lane(ctx context.Context) string {
	if c.IsShared() {
		return c.WebServiceURL
	}
	// A list that fails is empty, which leads to the team's first lane.
	shared, beside := &v1alpha1.ClusterProviderConfigList{}, &v1alpha1.ProviderConfigList{}
	_ = c.configs.cache.List(ctx, shared, client.UnsafeDisableDeepCopy)
	sameURL := func(pc v1alpha1.ClusterProviderConfig) bool { return pc.Spec.WebServiceURL == c.WebServiceURL }
	if c.spec.Credentials.OAuth2 == nil && slices.ContainsFunc(shared.Items, sameURL) {
		return c.WebServiceURL
	}
	_ = c.configs.cache.List(ctx, beside, client.InNamespace(c.key.Namespace), client.UnsafeDisableDeepCopy)
	var before int
	for _, pc := range beside.Items {
		if pc.Name < c.key.Name {
			before++
		}
	}
	return fmt.Sprint(c.key.Namespace, " ", before%teamLanes)
}
