package guard

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	promconfig "github.com/prometheus/common/config"
)

const (
	// askTimeout leaves the check time to answer within the probe's 5 s.
	askTimeout     = 3 * time.Second
	linkTimeout    = time.Second
	maxAnswerBytes = 64 << 10
)

// asker returns the exporter's answer for one Node.
type asker func(context.Context) (Answer, error)

func newAsker(o Options) (asker, error) {
	base, err := url.Parse(o.URL)
	if err != nil || base.Host == "" || (base.Scheme != "http" && base.Scheme != "https") {
		return nil, fmt.Errorf("--exporter.url must be a URL such as http://control-plane-exporter.control-plane-exporter.svc:10290, not %q", o.URL)
	}
	address := base.JoinPath(Path)
	address.RawQuery = url.Values{"node": {o.Node}}.Encode()
	// A connection that was kept would go on leading to an exporter whose Node has died.
	client, err := promconfig.NewClientFromConfig(promconfig.HTTPClientConfig{TLSConfig: o.TLS}, "guard",
		promconfig.WithKeepAlivesDisabled(), promconfig.WithDialContextFunc(dialService))
	if err != nil {
		return nil, fmt.Errorf("cannot use --exporter.ca-file: %w", err)
	}
	return func(ctx context.Context) (answer Answer, err error) {
		ctx, cancel := context.WithTimeout(ctx, askTimeout)
		defer cancel()
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), http.NoBody)
		if err != nil {
			return answer, err
		}
		response, err := client.Do(request)
		if err != nil {
			return answer, err
		}
		defer func() { _ = response.Body.Close() }()
		if response.StatusCode != http.StatusOK {
			return answer, fmt.Errorf("%s answers %s, so it may be older than this guard, or lack --guard", address.Redacted(), response.Status)
		}
		return answer, json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(&answer)
	}, nil
}

// dialService first dials the address that the kubelet gave this pod for the Service, since the cluster's DNS
// often runs on the very Nodes that fail. The name is for a Service that has none, or was made again since.
func dialService(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	service, _, _ := strings.Cut(host, ".")
	ip := os.Getenv(strings.ToUpper(strings.ReplaceAll(service, "-", "_")) + "_SERVICE_HOST")
	if ip == "" {
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	conn, err := (&net.Dialer{Timeout: linkTimeout}).DialContext(ctx, network, net.JoinHostPort(ip, port))
	if err == nil {
		return conn, nil
	}
	// The first error is the telling one, so the name must give up before the request does.
	if conn, nameErr := (&net.Dialer{Timeout: linkTimeout}).DialContext(ctx, network, address); nameErr == nil {
		return conn, nil
	}
	return nil, err
}
