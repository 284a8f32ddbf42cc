package clients

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

func echoCredentials(w http.ResponseWriter, r *http.Request) {
	fmt.Fprintf(w, "%q", r.Header.Get("Authorization"))
	if r.TLS != nil && len(r.TLS.PeerCertificates) > 0 {
		fmt.Fprint(w, " and a certificate")
	}
}

func expectCredentials(ctx context.Context, t *testing.T, c *Connection, want string) {
	t.Helper()
	if got, err := c.Do(ctx, pulsar.Call{Method: http.MethodPut, Path: "/"}); err != nil || string(got) != want {
		t.Errorf("the broker got %s, %v; want %s", got, err, want)
	}
}

func TestAnotherTokenGoesWithoutTheClientCertificate(t *testing.T) {
	serveTLS := func(handle http.HandlerFunc) *server {
		s := newServer(t, handle)
		s.TLS = &tls.Config{ClientAuth: tls.RequestClientCert}
		s.StartTLS()
		return s
	}
	owner := serveTLS(echoCredentials)
	first := serveTLS(redirect(owner.URL, http.StatusTemporaryRedirect))
	key, err := x509.MarshalPKCS8PrivateKey(owner.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: owner.Certificate().Raw})
	c := connect(t, Settings{URL: first.URL, CA: certificate, Certificate: certificate, Key: pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})}, Limits{})

	// The second round finds the sockets of the first.
	for range 2 {
		expectCredentials(t.Context(), t, c, `"" and a certificate`)
		expectCredentials(WithToken(t.Context(), "team"), t, c, `"Bearer team"`)
	}
	if _, err := connect(t, Settings{URL: first.URL}, Limits{}).Read(WithToken(t.Context(), "team"), "/"); err == nil {
		t.Error("the token went to a broker whose certificate is not trusted")
	}
}

func TestAnotherTokenNeverFallsBackToTheConfigs(t *testing.T) {
	broker, issuer := serve(t, echoCredentials), serve(t, succeed)
	for _, s := range []Settings{
		{URL: broker.URL, Token: "provider"},
		{URL: broker.URL, OAuth2: &OAuth2{IssuerURL: issuer.URL, ClientID: "provider", ClientSecret: "secret"}},
	} {
		c := connect(t, s, Limits{})
		expectCredentials(WithToken(t.Context(), "team"), t, c, `"Bearer team"`)
		expectCredentials(WithToken(t.Context(), ""), t, c, `""`)
	}
	if n := issuer.requests.Load(); n > 0 {
		t.Errorf("the issuer got %d calls", n)
	}
}

func TestAnotherTokenPassesTheFence(t *testing.T) {
	broker, fenced := serve(t, succeed), errors.New("fenced")
	ctx := pulsar.WithFence(WithToken(t.Context(), "team"), func(context.Context) error { return fenced })
	_, err := connect(t, Settings{URL: broker.URL}, Limits{}).Do(ctx, pulsar.Call{Method: http.MethodPut, Path: "/"})
	if !errors.Is(err, fenced) || broker.requests.Load() > 0 {
		t.Errorf("got %v after %d calls, want the fence's error and none", err, broker.requests.Load())
	}
}
