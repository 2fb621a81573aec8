package command

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	promconfig "github.com/prometheus/common/config"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"

	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
)

const (
	fetchTimeout = 15 * time.Second
	// proxyTimeout is shorter, because the proxy hangs when the exporter's Node is the one that failed.
	proxyTimeout   = 5 * time.Second
	maxAnswerBytes = 256 << 20
)

// remote is an HTTP server that answers in JSON.
type remote struct {
	name    string // for messages; it holds no password
	base    *url.URL
	client  *http.Client
	timeout time.Duration
}

// httpError is an answer other than 200.
type httpError int

func (e httpError) Error() string {
	return fmt.Sprintf("it answers %d %s", int(e), http.StatusText(int(e)))
}

func (r *remote) get(ctx context.Context, path string, query url.Values, into any) error {
	ctx, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	address := r.base.JoinPath(path)
	address.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	response, err := r.client.Do(request)
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("it does not answer in time")
	} else if err != nil {
		return errors.Unwrap(err) // without the URL
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return httpError(response.StatusCode)
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(into); err != nil {
		return fmt.Errorf("its answer is not the JSON that was expected: %w", err)
	}
	return nil
}

func (r *remote) report(ctx context.Context) (report status.Report, err error) {
	err = r.get(ctx, "api/v1/status", nil, &report)
	if err == nil && report.Health == "" {
		err = errors.New("its answer is no status report")
	}
	return report, err
}

// Address is how to reach an exporter directly.
type Address struct {
	URL                string
	CAFile, ServerName string
	HTTPConfigFile     string // in Prometheus' format
}

func (a Address) remote() (*remote, error) {
	if !strings.Contains(a.URL, "://") {
		a.URL = "http://" + a.URL
	}
	base, err := url.Parse(a.URL)
	if err != nil || base.Host == "" { // the error would repeat any password
		return nil, errors.New("--exporter.url is no URL; write it as in http://localhost:10290")
	}
	config := new(promconfig.DefaultHTTPClientConfig)
	config.ProxyFromEnvironment = true
	if a.HTTPConfigFile != "" {
		config, _, err = promconfig.LoadHTTPConfigFile(a.HTTPConfigFile)
		if err != nil {
			return nil, fmt.Errorf("cannot use --exporter.http-config-file: %w", err)
		}
	}
	config.TLSConfig.CAFile = cmp.Or(a.CAFile, config.TLSConfig.CAFile)
	config.TLSConfig.ServerName = cmp.Or(a.ServerName, config.TLSConfig.ServerName)
	client, err := promconfig.NewClientFromConfig(*config, "exporter")
	if err != nil {
		return nil, fmt.Errorf("cannot set up the connection to the exporter: %w; check --exporter.ca-file and --exporter.http-config-file", err)
	}
	return &remote{base.Redacted(), base, client, fetchTimeout}, nil
}

// Service is the name of an exporter's Service. It is a kingpin.Value.
type Service struct{ Namespace, Name string }

// Set reads NAMESPACE/NAME.
func (s *Service) Set(value string) error {
	s.Namespace, s.Name, _ = strings.Cut(value, "/")
	if len(validation.IsDNS1123Label(s.Namespace))+len(validation.IsDNS1123Label(s.Name)) > 0 {
		return fmt.Errorf("--exporter.service is %q; write it as NAMESPACE/NAME", value)
	}
	return nil
}

func (s Service) String() string { return s.Namespace + "/" + s.Name }

// remote reads the Service, and returns the way to it through the API server's proxy.
func (s Service) remote(ctx context.Context, config *rest.Config) (*remote, error) {
	base, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, err
	}
	transport, err := rest.TransportFor(config)
	if err != nil {
		return nil, err
	}
	r := &remote{s.String(), base.JoinPath("api/v1/namespaces", s.Namespace, "services"), &http.Client{Transport: hedged{transport}}, proxyTimeout}
	var service corev1.Service
	if err := r.get(ctx, s.Name, nil, &service); err != nil {
		return nil, err
	}
	ports := service.Spec.Ports
	if len(ports) == 0 {
		return nil, errors.New("its Service has no port")
	}
	port := ports[max(0, slices.IndexFunc(ports, func(p corev1.ServicePort) bool { return p.Name == "http" }))]
	target := s.Name + ":" + cmp.Or(port.Name, strconv.Itoa(int(port.Port)))
	if ptr.Deref(port.AppProtocol, port.Name) == "https" {
		target = "https:" + target
	}
	r.base = r.base.JoinPath(target, "proxy")
	return r, nil
}
