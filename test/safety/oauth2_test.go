package safety

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/clients"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// An issuer is an OAuth2 server with a certificate from the broker's CA. It gives out tokens that the broker
// accepts, for the role that is the client's ID, and only for the audience and scope of withOAuth2.
type issuer struct {
	*httptest.Server
	secret string
	// down fails every token request.
	down             atomic.Bool
	requests, issued atomic.Int64
}

func newIssuer(t *testing.T, lifetime time.Duration) *issuer {
	i := &issuer{secret: testenv.Secret("secret-" + testenv.UniqueName())}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /realm/.well-known/openid-configuration", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"token_endpoint": "https://%s/realm/issue"}`, r.Host)
	})
	mux.HandleFunc("GET /careless/.well-known/openid-configuration", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"token_endpoint": "http://%s/realm/issue"}`, r.Host)
	})
	mux.HandleFunc("POST /realm/issue", func(w http.ResponseWriter, r *http.Request) {
		i.requests.Add(1)
		w.Header().Set("Content-Type", "application/json")
		id, secret, _ := r.BasicAuth()
		id, secret = cmp.Or(id, r.FormValue("client_id")), cmp.Or(secret, r.FormValue("client_secret"))
		refuse := func(status int, code string) {
			w.WriteHeader(status)
			fmt.Fprintf(w, `{"error": %q, "error_description": "you sent %s"}`, code, secret)
		}
		switch {
		case i.down.Load():
			refuse(http.StatusInternalServerError, secret)
		case secret != i.secret:
			refuse(http.StatusUnauthorized, "invalid_client")
		case r.FormValue("grant_type") != "client_credentials" || r.FormValue("audience") != "pulsar" || r.FormValue("scope") != "read write":
			refuse(http.StatusBadRequest, "invalid_scope")
		default:
			i.issued.Add(1)
			// A token's expiry is rounded down to the second.
			token := broker.TokenUntil(t, id, time.Now().Add(lifetime+time.Second))
			fmt.Fprintf(w, `{"access_token": %q, "token_type": "Bearer", "expires_in": %.0f}`, token, lifetime.Seconds())
		}
	})
	cert, key := broker.CA.Issue(t, "issuer")
	pair, err := tls.X509KeyPair([]byte(cert), []byte(key))
	testenv.Check(t, err)
	i.Server = httptest.NewUnstartedServer(mux)
	i.TLS, i.Config.ErrorLog = &tls.Config{Certificates: []tls.Certificate{pair}}, log.New(io.Discard, "", 0)
	i.StartTLS()
	t.Cleanup(i.Close)
	return i
}

func withOAuth2(issuerURL string) string {
	return `credentials: {oauth2: {issuerURL: "` + issuerURL + `", clientID: $NS, audience: pulsar, scope: read write, clientSecretRef: {name: pulsar, key: token}}}`
}

func (i *issuer) connect(t *testing.T) *clients.Connection {
	c, err := clients.New(clients.Settings{URL: broker.TLSURL, CA: []byte(broker.CA.PEM), OAuth2: &clients.OAuth2{
		IssuerURL: i.URL + "/realm", ClientID: "anyone", ClientSecret: i.secret, Audience: "pulsar", Scope: "read write",
	}}, clients.Limits{})
	testenv.Check(t, err)
	t.Cleanup(c.Close)
	return c
}

func callBroker(t *testing.T, c *clients.Connection) error {
	_, err := c.Read(t.Context(), "/admin/v2/brokers/version")
	return err
}

func TestOAuth2RefusalIsReportedAndANewSecretMendsIt(t *testing.T) {
	t.Parallel()
	m, i := newTeam(t), newIssuer(t, time.Hour)
	m.login(testenv.Secret("wrong-" + testenv.UniqueName()))
	m.config("own", broker.TLSURL, withOAuth2(i.URL+"/realm/"), withCA).WaitFor("Authenticated=False", "Unauthenticated", "credentials.oauth2", "invalid_client")
	m.topic("orders", viaOwn).WaitFor("Ready=False", "Unauthenticated", "invalid_client")

	m.login(i.secret + "\n")
	m.wantWorks("orders", viaOwn)
	if n := i.issued.Load(); n != 1 {
		t.Errorf("%d tokens were issued, want 1", n)
	}
}

func TestOAuth2KeyFileWorks(t *testing.T) {
	t.Parallel()
	m, i := newTeam(t), newIssuer(t, time.Hour)
	keyFile, err := json.Marshal(map[string]string{
		"type": "client_credentials", "issuer_url": i.URL + "/realm", "client_id": m.Name, "client_secret": i.secret, "client_email": "",
	})
	testenv.Check(t, err)
	m.login(string(keyFile))
	m.config("own", broker.TLSURL, "credentials: {oauth2: {audience: pulsar, scope: read write, keySecretRef: {name: pulsar, key: token}}}", withCA)
	m.wantWorks("orders", viaOwn)
}

func TestOAuth2SecretGoesOnlyToAVerifiedIssuer(t *testing.T) {
	t.Parallel()
	m, i := newTeam(t), newIssuer(t, time.Hour)
	m.login(i.secret)

	m.config("unverified", broker.TLSURL, withOAuth2(i.URL+"/realm"), "tls: {insecureSkipVerify: true}").WaitFor("Authenticated=False", "certificate")
	m.config("careless", broker.TLSURL, withOAuth2(i.URL+"/careless"), withCA).WaitFor("Authenticated=False", "token_endpoint", "no https URL")
	m.config("lost", broker.TLSURL, withOAuth2(i.URL+"/lost"), withCA).WaitFor("Authenticated=False", "openid-configuration", "404")
	if n := i.requests.Load(); n != 0 {
		t.Errorf("the secret was sent %d times", n)
	}
}

func TestOAuth2TokenIsSharedAndRenewedBeforeItExpires(t *testing.T) {
	t.Parallel()
	i := newIssuer(t, 10*time.Second)
	c, start := i.connect(t), time.Now()
	var calls sync.WaitGroup
	for range 8 {
		calls.Go(func() {
			if err := callBroker(t, c); err != nil {
				t.Error(err)
			}
		})
	}
	calls.Wait()
	first := c.Secrets()

	testenv.Eventually(t, func() error {
		testenv.Check(t, callBroker(t, c))
		if time.Since(start) < 12*time.Second {
			return fmt.Errorf("the first token may still be good")
		}
		return nil
	})
	if n, most := i.issued.Load(), 1+int64(time.Since(start)/(4*time.Second)); n < 2 || n > most {
		t.Errorf("%d tokens were issued, want 2 to %d", n, most)
	}
	if now := c.Secrets(); len(first) != 2 || !slices.Contains(now, i.secret) || slices.Equal(first, now) {
		t.Errorf("Secrets had %d values, and does not follow the token", len(first))
	}
}

func TestFailingIssuerIsNotHammeredAndRecoveryIsUnaided(t *testing.T) {
	t.Parallel()
	i := newIssuer(t, time.Hour)
	i.down.Store(true)
	c, start := i.connect(t), time.Now()
	for range 500 {
		if err := callBroker(t, c); err == nil || !strings.Contains(err.Error(), "HTTP 500") || strings.Contains(err.Error(), i.secret) {
			t.Fatalf("got %v", err)
		}
	}
	// An attempt sends the secret in both of the ways that issuers take it.
	if n, most := i.requests.Load(), 2*(1+int64(time.Since(start).Seconds())); n > most {
		t.Errorf("the issuer got %d requests, want at most %d", n, most)
	}
	i.down.Store(false)
	testenv.Eventually(t, func() error { return callBroker(t, c) })
}
