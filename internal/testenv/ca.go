package testenv

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"time"

	"k8s.io/client-go/util/cert"
)

// A CA is a private certificate authority.
type CA struct {
	// PEM is its certificate.
	PEM string

	cert *x509.Certificate
	key  *rsa.PrivateKey
}

// NewCA makes a certificate authority.
func NewCA(t T) *CA {
	t.Helper()
	key := newKey(t)
	root, err := cert.NewSelfSignedCACert(cert.Config{CommonName: UniqueName()}, key)
	Check(t, err)
	return &CA{PEM: encodePEM("CERTIFICATE", root.Raw), cert: root, key: key}
}

// Issue signs a certificate for a client, or for a server on loopback. To a broker, name is the client's role.
func (ca *CA) Issue(t T, name string) (certPEM, keyPEM string) {
	t.Helper()
	key := newKey(t)
	der, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{
		Subject:     pkix.Name{CommonName: name},
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().AddDate(1, 0, 0),
		KeyUsage:    x509.KeyUsageDigitalSignature | x509.KeyUsageKeyEncipherment,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}, ca.cert, key.Public(), ca.key)
	Check(t, err)
	pkcs8, err := x509.MarshalPKCS8PrivateKey(key)
	Check(t, err)
	return encodePEM("CERTIFICATE", der), Secret(encodePEM("PRIVATE KEY", pkcs8))
}

// newKey makes an RSA key, the one kind that every broker version reads.
func newKey(t T) *rsa.PrivateKey {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	Check(t, err)
	return key
}

func encodePEM(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}
