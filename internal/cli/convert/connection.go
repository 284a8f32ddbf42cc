package convert

import (
	"cmp"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
)

const (
	connectionKind = "PulsarConnection"
	geoKind        = "PulsarGeoReplication"
)

type connectionSpec struct {
	AdminServiceURL                string          `json:"adminServiceURL"`
	AdminServiceSecureURL          string          `json:"adminServiceSecureURL"`
	BrokerServiceURL               string          `json:"brokerServiceURL"`
	BrokerServiceSecureURL         string          `json:"brokerServiceSecureURL"`
	BrokerClientTrustCertsFilePath string          `json:"brokerClientTrustCertsFilePath"`
	ClusterName                    string          `json:"clusterName"`
	TLSEnableHostnameVerification  bool            `json:"tlsEnableHostnameVerification"`
	TLSAllowInsecureConnection     bool            `json:"tlsAllowInsecureConnection"`
	TLSTrustCertsFilePath          string          `json:"tlsTrustCertsFilePath"`
	Authentication                 *authentication `json:"authentication"`
}

type authentication struct {
	Token  *credential `json:"token"`
	OAuth2 *struct {
		IssuerEndpoint string     `json:"issuerEndpoint"`
		ClientID       string     `json:"clientID"`
		Audience       string     `json:"audience"`
		Scope          string     `json:"scope"`
		Key            credential `json:"key"`
	} `json:"oauth2"`
	TLS *struct {
		ClientCertificatePath    string `json:"clientCertificatePath"`
		ClientCertificateKeyPath string `json:"clientCertificateKeyPath"`
	} `json:"tls"`
}

// A credential takes the first of its forms that is set.
type credential struct {
	Value     string                       `json:"value"`
	File      string                       `json:"file"`
	SecretRef *xpv2.LocalSecretKeySelector `json:"secretRef"`
}

func (s *source) connection() {
	if s.management.Config != (manifest.Config{}) {
		s.warnings = []string{"skipped, since the resources use " + s.management.Config.String()}
		return
	}
	spec := read[connectionSpec](s)
	config := &api.ProviderConfig{Spec: api.ProviderConfigSpec{Endpoint: api.Endpoint{
		WebServiceURL:    cmp.Or(spec.AdminServiceSecureURL, spec.AdminServiceURL),
		BrokerServiceURL: cmp.Or(spec.BrokerServiceSecureURL, spec.BrokerServiceURL),
		ClusterName:      spec.ClusterName,
	}}}
	config.SetGroupVersionKind(api.SchemeGroupVersion.WithKind(api.ProviderConfigKind))
	if config.Spec.WebServiceURL == "" {
		s.fail("adminServiceURL", "is missing")
	}
	if spec.Authentication != nil {
		config.Spec.Credentials = s.credentials(*spec.Authentication)
	}
	if strings.HasPrefix(config.Spec.WebServiceURL, "https:") {
		config.Spec.TLS = s.tls(spec)
	}
	s.emit(config)
}

func (s *source) tls(spec connectionSpec) *api.TLS {
	if spec.AdminServiceSecureURL == "" && !spec.TLSAllowInsecureConnection {
		s.warn("adminServiceURL", "the operator did not check this URL's certificate, and the provider does; set tls.caSecretRef if its CA is private")
	}
	tls := api.TLS{InsecureSkipVerify: spec.TLSAllowInsecureConnection}
	if spec.TLSTrustCertsFilePath != "" {
		tls.CASecretRef = new(s.secret("tlsTrustCertsFilePath", "ca.crt", credential{File: spec.TLSTrustCertsFilePath}))
	}
	if tls == (api.TLS{}) {
		return nil
	}
	return &tls
}

func (s *source) credentials(auth authentication) *api.Credentials {
	if auth.Token != nil && auth.OAuth2 != nil {
		s.warn("authentication.oauth2", "left out, since the operator used the token")
	}
	if auth.TLS != nil && (auth.Token != nil || auth.OAuth2 != nil) {
		s.warn("authentication.tls", "left out, since a config has one credential")
	}
	switch {
	case auth.Token != nil:
		return &api.Credentials{Token: &api.Token{SecretRef: s.secret("authentication.token", "token", *auth.Token)}}
	case auth.OAuth2 != nil:
		o := auth.OAuth2
		return &api.Credentials{OAuth2: &api.OAuth2{
			OAuth2Client: api.OAuth2Client{IssuerURL: o.IssuerEndpoint, ClientID: o.ClientID, Audience: o.Audience, Scope: o.Scope},
			KeySecretRef: new(s.secret("authentication.oauth2.key", "key.json", o.Key)),
		}}
	case auth.TLS != nil:
		return &api.Credentials{ClientCertificate: &api.ClientCertificate{
			CertSecretRef: s.secret("authentication.tls.clientCertificatePath", "tls.crt", credential{File: auth.TLS.ClientCertificatePath}),
			KeySecretRef:  s.secret("authentication.tls.clientCertificateKeyPath", "tls.key", credential{File: auth.TLS.ClientCertificateKeyPath}),
		}}
	}
	return nil
}

// secret returns a Secret reference for a credential. An inline credential is never printed: the user has to move it into
// a Secret.
func (s *source) secret(field, key string, c credential) xpv2.LocalSecretKeySelector {
	ref := xpv2.LocalSecretKeySelector{LocalSecretReference: xpv2.LocalSecretReference{Name: s.Name + "-credentials"}, Key: key}
	switch {
	case c.Value != "":
		s.warn(field, "put the value in the key %s of a new Secret %s", key, ref.Name)
	case c.File != "":
		s.warn(field, "put the operator's file %s in the key %s of a new Secret %s", c.File, key, ref.Name)
	case c.SecretRef != nil:
		return *c.SecretRef
	default:
		s.fail(field, "is empty")
	}
	return ref
}

type geoSpec struct {
	Managed
	DestinationConnectionRef reference `json:"destinationConnectionRef"`
	ClusterParamsOverride    struct {
		ServiceURL                     string `json:"serviceURL"`
		ServiceSecureURL               string `json:"serviceSecureURL"`
		BrokerServiceURL               string `json:"brokerServiceURL"`
		BrokerServiceSecureURL         string `json:"brokerServiceSecureURL"`
		BrokerClientTrustCertsFilePath string `json:"brokerClientTrustCertsFilePath"`
		Authentication                 *struct {
			AuthPlugin     string `json:"authPlugin"`
			AuthParameters string `json:"authParameters"`
		} `json:"authentication"`
	} `json:"clusterParamsOverride"`
}

// cluster returns the spec of a connection, which must name its cluster.
func (s *source) cluster(field string, ref reference) connectionSpec {
	connection := find[connectionSpec](s, field, connectionKind, ref)
	if connection.ClusterName == "" {
		s.fail(field, "the %s %q needs a clusterName", connectionKind, ref.Name)
	}
	return connection
}

func (s *source) geoReplication() {
	spec := read[geoSpec](s)
	to, override := s.cluster("destinationConnectionRef", spec.DestinationConnectionRef), spec.ClusterParamsOverride
	data := api.ClusterData{
		ServiceURLTLS:                  cmp.Or(override.ServiceSecureURL, to.AdminServiceSecureURL),
		BrokerServiceURLTLS:            cmp.Or(override.BrokerServiceSecureURL, to.BrokerServiceSecureURL),
		BrokerClientTrustCertsFilePath: cmp.Or(override.BrokerClientTrustCertsFilePath, to.BrokerClientTrustCertsFilePath),
		BrokerClientTLSEnabled:         new(true),
	}
	// The operator stored one pair of URLs: the secure one if it had both halves.
	if data.ServiceURLTLS == "" || data.BrokerServiceURLTLS == "" {
		data = api.ClusterData{
			ServiceURL:       cmp.Or(override.ServiceURL, to.AdminServiceURL, to.AdminServiceSecureURL),
			BrokerServiceURL: cmp.Or(override.BrokerServiceURL, to.BrokerServiceURL),
		}
	}
	if override.Authentication != nil || to.Authentication != nil {
		s.warn("authentication", "the replicators' credentials are left out; the broker keeps them, and authenticationPlugin with authenticationParametersSecretRef can manage them")
	}
	s.emitManaged(&api.Cluster{Spec: api.ClusterSpec{ForProvider: api.ClusterParameters{Name: to.ClusterName, ClusterData: data}}}, spec.Managed)
}

// Replicated is embedded in the specs that can name PulsarGeoReplications.
type Replicated struct {
	GeoReplicationRefs []reference `json:"geoReplicationRefs"`
}

// clusterRefs returns references to the Clusters that the PulsarGeoReplications become, under the same names.
func (r Replicated) clusterRefs() []xpv2.NamespacedReference {
	var refs []xpv2.NamespacedReference
	for _, ref := range r.GeoReplicationRefs {
		refs = append(refs, xpv2.NamespacedReference{Name: ref.Name})
	}
	return refs
}
