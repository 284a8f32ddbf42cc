package v1alpha1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// NamespaceParameters declare a namespace.
//
// +kubebuilder:validation:XValidation:rule="[has(self.tenant), has(self.tenantRef), has(self.tenantSelector)].filter(x, x).size() <= 1",message="give only one of tenant, tenantRef and tenantSelector"
// +kubebuilder:validation:XValidation:rule="!has(self.name) || self.name.contains('/') || has(self.tenant) || has(self.tenantRef) || has(self.tenantSelector)",message="a short name needs tenant, tenantRef or tenantSelector; or write name as acme/shop"
// +kubebuilder:validation:XValidation:rule="!has(self.replicationClusters) || !(has(self.replicationClusterRefs) || has(self.replicationClusterSelector))",message="replicationClusters excludes replicationClusterRefs and replicationClusterSelector"
type NamespaceParameters struct {
	// The full name, tenant/namespace, or a short name if the tenant is given separately. The default is the external
	// name, else metadata.name.
	// +kubebuilder:validation:MaxLength=511
	// +kubebuilder:validation:XValidation:rule="self.matches('^([-=:.A-Za-z0-9_]+/)?[-=:.A-Za-z0-9_]+$') && !self.matches('(^|/)[.][.]?(/|$)')",message="must be namespace or tenant/namespace, in letters, digits and -=:._, such as acme/shop"
	// +kubebuilder:validation:XValidation:rule="self == oldSelf || self.endsWith('/' + oldSelf) || oldSelf.endsWith('/' + self)",message="name is immutable"
	// +optional
	Name string `json:"name,omitempty"`
	// The tenant's name.
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:XValidation:rule="self.matches('^[-=:.A-Za-z0-9_]+$') && self != '.' && self != '..'",message="must be letters, digits and -=:._, such as acme"
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="tenant is immutable"
	// +optional
	Tenant string `json:"tenant,omitempty"`
	// Refers to a Tenant resource, in place of the field tenant.
	// +optional
	TenantRef *xpv2.NamespacedReference `json:"tenantRef,omitempty"`
	// Selects that Tenant resource by its labels.
	// +optional
	TenantSelector *xpv2.NamespacedSelector `json:"tenantSelector,omitempty"`
	// The number of bundles, used at creation only: brokers split bundles on their own. The default is the broker's.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65536
	// +optional
	Bundles *int32 `json:"bundles,omitempty"`
	// Pulsar has no such policy, so only false is accepted.
	// +kubebuilder:validation:XValidation:rule="!self",message="Pulsar has no validateProducerName policy; remove the field"
	// +optional
	ValidateProducerName *bool `json:"validateProducerName,omitempty"`
	// If true, each grant on the namespace and its topics that no Grant resource declares is revoked, with an event.
	// A Grant in any Kubernetes namespace counts, if its config reaches this cluster and allows it.
	// +optional
	ExclusiveGrants bool `json:"exclusiveGrants,omitempty"`
	// What deletion does about the topics that are left. Messages (the default) waits until there is none. Clients and None
	// delete them as a Topic with that guard would, but wait while one has a Topic resource that is not deleted.
	// +optional
	DeletionGuard DeletionGuard `json:"deletionGuard,omitempty"`

	NamespacePolicies `json:",inline"`
	Replication       `json:",inline"`
	Adoption          `json:",inline"`
	Deletion          `json:",inline"`
	Changes           `json:",inline"`
}

// NamespaceObservation is a namespace as read.
type NamespaceObservation struct {
	// The full name.
	// +optional
	Name string `json:"name,omitempty"`
	// The number of bundles now.
	// +optional
	Bundles int32 `json:"bundles,omitempty"`

	NamespacePolicies `json:",inline"`
}

// NamespaceSpec is the desired state of a Namespace.
type NamespaceSpec struct {
	xpv2.ManagedResourceSpec `json:",inline"`

	// +kubebuilder:default={}
	// +optional
	ForProvider NamespaceParameters `json:"forProvider"`
}

// NamespaceStatus is the observed state of a Namespace.
type NamespaceStatus struct {
	xpv2.ManagedResourceStatus `json:",inline"`

	// The Pulsar name and cluster that this resource is bound to.
	// +optional
	Pin *Pin `json:"pin,omitempty"`
	// The resourceVersion of each Secret key when the broker last agreed with it. It tells a rotation from drift.
	// +optional
	SecretVersions SecretVersions `json:"secretVersions,omitempty"`
	// What the broker holds.
	// +optional
	AtProvider NamespaceObservation `json:"atProvider,omitzero"`
}

// A Namespace is a Pulsar namespace, with the policies that its topics inherit.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Namespaced,shortName=pns,categories={crossplane,managed,pulsar}
// +kubebuilder:printcolumn:name="READY",type=string,JSONPath=`.status.conditions[?(@.type=='Ready')].status`
// +kubebuilder:printcolumn:name="SYNCED",type=string,JSONPath=`.status.conditions[?(@.type=='Synced')].status`
// +kubebuilder:printcolumn:name="PULSAR-NAME",type=string,JSONPath=`.status.pin.name`
// +kubebuilder:printcolumn:name="REASON",type=string,JSONPath=`.status.conditions[?(@.type=='Ready')].reason`
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="MESSAGE",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=='Ready')].message`
type Namespace struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec NamespaceSpec `json:"spec"`
	// +optional
	Status NamespaceStatus `json:"status,omitzero"`
}

// NamespaceList is a list of Namespaces.
//
// +kubebuilder:object:root=true
type NamespaceList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Namespace `json:"items"`
}

// Identity implements Resource.
func (mg *Namespace) Identity() Identity {
	p := &mg.Spec.ForProvider
	parent := Link{Kind: TenantKind, Field: "tenant", Value: p.Tenant, Ref: p.TenantRef, Selector: p.TenantSelector}
	return Identity{Kind: NamespaceKind, Name: p.Name, Parent: parent, Adoption: p.AdoptionPolicy, DeletionDelay: p.DeletionDelay}
}

// ManagedStatus implements Resource.
func (mg *Namespace) ManagedStatus() *xpv2.ManagedResourceStatus {
	return &mg.Status.ManagedResourceStatus
}

// GetPin implements Resource.
func (mg *Namespace) GetPin() *Pin { return mg.Status.Pin }

// SetPin implements Resource.
func (mg *Namespace) SetPin(pin *Pin) { mg.Status.Pin = pin }

// SecretVersions implements SecretReader.
func (mg *Namespace) SecretVersions() *SecretVersions { return &mg.Status.SecretVersions }

func init() { register(&Namespace{}, &NamespaceList{}) }
