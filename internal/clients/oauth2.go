package clients

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

const (
	// assumedLifetime applies to a token that comes without expires_in.
	assumedLifetime = time.Hour
	// maxIssuerBackoff is the longest wait after the issuer fails. It is also the least age at which a token
	// that the broker refuses is replaced.
	maxIssuerBackoff = 30 * time.Second
)

// OAuth2 holds client credentials. The key file supplies what the other fields leave out.
type OAuth2 struct {
	IssuerURL, ClientID, ClientSecret, Audience, Scope string
	KeyFile                                            []byte
}

func (o OAuth2) complete() (OAuth2, error) {
	var file struct {
		IssuerURL    string `json:"issuer_url"`
		ClientID     string `json:"client_id"`
		ClientSecret string `json:"client_secret"`
		Audience     string `json:"audience"`
		Scope        string `json:"scope"`
	}
	// The decoder's error is left out, since it could quote the secret.
	if len(o.KeyFile) > 0 && json.Unmarshal(o.KeyFile, &file) != nil {
		return o, unusable("credentials.oauth2.keySecretRef: must be a JSON object with client_id and client_secret")
	}
	o.IssuerURL, o.ClientID = cmp.Or(o.IssuerURL, file.IssuerURL), cmp.Or(o.ClientID, file.ClientID)
	o.Audience, o.Scope = cmp.Or(o.Audience, file.Audience), cmp.Or(o.Scope, file.Scope)
	o.ClientSecret = cmp.Or(strings.TrimSpace(o.ClientSecret), file.ClientSecret)
	switch {
	case !isWebURL(o.IssuerURL):
		return o, unusable("credentials.oauth2.issuerURL: give an http or https URL, here or as the key file's issuer_url")
	case o.ClientID == "":
		return o, unusable("credentials.oauth2.clientID: give it here or as the key file's client_id")
	case o.ClientSecret == "":
		return o, unusable("credentials.oauth2: give the secret in clientSecretRef or as the key file's client_secret")
	}
	return o, nil
}

// An issuer keeps one access token, and renews it in the background halfway through its life.
//
// oauth2.ReuseTokenSourceWithExpiry cannot take its place. It renews under a lock that ignores the caller's
// deadline, so a slow issuer would stall every call. When an early renewal fails, it fails the call although the old
// token is still good, and then asks the issuer again for each call. It also cannot drop a token that the broker refuses.
type issuer struct {
	url     string
	http    *http.Client
	timeout time.Duration
	// Only the one renewal that is under way changes grant.
	grant *clientcredentials.Config

	mu                      sync.Mutex
	current, previous       string
	issued, renews, expires time.Time
	failure                 error
	backoff                 time.Duration
	renewing                chan struct{}
}

func newIssuer(o OAuth2, ca []byte, timeout time.Duration) (*issuer, error) {
	o, err := o.complete()
	if err != nil {
		return nil, err
	}
	// An issuer often has a public certificate while the broker has a private one, so both kinds are trusted.
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	roots.AppendCertsFromPEM(ca)
	grant := &clientcredentials.Config{ClientID: o.ClientID, ClientSecret: o.ClientSecret, Scopes: strings.Fields(o.Scope)}
	if o.Audience != "" {
		grant.EndpointParams = url.Values{"audience": {o.Audience}}
	}
	client := &http.Client{Transport: keepAlive(&tls.Config{RootCAs: roots}, 1), CheckRedirect: checkRedirect}
	return &issuer{url: strings.TrimRight(o.IssuerURL, "/"), http: client, timeout: timeout, grant: grant}, nil
}

func checkRedirect(req *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects || downgrades(via[len(via)-1].URL, req.URL) {
		return errors.New("the issuer redirects too often, or from https to http")
	}
	return nil
}

func (i *issuer) token(ctx context.Context) (string, error) {
	i.mu.Lock()
	now := time.Now()
	if i.renewing == nil && !now.Before(i.renews) {
		i.renewing = make(chan struct{})
		go i.renew(context.WithoutCancel(ctx))
	}
	if renewing := i.renewing; renewing != nil && !now.Before(i.expires) {
		i.mu.Unlock()
		select {
		case <-renewing:
		case <-ctx.Done():
			return "", i.unauthenticated(ctx.Err())
		}
		i.mu.Lock()
	}
	defer i.mu.Unlock()
	if i.failure != nil && !now.Before(i.expires) {
		return "", i.failure
	}
	return i.current, nil
}

func (i *issuer) refused() {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.failure == nil && time.Since(i.issued) > maxIssuerBackoff {
		i.renews = time.Time{}
	}
}

func (i *issuer) secrets() []string {
	i.mu.Lock()
	defer i.mu.Unlock()
	return []string{i.grant.ClientSecret, i.current, i.previous}
}

func (i *issuer) renew(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, i.timeout)
	defer cancel()
	token, err := i.fetch(ctx)
	i.http.CloseIdleConnections()

	i.mu.Lock()
	defer i.mu.Unlock()
	close(i.renewing)
	i.renewing = nil
	now := time.Now()
	if err != nil {
		i.backoff = min(max(2*i.backoff, time.Second), maxIssuerBackoff)
		i.failure, i.renews = i.unauthenticated(err), now.Add(i.backoff)
		return
	}
	lifetime := assumedLifetime
	if !token.Expiry.IsZero() {
		lifetime = max(token.Expiry.Sub(now), time.Second)
	}
	i.previous, i.current, i.failure, i.backoff = i.current, token.AccessToken, nil, 0
	i.issued, i.renews, i.expires = now, now.Add(lifetime/2), now.Add(lifetime-lifetime/10)
}

// errorCodes are those of RFC 6749. The rest of a refusal is left out, since it may echo the secret.
var errorCodes = []string{
	"invalid_request", "invalid_client", "invalid_grant", "unauthorized_client", "unsupported_grant_type", "invalid_scope", "access_denied",
}

func (i *issuer) fetch(ctx context.Context) (token *oauth2.Token, err error) {
	if i.grant.TokenURL == "" {
		if i.grant.TokenURL, err = i.discover(ctx); err != nil {
			return nil, err
		}
	}
	token, err = i.grant.Token(context.WithValue(ctx, oauth2.HTTPClient, i.http))
	if err == nil {
		return token, nil
	}
	// The endpoint may have moved, so the next attempt discovers it again.
	i.grant.TokenURL = ""
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		code := "refused"
		if slices.Contains(errorCodes, refusal.ErrorCode) {
			code = refusal.ErrorCode
		}
		return nil, fmt.Errorf("%s (HTTP %d)", code, refusal.Response.StatusCode)
	}
	if _, ok := errors.AsType[*url.Error](err); ok {
		return nil, err
	}
	return nil, errors.New("its reply holds no access_token")
}

func (i *issuer) discover(ctx context.Context) (string, error) {
	const path = "/.well-known/openid-configuration"
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, i.url+path, nil)
	if err != nil {
		return "", err
	}
	resp, err := i.http.Do(req)
	if err != nil {
		return "", err
	}
	defer func() { _ = resp.Body.Close() }()
	var document struct {
		TokenEndpoint string `json:"token_endpoint"`
	}
	err = json.NewDecoder(io.LimitReader(resp.Body, 1<<20)).Decode(&document)
	if err != nil || document.TokenEndpoint == "" {
		return "", fmt.Errorf("%s names no token_endpoint (HTTP %d)", path, resp.StatusCode)
	}
	if endpoint, err := url.Parse(document.TokenEndpoint); err != nil || downgrades(req.URL, endpoint) {
		return "", fmt.Errorf("the token_endpoint in %s is no https URL", path)
	}
	return document.TokenEndpoint, nil
}

func (i *issuer) unauthenticated(err error) error {
	// The local port differs for each attempt, and would rewrite the status at every retry.
	if socket, ok := errors.AsType[*net.OpError](err); ok {
		err = socket.Err
	}
	return reason.New(v1alpha1.ReasonUnauthenticated, "credentials.oauth2: no token from %s: %w", i.url, err)
}
