package testenv

import (
	"crypto/rand"
	"maps"
	"path/filepath"
	"strconv"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// Superuser is the role with all rights on a secure broker.
const Superuser = "admin"

// security holds the keys that the brokers of a secure cluster share.
type security struct {
	// CA signed the broker's certificate, and the broker trusts the clients that it signs.
	CA *CA

	tokenKey, adminToken string
}

func newSecurity(t T, o PulsarOptions) security {
	t.Helper()
	if !o.Secure {
		return security{}
	}
	s := security{CA: NewCA(t), tokenKey: rand.Text() + rand.Text()}
	s.adminToken = s.Token(t, Superuser)
	return s
}

// Token signs a token for a role, valid for a day.
func (s security) Token(t T, role string) string {
	t.Helper()
	return s.TokenUntil(t, role, time.Now().Add(24*time.Hour))
}

// TokenUntil signs a token that expires at the given time.
func (s security) TokenUntil(t T, role string, expiry time.Time) string {
	t.Helper()
	claims := jwt.RegisteredClaims{Subject: role, ID: UniqueName(), ExpiresAt: jwt.NewNumericDate(expiry)}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(s.tokenKey))
	Check(t, err)
	return Secret(token)
}

// secure turns on tokens, client certificates, authorization and a TLS port.
func (p *Pulsar) secure(t T, conf Conf) {
	t.Helper()
	port := FreePort(t)
	p.TLSURL = "https://" + loopback(port)
	cert, key := p.CA.Issue(t, "broker")
	file := func(name, content string) string { return WriteFile(t, filepath.Join(p.dir, name), content) }
	const providers = "org.apache.pulsar.broker.authentication.AuthenticationProvider"
	maps.Copy(conf, Conf{
		"authenticationEnabled":                "true",
		"authorizationEnabled":                 "true",
		"authenticationProviders":              providers + "Token," + providers + "Tls",
		"tokenSecretKey":                       "file://" + file("token.key", p.tokenKey),
		"superUserRoles":                       Superuser,
		"brokerClientAuthenticationPlugin":     "org.apache.pulsar.client.impl.auth.AuthenticationToken",
		"brokerClientAuthenticationParameters": "token:" + p.adminToken,
		"webServicePortTls":                    strconv.Itoa(port),
		"tlsCertificateFilePath":               file("tls.crt", cert),
		"tlsKeyFilePath":                       file("tls.key", key),
		"tlsTrustCertsFilePath":                file("ca.crt", p.CA.PEM),
	})
}
