package main

import (
	"cmp"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/walk"
	"github.com/provider-pulsar/provider-pulsar/internal/clients"
)

// connection has a config's settings as flags.
type connection struct {
	URL string `required:"" env:"PULSAR_URL" help:"The admin API, such as https://pulsar.example.com:8443."`

	Token     string               `env:"PULSAR_TOKEN" help:"A bearer token. Other users can see a flag, so prefer the variable or a file."`
	TokenFile kong.FileContentFlag `env:"PULSAR_TOKEN_FILE" placeholder:"FILE" help:"A file with the token."`

	OAuth2KeyFile      kong.FileContentFlag `name:"oauth2-key-file" env:"PULSAR_OAUTH2_KEY_FILE" placeholder:"FILE" help:"A JSON key file with client_id and client_secret."`
	OAuth2IssuerURL    string               `name:"oauth2-issuer-url" env:"PULSAR_OAUTH2_ISSUER_URL" placeholder:"URL" help:"The OAuth2 issuer."`
	OAuth2ClientID     string               `name:"oauth2-client-id" env:"PULSAR_OAUTH2_CLIENT_ID" help:"The client's ID."`
	OAuth2ClientSecret string               `name:"oauth2-client-secret" env:"PULSAR_OAUTH2_CLIENT_SECRET" help:"The client's secret."`
	OAuth2Audience     string               `name:"oauth2-audience" env:"PULSAR_OAUTH2_AUDIENCE" help:"The audience to ask for."`
	OAuth2Scope        string               `name:"oauth2-scope" env:"PULSAR_OAUTH2_SCOPE" help:"The scopes to ask for, separated by spaces."`

	CertFile           kong.FileContentFlag `env:"PULSAR_CERT_FILE" placeholder:"FILE" help:"A client certificate, in PEM."`
	KeyFile            kong.FileContentFlag `env:"PULSAR_KEY_FILE" placeholder:"FILE" help:"Its private key, in PEM."`
	CAFile             kong.FileContentFlag `name:"ca-file" env:"PULSAR_CA_FILE" placeholder:"FILE" help:"The CA certificates to trust, in PEM."`
	InsecureSkipVerify bool                 `help:"Do not check the broker's certificate."`

	Concurrency int           `default:"16" help:"The most calls at once."`
	Rate        float64       `default:"1000" help:"The most calls a second."`
	Timeout     time.Duration `default:"30s" help:"The deadline of one call."`
}

// flagNames puts flags in the place of a config's fields in an error.
var flagNames = strings.NewReplacer(
	"credentials.oauth2.keySecretRef", "--oauth2-key-file", "credentials.oauth2.issuerURL", "--oauth2-issuer-url",
	"credentials.oauth2.clientID", "--oauth2-client-id", "credentials.oauth2", "OAuth2", "clientSecretRef", "--oauth2-client-secret",
	"credentials.clientCertificate", "--cert-file and --key-file", "credentials.token", "--token",
	"tls.caSecretRef", "--ca-file", "webServiceURL", "--url")

func (c connection) open() (*clients.Connection, error) {
	for _, file := range []*kong.FileContentFlag{&c.TokenFile, &c.OAuth2KeyFile, &c.CertFile, &c.KeyFile, &c.CAFile} {
		if len(*file) > 0 {
			*file = manifest.UTF8(*file)
		}
	}
	settings := clients.Settings{
		URL: c.URL, Token: cmp.Or(string(c.TokenFile), c.Token),
		Certificate: c.CertFile, Key: c.KeyFile, CA: c.CAFile, InsecureSkipVerify: c.InsecureSkipVerify,
	}
	if len(c.OAuth2KeyFile) > 0 || c.OAuth2IssuerURL+c.OAuth2ClientID+c.OAuth2ClientSecret != "" {
		settings.OAuth2 = &clients.OAuth2{
			IssuerURL: c.OAuth2IssuerURL, ClientID: c.OAuth2ClientID, ClientSecret: c.OAuth2ClientSecret,
			Audience: c.OAuth2Audience, Scope: c.OAuth2Scope, KeyFile: c.OAuth2KeyFile,
		}
	}
	switch {
	case c.Token != "" && len(c.TokenFile) > 0, settings.Token != "" && settings.OAuth2 != nil:
		return nil, errors.New("give only one of --token, --token-file and OAuth2, as a flag or as a variable")
	case c.Concurrency < 1 || c.Rate < 1 || c.Timeout <= 0:
		return nil, errors.New("--concurrency and --rate must be at least 1, and --timeout above 0")
	}
	conn, err := clients.New(settings, clients.Limits{Rate: c.Rate, InFlight: c.Concurrency, Timeout: c.Timeout})
	if err != nil {
		return nil, errors.New(flagNames.Replace(err.Error()))
	}
	return conn, nil
}

func (c connection) walker() (*walk.Walker, error) {
	conn, err := c.open()
	if err != nil {
		return nil, err
	}
	return &walk.Walker{Broker: conn.Direct, Concurrency: c.Concurrency, Messages: walk.NewMessages(os.Stderr)}, nil
}
