package lab

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"time"
)

// CA is a certificate authority. Its certificate, and all that it issues, lie under Dir.
type CA struct {
	Dir      string
	CertFile string

	t    TB
	cert *x509.Certificate
	key  *ecdsa.PrivateKey
}

// Subject describes a certificate, which is good for both servers and clients.
type Subject struct {
	Name     string    // the common name: to Kubernetes, the user
	Groups   []string  // the organizations
	Hosts    []string  // IP addresses and DNS names
	NotAfter time.Time // by default, a year from now
}

// KeyPair names a certificate and its key, both in PEM.
type KeyPair struct {
	CertFile string
	KeyFile  string
}

// NewCA makes an authority that nothing trusts yet.
func NewCA(t TB, name string) *CA {
	t.Helper()
	ca := &CA{Dir: t.TempDir(), t: t, key: newKey(t)}
	ca.cert = template(Subject{Name: name})
	ca.cert.IsCA, ca.cert.KeyUsage = true, x509.KeyUsageCertSign
	ca.CertFile = filepath.Join(ca.Dir, "ca.crt")
	var err error
	ca.cert, err = x509.ParseCertificate(ca.sign(ca.CertFile, ca.cert, ca.key))
	Must(t, err)
	return ca
}

// Issue makes a key and a certificate in a new folder.
func (ca *CA) Issue(subject Subject) KeyPair {
	ca.t.Helper()
	dir, err := os.MkdirTemp(ca.Dir, "")
	Must(ca.t, err)
	pair := KeyPair{CertFile: filepath.Join(dir, "tls.crt"), KeyFile: filepath.Join(dir, "tls.key")}
	key := newKey(ca.t)
	ca.sign(pair.CertFile, template(subject), key)
	der, err := x509.MarshalECPrivateKey(key)
	Must(ca.t, err)
	writePEM(ca.t, pair.KeyFile, "EC PRIVATE KEY", der)
	return pair
}

// TLSConfig trusts this authority alone and presents the given certificates, as a client or a server.
func (ca *CA) TLSConfig(pairs ...KeyPair) *tls.Config {
	ca.t.Helper()
	pool := x509.NewCertPool()
	pool.AddCert(ca.cert)
	config := &tls.Config{RootCAs: pool, ClientCAs: pool, MinVersion: tls.VersionTLS12}
	for _, pair := range pairs {
		cert, err := tls.LoadX509KeyPair(pair.CertFile, pair.KeyFile)
		Must(ca.t, err)
		config.Certificates = append(config.Certificates, cert)
	}
	return config
}

// AnyServer verifies nothing, for a server that signs its own certificate.
func AnyServer() *tls.Config {
	return &tls.Config{InsecureSkipVerify: true}
}

func (ca *CA) sign(path string, cert *x509.Certificate, key *ecdsa.PrivateKey) []byte {
	ca.t.Helper()
	der, err := x509.CreateCertificate(rand.Reader, cert, ca.cert, key.Public(), ca.key)
	Must(ca.t, err)
	writePEM(ca.t, path, "CERTIFICATE", der)
	return der
}

func template(subject Subject) *x509.Certificate {
	cert := &x509.Certificate{
		Subject:               pkix.Name{CommonName: subject.Name, Organization: subject.Groups},
		NotBefore:             time.Now().AddDate(-1, 0, 0),
		NotAfter:              subject.NotAfter,
		KeyUsage:              x509.KeyUsageDigitalSignature,
		ExtKeyUsage:           []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
		BasicConstraintsValid: true,
	}
	if cert.NotAfter.IsZero() {
		cert.NotAfter = time.Now().AddDate(1, 0, 0)
	}
	for _, host := range subject.Hosts {
		if ip := net.ParseIP(host); ip != nil {
			cert.IPAddresses = append(cert.IPAddresses, ip)
		} else {
			cert.DNSNames = append(cert.DNSNames, host)
		}
	}
	return cert
}

func newKey(t TB) *ecdsa.PrivateKey {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	Must(t, err)
	return key
}

func writePEM(t TB, path, kind string, der []byte) {
	t.Helper()
	Replace(t, path, string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})))
}

// servingCert is valid at a host's address and on plain loopback.
func (l *Lab) servingCert(name string, host Host) KeyPair {
	l.t.Helper()
	return l.CA.Issue(Subject{Name: name, Hosts: []string{host.IP, "127.0.0.1", "::1", "localhost"}})
}
