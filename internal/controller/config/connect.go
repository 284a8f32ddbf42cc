package config

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// Connect returns the config's connection, with the credentials as they are now. It makes no call to Pulsar.
func (c *Config) Connect(ctx context.Context) (*clients.Connection, error) {
	// Fail at once if the last probe timed out. Each resource would otherwise hold a worker until its own deadline, and
	// starve the resources of other configs.
	if err, ok := c.configs.timedOut.Load(c.key); ok {
		return nil, fmt.Errorf("%s: its last probe timed out: %w", describe(c.key), err.(error))
	}
	conn, err := c.connect(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", describe(c.key), err)
	}
	return conn, nil
}

func (c *Config) connect(ctx context.Context) (*clients.Connection, error) {
	settings, inputs := settingsOf(c.spec)
	for _, in := range inputs {
		value, err := c.read(ctx, in)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", in.field, err)
		}
		// Carrying on would connect without credentials, or trust the public roots.
		if len(bytes.TrimSpace(value)) == 0 {
			return nil, reason.New(v1alpha1.ReasonConfigUnusable, "%s: the value is empty", in.field)
		}
		in.set(value)
	}
	return c.configs.pool.Get(c.key.String(), *settings)
}

// HasTokenSecret reports whether the config's credentials are a token in a Secret.
func (c *Config) HasTokenSecret() bool {
	credentials := c.spec.Credentials
	return credentials != nil && credentials.Token != nil && credentials.Token.SecretRef != nil
}

func (c *Config) read(ctx context.Context, in input) ([]byte, error) {
	if in.secret != nil {
		value, _, err := c.configs.secrets.value(ctx, secretKey(in.secret), in.secret.Key)
		return value, err
	}
	value, err := os.ReadFile(in.file)
	if err != nil {
		return nil, reason.New(v1alpha1.ReasonConfigUnusable, "%w", err)
	}
	return value, nil
}

// An input is a setting that is kept in a Secret or a file.
type input struct {
	field  string
	secret *xpv2.SecretKeySelector
	file   string
	set    func([]byte)
}

// settingsOf returns the settings that a spec states, and the inputs that complete them.
func settingsOf(spec *v1alpha1.ClusterProviderConfigSpec) (*clients.Settings, []input) {
	s := &clients.Settings{URL: spec.WebServiceURL}
	var inputs []input
	secret := func(field string, ref *xpv2.SecretKeySelector, set func([]byte)) {
		if ref != nil {
			inputs = append(inputs, input{field: field, secret: ref, set: set})
		}
	}
	switch c := spec.Credentials; {
	case c == nil:
	case c.Token != nil && c.Token.File != "":
		inputs = append(inputs, input{field: "credentials.token.file", file: c.Token.File, set: func(v []byte) { s.Token = string(v) }})
	case c.Token != nil:
		secret("credentials.token.secretRef", c.Token.SecretRef, func(v []byte) { s.Token = string(v) })
	case c.OAuth2 != nil:
		s.OAuth2 = &clients.OAuth2{IssuerURL: c.OAuth2.IssuerURL, ClientID: c.OAuth2.ClientID, Audience: c.OAuth2.Audience, Scope: c.OAuth2.Scope}
		secret("credentials.oauth2.clientSecretRef", c.OAuth2.ClientSecretRef, func(v []byte) { s.OAuth2.ClientSecret = string(v) })
		secret("credentials.oauth2.keySecretRef", c.OAuth2.KeySecretRef, func(v []byte) { s.OAuth2.KeyFile = v })
	case c.ClientCertificate != nil:
		secret("credentials.clientCertificate.certSecretRef", &c.ClientCertificate.CertSecretRef, func(v []byte) { s.Certificate = v })
		secret("credentials.clientCertificate.keySecretRef", &c.ClientCertificate.KeySecretRef, func(v []byte) { s.Key = v })
	}
	if spec.TLS != nil {
		s.InsecureSkipVerify = spec.TLS.InsecureSkipVerify
		secret("tls.caSecretRef", spec.TLS.CASecretRef, func(v []byte) { s.CA = v })
	}
	return s, inputs
}

// secretsOf returns the Secrets that a config of either kind needs.
func secretsOf(pc client.Object) []client.ObjectKey {
	var keys []client.ObjectKey
	_, inputs := settingsOf(specOf(pc))
	for _, in := range inputs {
		if in.secret != nil && !slices.Contains(keys, secretKey(in.secret)) {
			keys = append(keys, secretKey(in.secret))
		}
	}
	return keys
}

func secretKey(ref *xpv2.SecretKeySelector) client.ObjectKey {
	return client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}
}
