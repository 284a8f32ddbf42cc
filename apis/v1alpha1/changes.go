package v1alpha1

// ChangeGuard says which of the changes that can lose messages wait until the loss is accepted.
//
// +kubebuilder:validation:Enum=None;Messages;Always
type ChangeGuard string

// Change guards.
const (
	ChangeGuardNone     ChangeGuard = "None"
	ChangeGuardMessages ChangeGuard = "Messages"
	ChangeGuardAlways   ChangeGuard = "Always"
)

// Safeguards are part of both config kinds. They apply to each resource that does not set its own.
type Safeguards struct {
	// What happens to a change of a Namespace or Topic that can lose messages: None (the default) makes it
	// with a Warning, Messages holds it while a stored message would be lost, and Always holds it.
	// +optional
	ChangeGuard ChangeGuard `json:"changeGuard,omitempty"`
	// How long a deleted resource leaves Pulsar alone, so that a mistake can be undone. The default is 0.
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self != -1 : self != '-1'",message="a delay cannot be -1; to delete nothing, take Delete out of managementPolicies"
	// +optional
	DeletionDelay *Duration `json:"deletionDelay,omitempty"`
}

// Deletion is part of every kind's parameters.
type Deletion struct {
	// How long this resource leaves Pulsar alone once it is deleted, so that a mistake can be undone.
	// The default is the config's deletionDelay.
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self != -1 : self != '-1'",message="a delay cannot be -1; to delete nothing, take Delete out of managementPolicies"
	// +optional
	DeletionDelay *Duration `json:"deletionDelay,omitempty"`
}

// Changes is part of the parameters of the kinds whose policies can lose messages.
type Changes struct {
	// What happens to a change that can lose messages: None makes it with a Warning, Messages holds it while
	// a stored message would be lost, and Always holds it. The default is the config's changeGuard.
	// +optional
	ChangeGuard ChangeGuard `json:"changeGuard,omitempty"`
	// Releases a held change. Each field gives the value that would be in force, and covers no other value.
	// +optional
	AcceptLoss *AcceptLoss `json:"acceptLoss,omitempty"`
}

// AcceptLoss holds the values whose loss of messages is accepted. It sets no policy.
type AcceptLoss struct {
	// Accepts dropping the backlog that is older.
	// +optional
	MessageTTL *Duration `json:"messageTTL,omitempty"`
	// Accepts deleting the messages that are older. 0 accepts turning retention off.
	// +optional
	RetentionTime *Duration `json:"retentionTime,omitempty"`
	// Accepts deleting the messages beyond this size. 0 accepts turning retention off.
	// +optional
	RetentionSize *Size `json:"retentionSize,omitempty"`
	// Accepts evicting the backlog beyond this size.
	// +optional
	BacklogQuotaLimitSize *Size `json:"backlogQuotaLimitSize,omitempty"`
	// Accepts evicting the backlog that is older.
	// +optional
	BacklogQuotaLimitTime *Duration `json:"backlogQuotaLimitTime,omitempty"`
	// Accepts that a quota starts to evict while its limit stays the same.
	// +kubebuilder:validation:Enum=producer_request_hold;producer_exception;consumer_backlog_eviction
	// +optional
	BacklogQuotaRetentionPolicy string `json:"backlogQuotaRetentionPolicy,omitempty"`
	// Accepts deleting the subscriptions that are unused for this long, with their backlog.
	// +optional
	SubscriptionExpirationTime *Duration `json:"subscriptionExpirationTime,omitempty"`
	// Accepts deleting the topics that are idle by this policy.
	// +optional
	InactiveTopicPolicies *InactiveTopicPolicies `json:"inactiveTopicPolicies,omitempty"`
	// Accepts losing the copies on all other clusters. allowClusterRemoval is needed too.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	// +listType=set
	// +optional
	ReplicationClusters []string `json:"replicationClusters,omitempty"`
	// On a Namespace, accepts losing its topics on all other clusters. allowClusterRemoval is needed too.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	// +listType=set
	// +optional
	AllowedClusters []string `json:"allowedClusters,omitempty"`
}

// GetChanges returns the resource's own changeGuard and acceptLoss.
func (mg *Namespace) GetChanges() Changes { return mg.Spec.ForProvider.Changes }

// GetChanges returns the resource's own changeGuard and acceptLoss.
func (mg *Topic) GetChanges() Changes { return mg.Spec.ForProvider.Changes }

// GetDeletionGuard returns the resource's deletionGuard.
func (mg *Namespace) GetDeletionGuard() DeletionGuard { return mg.Spec.ForProvider.DeletionGuard }

// GetDeletionGuard returns the resource's deletionGuard.
func (mg *Topic) GetDeletionGuard() DeletionGuard { return mg.Spec.ForProvider.DeletionGuard }

// GetDeletionGuard returns the resource's deletionGuard.
func (mg *Subscription) GetDeletionGuard() DeletionGuard { return mg.Spec.ForProvider.DeletionGuard }
