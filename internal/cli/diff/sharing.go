package diff

import (
	"cmp"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

func (c *comparison) isGuest() bool {
	return c.config != nil && c.run.files.IsGuest(c.config, c.resource, c.kubernetesNamespace())
}

// checkGuest checks the spec alone, since the share is in another team's files.
func (c *comparison) checkGuest() error {
	c.Notes = append(c.Notes, "it is admitted only as a guest; whether the topic is shared with it, and the name is free, is not checked")
	mg := c.resource.Object.DeepCopyObject().(api.Resource)
	mg.SetNamespace(c.kubernetesNamespace())
	return kindOf(c.resource).CheckGuest(mg, c.resource.Name)
}

// withdrawnShares goes by the base, so that a share which no guest uses yet counts too.
func (c *comparison) withdrawnShares() []converge.Change {
	earlier := cmp.Or(c.resource.Base, c.predecessor)
	if earlier == nil || converge.IsObserver(earlier.Object) {
		return nil
	}
	return kindOf(c.resource).Withdrawn(earlier.Object, c.resource.Object)
}
