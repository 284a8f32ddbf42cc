package clients

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

func TestBadSettingsNameTheFieldAndNotTheSecret(t *testing.T) {
	const url, secret = "https://pulsar.invalid", "hunter2"
	keyFile := func(text string) Settings { return Settings{URL: url, OAuth2: &OAuth2{KeyFile: []byte(text)}} }
	for _, c := range []struct {
		field    string
		settings Settings
	}{
		{"webServiceURL", Settings{URL: "pulsar://pulsar.invalid:6650"}},
		{"webServiceURL", Settings{URL: "https://me:" + secret + "@pulsar.invalid"}},
		{"webServiceURL", Settings{URL: url + "?token=" + secret}},
		{"credentials.token", Settings{URL: url, Token: secret + "\nX-Role: admin"}},
		{"tls.caSecretRef", Settings{URL: url, CA: []byte(secret)}},
		{"credentials.clientCertificate", Settings{URL: url, Certificate: []byte(secret), Key: []byte(secret)}},
		{"keySecretRef", keyFile(secret)},
		{"issuerURL", keyFile(`{"client_id": "me", "client_secret": "hunter2"}`)},
		{"clientID", keyFile(`{"issuer_url": "https://issuer.invalid", "client_secret": "hunter2"}`)},
		{"client_secret", keyFile(`{"issuer_url": "https://issuer.invalid", "client_id": "me"}`)},
	} {
		_, err := New(c.settings, Limits{})
		if reason.Of(err) != v1alpha1.ReasonConfigUnusable || !strings.Contains(err.Error(), c.field) || strings.Contains(err.Error(), secret) {
			t.Errorf("%s: got %v", c.field, err)
		}
	}
}

func TestSpellingsOfOneURLAreOneCluster(t *testing.T) {
	for raw, want := range map[string]string{
		"HTTPS://Pulsar.Example.com:443/": "https://pulsar.example.com",
		"http://pulsar:80":                "http://pulsar",
		"http://pulsar:8080//":            "http://pulsar:8080",
		"http://pulsar:443":               "http://pulsar:443",
		"https://[::1]:443/East/":         "https://[::1]/East",
	} {
		if got := NormalizeURL(raw); got != want {
			t.Errorf("NormalizeURL(%q) = %q, want %q", raw, got, want)
		}
	}
}

func TestEverySettingChangesTheID(t *testing.T) {
	x := []byte("x")
	var ids []string
	for _, s := range []Settings{
		{}, {URL: "x"}, {Token: "x"}, {Certificate: x}, {Key: x}, {CA: x}, {InsecureSkipVerify: true}, {OAuth2: &OAuth2{}},
		{OAuth2: &OAuth2{IssuerURL: "x"}}, {OAuth2: &OAuth2{ClientID: "x"}}, {OAuth2: &OAuth2{ClientSecret: "x"}},
		{OAuth2: &OAuth2{Audience: "x"}}, {OAuth2: &OAuth2{Scope: "x"}}, {OAuth2: &OAuth2{KeyFile: x}},
	} {
		if slices.Contains(ids, s.digest()) {
			t.Errorf("%+v has the ID of other settings", s)
		}
		ids = append(ids, s.digest())
	}
}

func TestPoolKeepsASocketUntilTheCredentialChangesOrTheConfigGoes(t *testing.T) {
	s, pool := serve(t, succeed), NewPool(Limits{})
	call := func(token string) {
		t.Helper()
		c, err := pool.Get("default", Settings{URL: s.URL, Token: token})
		if err != nil {
			t.Fatal(err)
		}
		if mustRead(t, c); !slices.Equal(c.Secrets(), []string{token}) {
			t.Errorf("the connection holds %q, want %q", c.Secrets(), token)
		}
	}
	// Well before an idle socket would close by itself.
	wantSockets := func(opened, closed int64) {
		t.Helper()
		for deadline := time.Now().Add(15 * time.Second); s.opened.Load() != opened || s.closed.Load() != closed; time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("%d sockets opened and %d closed, want %d and %d", s.opened.Load(), s.closed.Load(), opened, closed)
			}
		}
	}
	call("old")
	call("old")
	wantSockets(1, 0)
	call("new")
	wantSockets(2, 1)
	pool.Drop("default")
	wantSockets(2, 2)
}
