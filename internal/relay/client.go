package relay

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/common/version"

	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
)

var (
	errNoCredential  = errors.New("the relay has no credential for it")
	errClientExpired = errors.New("the relay's client certificate has expired")
)

// access says how to talk to an upstream.
type access struct {
	token bool // send the relay's own token
	// verify the server. Components make up their own certificates, which nothing can verify.
	verify bool
	keys   keyFiles
	grpc   bool
}

func (a access) ownHostOnly() bool { return a.token || !a.verify }

// client makes every request that leaves the relay, but for those to the API
// server. It follows no redirect and uses no proxy.
//
// It reads its files for each request. Unlike prometheus/common's reloading
// transport, it keeps to pkiDirs, and keeps the last good keys through a rotation.
type client struct {
	access access
	dirs   pkiDirs
	token  ownToken
	logger *slog.Logger

	mu         sync.Mutex // guards the rest
	pem        keyPEM
	transport  *http.Transport // nil until the keys have been good once
	connected  time.Time
	expiry     time.Time
	failureLog failureLog
}

// get is a protocol.Get.
func (c *client) get(ctx context.Context, url string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return nil, err
	}
	return c.do(request)
}

func (c *client) do(request *http.Request) (*http.Response, error) {
	transport, err := c.reload()
	if err != nil {
		return nil, err
	}
	if c.access.token {
		if request.URL.Scheme != "https" {
			return nil, fmt.Errorf("%w: a token travels only over HTTPS", errNoCredential)
		}
		token, err := c.token.read()
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errNoCredential, err)
		}
		request.Header.Set("Authorization", "Bearer "+token)
	}
	request.Header.Set("User-Agent", "control-plane-exporter-relay/"+version.Version)
	sent := time.Now()
	response, err := transport.RoundTrip(request)
	if err == nil && c.access.token && response.StatusCode == http.StatusUnauthorized {
		c.token.refused(sent)
	}
	// Servers word this refusal in many ways, or just hang up.
	if expiry := c.certificateExpiry(); err != nil && !expiry.IsZero() && expiry.Before(time.Now()) && !isDialError(err) {
		err = fmt.Errorf("%w: %s, on %s: %w", errClientExpired, c.access.keys.Cert, expiry.UTC().Format(time.RFC3339), err)
	}
	return response, err
}

// reload returns a transport with the newest good keys.
func (c *client) reload() (*http.Transport, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	pem, err := c.dirs.readKeys(c.access.keys)
	if err == nil && (c.transport == nil || pem != c.pem) {
		err = c.use(pem)
	}
	if c.transport == nil {
		return nil, fmt.Errorf("%w: %w", errNoCredential, err)
	}
	c.failureLog.note(c.logger, err, "Keeping the previous keys", "Reading the keys again")
	if time.Since(c.connected) > netaddr.ConnectionLifetime {
		c.connected = time.Now()
		c.transport.CloseIdleConnections()
	}
	return c.transport, nil
}

func (c *client) use(pem keyPEM) error {
	cfg, err := pem.tlsConfig(c.access.keys)
	if err != nil {
		return err
	}
	if len(cfg.Certificates) > 0 {
		c.expiry = cfg.Certificates[0].Leaf.NotAfter
	}
	if c.transport != nil {
		c.transport.CloseIdleConnections() // busy ones close as they finish
	}
	c.pem, c.transport = pem, newTransport(c.access, cfg)
	return nil
}

func newTransport(a access, cfg *tls.Config) *http.Transport {
	cfg.InsecureSkipVerify = !a.verify
	var protocols http.Protocols
	protocols.SetHTTP1(!a.grpc)
	protocols.SetHTTP2(a.grpc)
	protocols.SetUnencryptedHTTP2(a.grpc)
	return &http.Transport{
		DialContext:            newDialer(a.ownHostOnly()).DialContext,
		TLSClientConfig:        cfg,
		TLSHandshakeTimeout:    dialTimeout,
		Protocols:              &protocols,
		DisableKeepAlives:      a.grpc, // HTTP/2 would go on using a connection that hangs
		DisableCompression:     true,   // the caller's encoding passes through untouched
		MaxIdleConnsPerHost:    8,
		IdleConnTimeout:        time.Minute,
		MaxResponseHeaderBytes: maxHeaderBytes,
	}
}

// usable reports whether the keys have ever been good.
func (c *client) usable() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.transport != nil
}

// certificateExpiry is zero where no certificate is in use.
func (c *client) certificateExpiry() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.expiry
}
