package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// A Restore records what a failed delete can remove from a topic. It is stored before the delete is sent, and removed once
// all of it is known to be back in place.
type Restore struct {
	// Until this time, a delete that got no answer may still take effect.
	// +optional
	Until *metav1.Time `json:"until,omitempty"`
	// The durable subscriptions.
	// +optional
	Subscriptions []SavedSubscription `json:"subscriptions,omitempty"`
	// The grants on the topic and its partitions.
	// +optional
	Grants []SavedGrant `json:"grants,omitempty"`
}

// A SavedSubscription is a subscription as it was.
type SavedSubscription struct {
	// Its name.
	Name string `json:"name"`
	// Whether its position was kept in step across clusters.
	// +optional
	Replicated bool `json:"replicated,omitempty"`
	// Its properties.
	// +optional
	Properties map[string]string `json:"properties,omitempty"`
	// The partitions that had it, unless all did.
	// +optional
	Partitions []int `json:"partitions,omitempty"`
	// The ledger and entry up to which it had acknowledged, for each partition. Without one, it starts at the earliest message.
	// +optional
	Positions []string `json:"positions,omitempty"`
}

// A SavedGrant is a grant as it was.
type SavedGrant struct {
	// The short name of the topic or partition.
	Topic string `json:"topic"`
	// The role.
	Role string `json:"role"`
	// What the role was allowed to do.
	Actions []string `json:"actions"`
	// True if a Grant resource declared it.
	// +optional
	Declared bool `json:"declared,omitempty"`
}
