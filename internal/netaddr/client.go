package netaddr

import (
	"net"
	"net/http"

	promconfig "github.com/prometheus/common/config"
)

// NewClient returns a client that dials only what Guard allows, follows no redirect, and uses no proxy.
func NewClient(name string, tls promconfig.TLSConfig) (*http.Client, error) {
	dialer := &net.Dialer{Control: Guard}
	return promconfig.NewClientFromConfig(promconfig.HTTPClientConfig{TLSConfig: tls}, name, promconfig.WithDialContextFunc(dialer.DialContext))
}
