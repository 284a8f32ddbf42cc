package v1alpha1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// TenantParameters declare a tenant.
//
// +kubebuilder:validation:XValidation:rule="[has(self.allowedClusters), has(self.allowedClusterRefs), has(self.allowedClusterSelector)].filter(x, x).size() <= 1",message="give only one of allowedClusters, allowedClusterRefs and allowedClusterSelector"
type TenantParameters struct {
	// The tenant's name. The default is the external name, else metadata.name.
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:XValidation:rule="self.matches('^[-=:.A-Za-z0-9_]+$') && self != '.' && self != '..'",message="must be letters, digits and -=:._, such as acme"
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="name is immutable"
	// +optional
	Name string `json:"name,omitempty"`
	// The roles that administer the tenant. Removing the field empties the list.
	// +kubebuilder:validation:MaxItems=1000
	// +listType=set
	// +optional
	AdminRoles []string `json:"adminRoles,omitzero"`
	// The clusters that the tenant may use. The default, at creation, is every cluster that the broker lists.
	// Removing the field leaves the list as it is.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	// +listType=set
	// +optional
	AllowedClusters []string `json:"allowedClusters,omitempty"`
	// Cluster resources that the tenant may use, in addition to the local cluster.
	// +kubebuilder:validation:MaxItems=100
	// +optional
	AllowedClusterRefs []xpv2.NamespacedReference `json:"allowedClusterRefs,omitzero"`
	// Selects those Cluster resources by their labels.
	// +optional
	AllowedClusterSelector *xpv2.NamespacedSelector `json:"allowedClusterSelector,omitempty"`

	Adoption `json:",inline"`
	Deletion `json:",inline"`
}

// ClusterLinks returns the references to allowed clusters as Links.
func (p *TenantParameters) ClusterLinks() Links {
	return Links{Kind: ClusterKind, Field: "allowedCluster", Refs: p.AllowedClusterRefs, Selector: p.AllowedClusterSelector}
}

// TenantObservation is a tenant as read.
type TenantObservation struct {
	// The tenant's name.
	// +optional
	Name string `json:"name,omitempty"`
	// The roles that administer the tenant.
	// +optional
	AdminRoles []string `json:"adminRoles,omitempty"`
	// The clusters that the tenant may use.
	// +optional
	AllowedClusters []string `json:"allowedClusters,omitempty"`
}

// TenantSpec is the desired state of a Tenant.
type TenantSpec struct {
	xpv2.ManagedResourceSpec `json:",inline"`

	// +kubebuilder:default={}
	// +optional
	ForProvider TenantParameters `json:"forProvider"`
}

// TenantStatus is the observed state of a Tenant.
type TenantStatus struct {
	xpv2.ManagedResourceStatus `json:",inline"`

	// The Pulsar name and cluster that this resource is bound to.
	// +optional
	Pin *Pin `json:"pin,omitempty"`
	// What the broker holds.
	// +optional
	AtProvider TenantObservation `json:"atProvider,omitzero"`
}

// A Tenant is a Pulsar tenant: the owner of namespaces.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Namespaced,shortName=ptenant,categories={crossplane,managed,pulsar}
// +kubebuilder:printcolumn:name="READY",type=string,JSONPath=`.status.conditions[?(@.type=='Ready')].status`
// +kubebuilder:printcolumn:name="SYNCED",type=string,JSONPath=`.status.conditions[?(@.type=='Synced')].status`
// +kubebuilder:printcolumn:name="PULSAR-NAME",type=string,JSONPath=`.status.pin.name`
// +kubebuilder:printcolumn:name="REASON",type=string,JSONPath=`.status.conditions[?(@.type=='Ready')].reason`
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="MESSAGE",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=='Ready')].message`
type Tenant struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec TenantSpec `json:"spec"`
	// +optional
	Status TenantStatus `json:"status,omitzero"`
}

// TenantList is a list of Tenants.
//
// +kubebuilder:object:root=true
type TenantList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Tenant `json:"items"`
}

// Identity implements Resource.
func (mg *Tenant) Identity() Identity {
	p := &mg.Spec.ForProvider
	return Identity{Kind: TenantKind, Name: p.Name, Adoption: p.AdoptionPolicy, DeletionDelay: p.DeletionDelay}
}

// ManagedStatus implements Resource.
func (mg *Tenant) ManagedStatus() *xpv2.ManagedResourceStatus {
	return &mg.Status.ManagedResourceStatus
}

// GetPin implements Resource.
func (mg *Tenant) GetPin() *Pin { return mg.Status.Pin }

// SetPin implements Resource.
func (mg *Tenant) SetPin(pin *Pin) { mg.Status.Pin = pin }

func init() { register(&Tenant{}, &TenantList{}) }
