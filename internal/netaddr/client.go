package netaddr

import (
	"context"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	promconfig "github.com/prometheus/common/config"
)

// ConnectionLifetime is how long a connection is reused. Only a new handshake shows that a certificate was rotated.
const ConnectionLifetime = time.Minute

// dialTimeout ends a dial that has outlived its request, which net/http lets run on.
const dialTimeout = 10 * time.Second

// Client asks one other host, again and again. It dials only what Guard allows, follows no redirect, and uses no proxy.
type Client struct {
	lifetime context.Context
	tls      promconfig.TLSConfig

	mu        sync.Mutex   // guards the rest
	http      *http.Client // made at the first request, so that a missing file is tried again
	connected time.Time
}

// NewClient returns a client that keeps its connection between requests, until the context ends.
func NewClient(lifetime context.Context, tls promconfig.TLSConfig) *Client {
	return &Client{lifetime: lifetime, tls: tls}
}

// Get returns the answer, whatever its status. The context bounds the time, and the caller closes the body.
func (c *Client) Get(ctx context.Context, url string) (*http.Response, error) {
	client, err := c.prepare()
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return nil, err
	}
	return client.Do(request)
}

func (c *Client) prepare() (*http.Client, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.http == nil {
		dialer := &net.Dialer{Control: Guard, Timeout: dialTimeout}
		client, err := promconfig.NewClientFromConfig(promconfig.HTTPClientConfig{TLSConfig: c.tls}, "probe", promconfig.WithDialContextFunc(dialer.DialContext))
		if err != nil {
			return nil, err
		}
		c.http = client
		context.AfterFunc(c.lifetime, client.CloseIdleConnections)
	}
	if time.Since(c.connected) > ConnectionLifetime {
		c.connected = time.Now()
		c.http.CloseIdleConnections()
	}
	return c.http, nil
}

// Read is Get for a short answer. It returns the first limit bytes of the body.
func (c *Client) Read(ctx context.Context, url string, limit int64) (status int, body []byte, err error) {
	response, err := c.Get(ctx, url)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err = io.ReadAll(io.LimitReader(response.Body, limit))
	return response.StatusCode, body, err
}
