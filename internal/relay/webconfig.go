package relay

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/prometheus/common/config/secret"
	"github.com/prometheus/exporter-toolkit/web"
	"go.yaml.in/yaml/v2"
	certutil "k8s.io/client-go/util/cert"
)

const selfSignedLifetime = 10 * 365 * 24 * time.Hour

// webConfig turns exporter-toolkit's file into the listeners' TLS. The toolkit's
// own server will not do: without a certificate in the file, it speaks plain HTTP.
type webConfig struct {
	path   string
	auth   Auth
	logger *slog.Logger

	mu         sync.Mutex // guards the rest
	cert, key  []byte     // self-signed, in PEM; made when first needed
	tls        *tls.Config
	headers    map[string]string
	failureLog failureLog
}

func newWebConfig(path string, auth Auth, logger *slog.Logger) (*webConfig, error) {
	w := &webConfig{path: path, auth: auth, logger: logger}
	return w, w.load()
}

// forClient reads the files again for each connection, and keeps the last good ones.
func (w *webConfig) forClient(*tls.ClientHelloInfo) (*tls.Config, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.path != "" {
		w.failureLog.note(w.logger, w.load(), "Keeping the previous web config", "Reading the web config again")
	}
	return w.tls, nil
}

func (w *webConfig) responseHeaders() map[string]string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.headers
}

func (w *webConfig) load() error {
	file, err := readWebFile(w.path)
	if err != nil {
		return fmt.Errorf("--web.config.file %s: %w", w.path, err)
	}
	settings := &file.TLSConfig
	if settings.TLSCert == "" && settings.TLSCertPath == "" && settings.TLSKey == "" && settings.TLSKeyPath == "" {
		if w.cert == nil { // it hides tokens from onlookers, and proves nothing
			w.cert, w.key, err = certutil.GenerateSelfSignedCertKeyWithOptions(certutil.SelfSignedCertKeyOptions{
				Host: "localhost", AlternateIPs: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback}, MaxAge: selfSignedLifetime,
			})
			if err != nil {
				return err
			}
		}
		settings.TLSCert, settings.TLSKey = string(w.cert), secret.Secret(w.key)
	}
	cfg, err := web.ConfigToTLSConfig(settings)
	if err != nil {
		return fmt.Errorf("--web.config.file %s: %w; check its tls_server_config", w.path, err)
	}
	// With no CA of its own, Go would trust the system's, and so any public certificate.
	if w.auth.clientCert && (cfg.ClientAuth < tls.VerifyClientCertIfGiven || cfg.ClientCAs == nil || cfg.ClientCAs.Equal(x509.NewCertPool())) {
		return errors.New("--relay.auth=client-cert needs a --web.config.file whose tls_server_config has " +
			"client_auth_type: VerifyClientCertIfGiven, and a client_ca_file that holds the callers' CA in PEM")
	}
	// The pair is fixed now, so that a rotation cannot come between this check and the handshake.
	pair, err := cfg.GetCertificate(nil)
	if err != nil {
		return fmt.Errorf("--web.config.file %s: %w", w.path, err)
	}
	cfg.GetCertificate, cfg.Certificates = nil, []tls.Certificate{*pair}
	cfg.SessionTicketsDisabled = true // a resumed session would skip client_allowed_sans
	if checkNames := cfg.VerifyPeerCertificate; checkNames != nil {
		cfg.VerifyPeerCertificate = func(raw [][]byte, chains [][]*x509.Certificate) error {
			if len(raw) == 0 {
				return nil // the toolkit would panic; admit decides about this caller
			}
			return checkNames(raw, chains)
		}
	}
	w.tls, w.headers = cfg, file.HTTPConfig.Header
	return nil
}

func readWebFile(path string) (web.Config, error) {
	file := web.Config{TLSConfig: web.TLSConfig{MinVersion: tls.VersionTLS12}}
	if path == "" {
		return file, nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return file, err
	}
	if err := yaml.UnmarshalStrict(content, &file); err != nil {
		return file, err
	}
	if len(file.Users) > 0 || file.RateLimiterConfig.Interval != 0 {
		return file, errors.New("the relay takes neither basic_auth_users nor rate_limit; remove them, and choose callers with --relay.auth")
	}
	file.TLSConfig.SetDirectory(filepath.Dir(path))
	return file, nil
}
