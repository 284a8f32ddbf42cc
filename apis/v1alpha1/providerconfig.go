package v1alpha1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ProviderConfigSpec says how to reach a Pulsar cluster.
type ProviderConfigSpec struct {
	Endpoint `json:",inline"`

	// How to authenticate. Leave it out for a broker without authentication.
	// +optional
	Credentials *Credentials `json:"credentials,omitempty"`
	// How to check the broker's certificate.
	// +optional
	TLS *TLS `json:"tls,omitempty"`

	Safeguards `json:",inline"`
}

// Credentials are one way to authenticate.
//
// +kubebuilder:validation:XValidation:rule="[has(self.token), has(self.oauth2), has(self.clientCertificate)].filter(x, x).size() == 1",message="give one of token, oauth2 and clientCertificate"
type Credentials struct {
	// A bearer token, such as a JWT.
	// +optional
	Token *Token `json:"token,omitempty"`
	// OAuth2 client credentials.
	// +optional
	OAuth2 *OAuth2 `json:"oauth2,omitempty"`
	// Mutual TLS.
	// +optional
	ClientCertificate *ClientCertificate `json:"clientCertificate,omitempty"`
}

// Token is a bearer token.
type Token struct {
	// The token.
	SecretRef xpv2.LocalSecretKeySelector `json:"secretRef"`
}

// OAuth2 holds OAuth2 client credentials.
//
// +kubebuilder:validation:XValidation:rule="has(self.keySecretRef) ? !has(self.clientSecretRef) : has(self.clientSecretRef) && has(self.clientID) && has(self.issuerURL)",message="give either keySecretRef, or issuerURL, clientID and clientSecretRef"
type OAuth2 struct {
	OAuth2Client `json:",inline"`

	// The client's secret.
	// +optional
	ClientSecretRef *xpv2.LocalSecretKeySelector `json:"clientSecretRef,omitempty"`
	// A JSON key file with client_id and client_secret, as Pulsar's clients take it.
	// +optional
	KeySecretRef *xpv2.LocalSecretKeySelector `json:"keySecretRef,omitempty"`
}

// ClientCertificate is a certificate and its key.
type ClientCertificate struct {
	// The certificate chain, in PEM.
	CertSecretRef xpv2.LocalSecretKeySelector `json:"certSecretRef"`
	// The private key, in PEM.
	KeySecretRef xpv2.LocalSecretKeySelector `json:"keySecretRef"`
}

// TLS says how to check the broker's certificate.
type TLS struct {
	// The CA certificates to trust, in PEM. The default is the public roots.
	// +optional
	CASecretRef *xpv2.LocalSecretKeySelector `json:"caSecretRef,omitempty"`
	// Accepts any certificate from the broker.
	// +optional
	InsecureSkipVerify bool `json:"insecureSkipVerify,omitempty"`
}

// A ProviderConfig serves the resources of its own Kubernetes namespace, and reads only the Secrets there.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Namespaced,shortName=ppc,categories={crossplane,provider,pulsar}
// +kubebuilder:printcolumn:name="READY",type=string,JSONPath=`.status.conditions[?(@.type=='Ready')].status`
// +kubebuilder:printcolumn:name="URL",type=string,JSONPath=`.spec.webServiceURL`
// +kubebuilder:printcolumn:name="VERSION",type=string,JSONPath=`.status.brokerVersion`
// +kubebuilder:printcolumn:name="USERS",type=integer,JSONPath=`.status.users`
// +kubebuilder:printcolumn:name="REASON",type=string,JSONPath=`.status.conditions[?(@.type=='Ready')].reason`
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="MESSAGE",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=='Ready')].message`
type ProviderConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ProviderConfigSpec `json:"spec"`
	// +optional
	Status ProviderConfigStatus `json:"status,omitzero"`
}

// ProviderConfigList is a list of ProviderConfigs.
//
// +kubebuilder:object:root=true
type ProviderConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ProviderConfig `json:"items"`
}

func init() { register(&ProviderConfig{}, &ProviderConfigList{}) }
