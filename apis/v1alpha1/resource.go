package v1alpha1

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
)

// Annotations that the provider keeps on a managed resource. They record what it manages, so keep them in backups.
const (
	// AnnotationPinnedName holds the full Pulsar name that the resource is bound to.
	AnnotationPinnedName = Group + "/pinned-name"
	// AnnotationPinnedCluster holds the clusterID on which that name was read.
	AnnotationPinnedCluster = Group + "/pinned-cluster"
	// AnnotationOwnedFields holds a sorted JSON array of the policies that the resource has declared,
	// with "policy/key" for each key of a policy that is owned key by key.
	AnnotationOwnedFields = Group + "/owned-fields"
)

// AnnotationKeepTopics keeps a deleted Namespace from deleting any topic. The provider sets it to the name of a topic
// whose deletion is taken back.
const AnnotationKeepTopics = Group + "/keep-topics"

// AnnotationReportTo may hold the apiVersion, kind, name and uid, in JSON, of an object in the same
// Kubernetes namespace, such as a claim. That object also gets the event when a deletion waits.
const AnnotationReportTo = Group + "/report-to"

// AnnotationSecretTopics may hold a JSON object of further keys for a connection Secret. Each value is the short name
// of a topic beside the resource's own, such as a dead-letter topic, and the Secret gets its full name.
const AnnotationSecretTopics = Group + "/secret-topics"

// LabelPublishedBy holds, on a connection Secret, the UID of its managed resource.
const LabelPublishedBy = Group + "/published-by"

// A Resource is any of this provider's managed resources.
//
// +kubebuilder:object:generate=false
type Resource interface {
	resource.ModernManaged

	// Identity returns the fields that name the external resource.
	Identity() Identity
	// ManagedStatus returns the part of the status that Crossplane defines.
	ManagedStatus() *xpv2.ManagedResourceStatus
	// GetPin returns status.pin.
	GetPin() *Pin
	// SetPin sets status.pin.
	SetPin(pin *Pin)
}

// Identity is the part of a spec that names its external resource, and says how that is adopted and deleted.
//
// +kubebuilder:object:generate=false
type Identity struct {
	Kind string
	// Name is full, short or empty.
	Name       string
	Parent     Link
	Persistent *bool
	Adoption   AdoptionPolicy
	// DeletionDelay is nil where the config's applies.
	DeletionDelay *Duration
}

// A Link names another external resource by value, by reference or by selector.
//
// +kubebuilder:object:generate=false
type Link struct {
	// Kind is the kind that Ref and Selector point to.
	Kind string
	// Field is the name of the value's field. The others add Ref and Selector to it.
	Field    string
	Value    string
	Ref      *xpv2.NamespacedReference
	Selector *xpv2.NamespacedSelector
}

// Given reports whether the link is set in any of its forms.
func (l Link) Given() bool { return l.Value != "" || l.Ref != nil || l.Selector != nil }

// A Pin binds a resource to one Pulsar name on one cluster. It outranks the pin annotations, since users cannot write status.
type Pin struct {
	// The full Pulsar name that this resource is bound to.
	Name string `json:"name"`
	// The clusterID of the cluster that holds it.
	Cluster string `json:"cluster"`
	// True if this resource, and no other, may change the external resource. It is false on a resource that only observes,
	// or that lost a conflict.
	// +optional
	Owner bool `json:"owner,omitempty"`
	// The fields that this resource has declared and not yet un-set, as a JSON array. It is a second copy of
	// the annotation owned-fields, which kubectl replace drops.
	// +optional
	OwnedFields string `json:"ownedFields,omitempty"`
	// How the provider last read the external resource: ClusterProviderConfig, the webServiceURL of a ProviderConfig, or None.
	// It decides whether the resources of other Kubernetes namespaces trust this one.
	// +optional
	ReadThrough string `json:"readThrough,omitempty"`
}

// SecretVersions maps "name/key" of a Secret to the Secret's resourceVersion. Unlike a digest, that says nothing of the value.
type SecretVersions map[string]string

// A SecretReader is a Resource that can take values from Secrets.
//
// +kubebuilder:object:generate=false
type SecretReader interface {
	// SecretVersions points to status.secretVersions.
	SecretVersions() *SecretVersions
}

// AdoptionPolicy says what to do if the external resource exists before the managed resource does.
//
// +kubebuilder:validation:Enum=Adopt;Fail
type AdoptionPolicy string

// Adoption policies.
const (
	AdoptionAdopt AdoptionPolicy = "Adopt"
	AdoptionFail  AdoptionPolicy = "Fail"
)

// Adoption is part of every kind's parameters.
type Adoption struct {
	// What to do if the name already exists in Pulsar: Adopt (the default) takes it over, Fail refuses.
	// +optional
	AdoptionPolicy AdoptionPolicy `json:"adoptionPolicy,omitempty"`
}

// DeletionGuard says what a deletion waits for.
//
// +kubebuilder:validation:Enum=Messages;Clients;None
type DeletionGuard string

// Deletion guards.
const (
	GuardMessages DeletionGuard = "Messages"
	GuardClients  DeletionGuard = "Clients"
	GuardNone     DeletionGuard = "None"
)

// Guard is part of the parameters of the kinds that hold messages.
type Guard struct {
	// What deletion waits for: Messages (the default) waits while a client is connected or a message would be lost,
	// Clients waits only for clients, and None deletes by force, unless that would harm another topic.
	// +optional
	DeletionGuard DeletionGuard `json:"deletionGuard,omitempty"`
}
