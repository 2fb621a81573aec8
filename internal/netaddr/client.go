package netaddr

import (
	"context"
	"io"
	"net"
	"net/http"

	promconfig "github.com/prometheus/common/config"
)

// Client asks one other host, again and again. It dials only what Guard allows, follows no redirect, and uses no proxy.
// It is not safe for concurrent use.
type Client struct {
	lifetime context.Context
	tls      promconfig.TLSConfig
	http     *http.Client // made at the first request, so that a missing file is tried again
}

// NewClient returns a client that keeps its connection between requests, until the context ends.
func NewClient(lifetime context.Context, tls promconfig.TLSConfig) *Client {
	return &Client{lifetime: lifetime, tls: tls}
}

// Get returns the answer, whatever its status. The context bounds the time, and the caller closes the body.
func (c *Client) Get(ctx context.Context, url string) (*http.Response, error) {
	if c.http == nil {
		dialer := &net.Dialer{Control: Guard}
		client, err := promconfig.NewClientFromConfig(promconfig.HTTPClientConfig{TLSConfig: c.tls}, "probe", promconfig.WithDialContextFunc(dialer.DialContext))
		if err != nil {
			return nil, err
		}
		c.http = client
		context.AfterFunc(c.lifetime, client.CloseIdleConnections)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return nil, err
	}
	return c.http.Do(request)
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
