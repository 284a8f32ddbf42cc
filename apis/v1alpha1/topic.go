package v1alpha1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// TopicParameters declare a topic.
//
// +kubebuilder:validation:XValidation:rule="!has(self.name) || self.name.contains('/') || has(self.__namespace__) || has(self.namespaceRef) || has(self.namespaceSelector)",message="a short name needs namespace, namespaceRef or namespaceSelector; or write name as acme/shop/orders"
// +kubebuilder:validation:XValidation:rule="!has(self.name) || !has(self.persistent) || !self.name.startsWith(self.persistent ? 'non-persistent://' : 'persistent://')",message="persistent contradicts the scheme of name; leave one of them out"
// +kubebuilder:validation:XValidation:rule="(has(self.persistent) ? self.persistent : !(has(self.name) && self.name.startsWith('non-persistent://'))) == (has(oldSelf.persistent) ? oldSelf.persistent : !(has(oldSelf.name) && oldSelf.name.startsWith('non-persistent://')))",message="persistent is immutable"
// +kubebuilder:validation:XValidation:rule="!has(self.properties) || size(self.properties) == 0 || (has(self.persistent) ? self.persistent : !(has(self.name) && self.name.startsWith('non-persistent://')))",message="properties need a persistent topic"
// +kubebuilder:validation:XValidation:rule="!has(self.replicationClusters) || !(has(self.replicationClusterRefs) || has(self.replicationClusterSelector))",message="replicationClusters excludes replicationClusterRefs and replicationClusterSelector"
type TopicParameters struct {
	// The full name, tenant/namespace/topic with an optional scheme, or a short name if the namespace is given separately.
	// The default is the external name, else metadata.name.
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule="self.matches('^(((non-)?persistent://)?[-=:.A-Za-z0-9_]+/[-=:.A-Za-z0-9_]+/)?[^/]+$') && !self.matches('(^|/)[.][.]?(/|$)')",message="must be orders, acme/shop/orders or persistent://acme/shop/orders, with no further / and no part that is . or .."
	// +kubebuilder:validation:XValidation:rule="!self.matches('-partition-(0|[1-9][0-9]{0,8})$')",message="this is the name of one partition; name its topic, and use partitions"
	// +kubebuilder:validation:XValidation:rule="self == oldSelf || self.endsWith('/' + oldSelf) || oldSelf.endsWith('/' + self)",message="name is immutable"
	// +optional
	Name string `json:"name,omitempty"`

	NamespaceLink `json:",inline"`

	// Whether messages are stored. The default is the scheme of the name, else true.
	// +optional
	Persistent *bool `json:"persistent,omitempty"`
	// The number of partitions, which can only grow. 0 is a non-partitioned topic. If absent, an existing topic keeps what
	// it has, and a new one is not partitioned unless it is the shadow of one that is.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100000
	// +optional
	Partitions *int32 `json:"partitions,omitempty"`
	// A schema that must be among the topic's versions. Removing the field leaves the schema.
	// +optional
	SchemaInfo *SchemaInfo `json:"schemaInfo,omitempty"`
	// Whether status.atProvider.effective shows each policy in force, and where it comes from.
	// +optional
	ReportEffectivePolicies bool `json:"reportEffectivePolicies,omitempty"`
	// The Kubernetes namespaces that may be guests here, under an allow rule with sharedTopics. A guest may declare a Grant of
	// consume, and Subscriptions whose names start with its namespace and a dot. Removing a namespace revokes its grants.
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:items:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +listType=set
	// +optional
	SharedWith []string `json:"sharedWith,omitempty"`
	// Subscriptions on this topic whose backlog is given up once their Subscription resource is deleted, even a guest's.
	// Such a resource skips its deletionDelay, and waits only for connected consumers. A subscription with no resource is deleted too.
	// One whose resource is not deleted is left alone, whatever config that uses, unless it is of a guest that sharedWith no longer lists.
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=512
	// +listType=set
	// +optional
	DropSubscriptions []string `json:"dropSubscriptions,omitempty"`

	TopicPolicies `json:",inline"`
	Replication   `json:",inline"`
	Adoption      `json:",inline"`
	Guard         `json:",inline"`
	Deletion      `json:",inline"`
	Changes       `json:",inline"`
}

// TopicPolicies can be set on a topic.
type TopicPolicies struct {
	SharedPolicies `json:",inline"`

	// The most producers.
	// +optional
	MaxProducers *Limit `json:"maxProducers,omitempty"`
	// The most consumers.
	// +optional
	MaxConsumers *Limit `json:"maxConsumers,omitempty"`
	// The largest message. It cannot be above the broker's own limit.
	// +optional
	MaxMessageSize *Size `json:"maxMessageSize,omitempty"`
	// The full names of existing shadow topics that mirror this one.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=1024
	// +listType=set
	// +optional
	ShadowTopics []string `json:"shadowTopics,omitempty"`
}

// TopicObservation is a topic as read.
type TopicObservation struct {
	// The full name.
	// +optional
	Name string `json:"name,omitempty"`
	// The number of partitions. 0 is a non-partitioned topic. A missing topic keeps the number that it will come back with.
	// +optional
	Partitions *int32 `json:"partitions,omitempty"`
	// The topic that this one is a shadow of.
	// +optional
	ShadowSource string `json:"shadowSource,omitempty"`
	// True if the spec has no inactiveTopicPolicies, and the topic's own policy keeps the broker from deleting it.
	// +optional
	IdleProtection bool `json:"idleProtection,omitempty"`
	// The version that matches the declared schema, or the latest for an observer that declares none.
	// +optional
	SchemaInfo *SchemaObservation `json:"schemaInfo,omitempty"`
	// The number of the topic's latest schema version, which may be newer than the declared one. It is shown if the spec
	// declares a schema, even one that is refused, and for an observer.
	// +optional
	LatestSchemaVersion *int64 `json:"latestSchemaVersion,omitempty"`
	// Each policy in force, if reportEffectivePolicies is true. A value that cannot be known is left out.
	// +optional
	Effective map[string]EffectivePolicy `json:"effective,omitempty"`

	TopicPolicies `json:",inline"`
}

// An EffectivePolicy is a value in force.
type EffectivePolicy struct {
	// The value, in the form that the spec's field takes.
	Value extv1.JSON `json:"value"`
	// The level that it comes from: topic, global (a topic policy that clusters share), namespace or broker.
	Source string `json:"source"`
}

// TopicSpec is the desired state of a Topic.
type TopicSpec struct {
	xpv2.ManagedResourceSpec `json:",inline"`

	// +kubebuilder:default={}
	// +optional
	ForProvider TopicParameters `json:"forProvider"`
}

// TopicStatus is the observed state of a Topic.
type TopicStatus struct {
	xpv2.ManagedResourceStatus `json:",inline"`

	// The Pulsar name and cluster that this resource is bound to.
	// +optional
	Pin *Pin `json:"pin,omitempty"`
	// The resourceVersion of each Secret key when the broker last agreed with it. It tells a rotation from drift.
	// +optional
	SecretVersions SecretVersions `json:"secretVersions,omitempty"`
	// What the broker holds.
	// +optional
	AtProvider TopicObservation `json:"atProvider,omitzero"`
	// The partitions that the topic counts for in limits.total while it is being created or grown.
	// +optional
	ReservedPartitions int32 `json:"reservedPartitions,omitempty"`
	// What to put back if a delete or a repair stops half way. It is set only while one is under way.
	// +optional
	Restore *Restore `json:"restore,omitempty"`
}

// A Topic is a Pulsar topic, with its policies and schema.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Namespaced,shortName=ptopic,categories={crossplane,managed,pulsar}
// +kubebuilder:printcolumn:name="READY",type=string,JSONPath=`.status.conditions[?(@.type=='Ready')].status`
// +kubebuilder:printcolumn:name="SYNCED",type=string,JSONPath=`.status.conditions[?(@.type=='Synced')].status`
// +kubebuilder:printcolumn:name="PULSAR-NAME",type=string,JSONPath=`.status.pin.name`
// +kubebuilder:printcolumn:name="PARTITIONS",type=integer,JSONPath=`.status.atProvider.partitions`
// +kubebuilder:printcolumn:name="REASON",type=string,JSONPath=`.status.conditions[?(@.type=='Ready')].reason`
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="MESSAGE",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=='Ready')].message`
type Topic struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec TopicSpec `json:"spec"`
	// +optional
	Status TopicStatus `json:"status,omitzero"`
}

// TopicList is a list of Topics.
//
// +kubebuilder:object:root=true
type TopicList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Topic `json:"items"`
}

// Identity implements Resource.
func (mg *Topic) Identity() Identity {
	p := &mg.Spec.ForProvider
	return Identity{Kind: TopicKind, Name: p.Name, Parent: p.Link(), Persistent: p.Persistent, Adoption: p.AdoptionPolicy, DeletionDelay: p.DeletionDelay}
}

// ManagedStatus implements Resource.
func (mg *Topic) ManagedStatus() *xpv2.ManagedResourceStatus { return &mg.Status.ManagedResourceStatus }

// GetPin implements Resource.
func (mg *Topic) GetPin() *Pin { return mg.Status.Pin }

// SetPin implements Resource.
func (mg *Topic) SetPin(pin *Pin) { mg.Status.Pin = pin }

// SecretVersions implements SecretReader.
func (mg *Topic) SecretVersions() *SecretVersions { return &mg.Status.SecretVersions }

// GetSize returns the partitions that the topic was last seen with, and those that are reserved for it.
// One that is not partitioned has the size 1, and one that was never seen 0.
func (mg *Topic) GetSize() (seen, reserved int32) {
	if partitions := mg.Status.AtProvider.Partitions; partitions != nil {
		seen = max(*partitions, 1)
	}
	return seen, mg.Status.ReservedPartitions
}

// SetReservedSize sets status.reservedPartitions.
func (mg *Topic) SetReservedSize(size int32) { mg.Status.ReservedPartitions = size }

func init() { register(&Topic{}, &TopicList{}) }
