// Package clients turns a config's settings into a connection to Pulsar's admin API. It needs no Kubernetes.
package clients

import (
	"cmp"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// Settings say where a cluster is and how to authenticate to it.
type Settings struct {
	URL, Token string
	OAuth2     *OAuth2
	// Certificate, Key and CA are in PEM.
	Certificate, Key, CA []byte
	InsecureSkipVerify   bool
}

// Limits keep one connection from flooding a broker. A zero value gets a default.
type Limits struct {
	// Rate is the most calls a second.
	Rate float64
	// InFlight is the most calls at once.
	InFlight int
	// Timeout is the deadline of one call, including the wait for its turn and any redirects.
	Timeout time.Duration
}

// A Connection calls one cluster with one credential.
type Connection struct {
	*pulsar.Client
	// ID is a digest of the settings, so it changes whenever one of them does.
	ID string
	// CA holds the trusted certificates from the settings, in PEM.
	CA []byte

	transport *transport
	key       string
}

// New checks settings and returns a Connection. It makes no call.
func New(s Settings, l Limits) (*Connection, error) {
	l = Limits{Rate: cmp.Or(l.Rate, 1000), InFlight: cmp.Or(l.InFlight, 16), Timeout: cmp.Or(l.Timeout, 30*time.Second)}
	if !isWebURL(s.URL) {
		return nil, unusable("webServiceURL: must be an http or https URL with no user, query or fragment")
	}
	tlsConfig, err := s.tlsConfig()
	if err != nil {
		return nil, err
	}
	bearer, err := s.bearer(l.Timeout)
	if err != nil {
		return nil, err
	}
	trustOnly := tlsConfig.Clone()
	trustOnly.Certificates = nil
	t := &transport{
		next:        keepAlive(tlsConfig, l.InFlight),
		bare:        keepAlive(trustOnly, l.InFlight),
		bearer:      bearer,
		timeout:     l.Timeout,
		pace:        newPace(l),
		sizeClasses: newSizeClasses(),
		slots:       make(slots, l.InFlight),
		statusSlots: make(slots, maxStatusCalls),
		retrySlots:  make(slots, max(l.InFlight/2, 1)),
	}
	return &Connection{Client: pulsar.NewClient(s.URL, t), ID: s.digest(), CA: s.CA, transport: t, key: strings.TrimSpace(string(s.Key))}, nil
}

// Close closes the sockets. Calls that are under way finish first.
func (c *Connection) Close() {
	c.transport.next.CloseIdleConnections()
	c.transport.bare.CloseIdleConnections()
}

// Token returns the token from the settings, if they have one.
func (c *Connection) Token() string {
	token, _ := c.transport.bearer.(fixedToken)
	return string(token)
}

// Secrets returns every credential that the connection holds now.
func (c *Connection) Secrets() []string {
	return slices.DeleteFunc(append(c.transport.bearer.secrets(), c.key), func(s string) bool { return s == "" })
}

// NormalizeURL returns the same text for URLs that differ only in case, a default port or trailing slashes.
func NormalizeURL(raw string) string {
	u, err := url.Parse(raw)
	if err != nil {
		return raw
	}
	defaultPort := ":80"
	if u.Scheme == "https" {
		defaultPort = ":443"
	}
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort) + strings.TrimRight(u.EscapedPath(), "/")
}

func (s Settings) digest() string {
	o := cmp.Or(s.OAuth2, &OAuth2{})
	h := sha256.New()
	_, _ = fmt.Fprintln(h, s.InsecureSkipVerify, s.OAuth2 != nil)
	for _, part := range []string{
		s.URL, s.Token, string(s.Certificate), string(s.Key), string(s.CA),
		o.IssuerURL, o.ClientID, o.ClientSecret, o.Audience, o.Scope, string(o.KeyFile),
	} {
		_, _ = fmt.Fprintf(h, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(h.Sum(nil))
}

func (s Settings) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{InsecureSkipVerify: s.InsecureSkipVerify}
	if len(s.CA) > 0 {
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(s.CA) {
			return nil, unusable("tls.caSecretRef: holds no certificate in PEM")
		}
	}
	if len(s.Certificate)+len(s.Key) > 0 {
		pair, err := tls.X509KeyPair(s.Certificate, s.Key)
		if err != nil {
			return nil, unusable("credentials.clientCertificate: %w", err)
		}
		if !strings.HasPrefix(NormalizeURL(s.URL), "https:") {
			return nil, unusable("credentials.clientCertificate: needs an https webServiceURL")
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

func (s Settings) bearer(timeout time.Duration) (bearer, error) {
	if s.OAuth2 != nil {
		return newIssuer(*s.OAuth2, s.CA, timeout)
	}
	token := strings.TrimSpace(s.Token)
	if strings.ContainsFunc(token, unicode.IsControl) {
		return nil, unusable("credentials.token: must be one line of text")
	}
	return fixedToken(token), nil
}

func keepAlive(config *tls.Config, sockets int) *http.Transport {
	return &http.Transport{
		Proxy:                  http.ProxyFromEnvironment,
		TLSClientConfig:        config,
		TLSHandshakeTimeout:    10 * time.Second,
		MaxIdleConnsPerHost:    sockets,
		MaxResponseHeaderBytes: pulsar.SmallReply,
		// A broker closes an idle socket after 30 seconds, and a write sent at that moment would fail.
		IdleConnTimeout: 25 * time.Second,
		// Most replies are a few bytes, and compressing them costs the broker more than it saves.
		DisableCompression: true,
	}
}

func isWebURL(raw string) bool {
	u, err := url.Parse(raw)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && u.User == nil && !strings.ContainsAny(raw, "?#")
}

func unusable(format string, args ...any) error {
	return reason.New(v1alpha1.ReasonConfigUnusable, format, args...)
}
