package kube

import (
	"context"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"time"

	"k8s.io/client-go/rest"

	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
)

// serviceName is in the certificate of every API server, whichever address that has.
const serviceName = "kubernetes.default.svc"

var errNoCA = errors.New("the kubeconfig names no CA to verify an API server by")

// GetFromServer asks one API server with this client's credentials. They are sent only
// if the cluster's CA has signed a certificate for that address, or for the API's Service.
func (c *Client) GetFromServer(ctx context.Context, url string) (*http.Response, error) {
	transport, err := c.toServers()
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return nil, err
	}
	if request.URL.Scheme != netaddr.HTTPS {
		return nil, errors.New("credentials travel only over HTTPS")
	}
	response, err := transport.byAddress.RoundTrip(request)
	if _, wrongName := errors.AsType[x509.HostnameError](err); wrongName {
		return transport.byService.RoundTrip(request)
	}
	return response, err
}

// serverTransports follow no redirect and use no proxy. They differ in the name that they verify.
type serverTransports struct{ byAddress, byService http.RoundTripper }

func newServerTransports(cfg *rest.Config) (transports serverTransports, err error) {
	verifying := func(name string) (http.RoundTripper, error) {
		tlsConfig, err := rest.TLSConfigFor(cfg)
		if err != nil {
			return nil, err
		}
		if tlsConfig == nil || tlsConfig.RootCAs == nil || tlsConfig.InsecureSkipVerify {
			return nil, errNoCA
		}
		tlsConfig.ServerName, tlsConfig.NextProtos = name, nil
		dialer := &net.Dialer{Control: netaddr.Guard, Timeout: fastTimeout}
		return rest.HTTPWrappersForConfig(cfg, &http.Transport{
			TLSClientConfig: tlsConfig, DialContext: dialer.DialContext, TLSHandshakeTimeout: fastTimeout, IdleConnTimeout: time.Minute,
		})
	}
	transports.byAddress, err = verifying("")
	if err == nil {
		transports.byService, err = verifying(serviceName)
	}
	return transports, err
}

// SetDetours takes the addresses of the API servers that are ready while another is not, and otherwise none.
// A Service or a load balancer may keep leading to the sick one, so new connections then go straight to these.
// TLS still verifies the configured name.
func (c *Client) SetDetours(addresses []string) { c.connection.setDetours(addresses) }
