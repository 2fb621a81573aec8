// Package kube reads the Kubernetes API, and knows when what it has read is out of date.
package kube

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/common/version"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/transport"
	"k8s.io/client-go/util/connrotation"

	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
)

const (
	namespaceFile = "/var/run/secrets/kubernetes.io/serviceaccount/namespace"
	accept        = runtime.ContentTypeProtobuf + "," + runtime.ContentTypeJSON
)

// ErrNoCluster means that neither a pod's environment nor a kubeconfig names a cluster.
var ErrNoCluster = errors.New("no cluster is configured: pass --kubeconfig, set KUBECONFIG, or run in a pod")

// Options choose the cluster. The zero value means the pod's own, else kubectl's.
type Options struct {
	Kubeconfig string
	Context    string
}

// Client is one connection to the API server, shared by all but the streams that are read in batches.
type Client struct {
	// Host is the API server's URL.
	Host string
	// Namespace is the pod's own, or that of the kubeconfig's context.
	Namespace string
	// Token and TokenFile hold the client's bearer token, if it uses one. The file wins.
	Token, TokenFile string

	rest       *rest.RESTClient
	batched    *rest.RESTClient // for streams that have a connection of their own
	decoder    runtime.Decoder
	connection connection
	toServers  func() (serverTransports, error)
	logger     *slog.Logger

	mu        sync.Mutex // guards the rest
	warned    map[string]time.Time
	recovered chan struct{} // closed and replaced when an outage ends
}

// NewClient reads the configuration. It does not dial, so it works with no API server.
func NewClient(opts Options, logger *slog.Logger) (*Client, error) {
	cfg, namespace, err := LoadConfig(opts)
	if err != nil {
		return nil, err
	}
	return NewForConfig(cfg, namespace, logger)
}

// NewForConfig is NewClient for a config that is already loaded, which it does not change.
func NewForConfig(cfg *rest.Config, namespace string, logger *slog.Logger) (c *Client, err error) {
	cfg = rest.CopyConfig(cfg)
	c = &Client{
		Host:      cfg.Host,
		Namespace: namespace,
		Token:     cfg.BearerToken,
		TokenFile: cfg.BearerTokenFile,
		logger:    logger,
		recovered: make(chan struct{}),
		warned:    map[string]time.Time{},
	}
	if cfg.BearerTokenFile != "" {
		// By default a rotated token is noticed only after a minute. This rereads it at the first 401.
		cfg.Wrap(transport.ResettableTokenSourceWrapTransport(transport.NewCachedFileTokenSource(cfg.BearerTokenFile)))
		cfg.BearerToken, cfg.BearerTokenFile = "", ""
	}
	if cfg.Dial == nil {
		cfg.Dial = (&net.Dialer{Timeout: fastTimeout, KeepAlive: 30 * time.Second}).DialContext
	}
	withCredentials := rest.CopyConfig(cfg)
	c.toServers = sync.OnceValues(func() (serverTransports, error) { return newServerTransports(withCredentials) })
	c.connection.dialTCP, c.connection.verified = cfg.Dial, verifiedAddress(cfg)
	c.connection.open = connrotation.NewConnectionTracker()
	cfg.UserAgent = "control-plane-exporter/" + version.Version
	cfg.QPS = -1 // each loop paces itself; a shared limiter would delay the checks
	cfg.WarningHandler = rest.NoWarnings{}
	cfg.GroupVersion = &corev1.SchemeGroupVersion
	cfg.AcceptContentTypes = accept
	codecs := serializer.NewCodecFactory(newScheme())
	cfg.NegotiatedSerializer, c.decoder = codecs.WithoutConversion(), codecs.UniversalDeserializer()
	c.rest, err = rest.RESTClientFor(c.connection.sharedConfig(cfg))
	if err == nil {
		c.batched, err = rest.RESTClientFor(c.connection.batchedConfig(cfg))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the kubeconfig's credentials: %w; fix them, or pass another --kubeconfig", err)
	}
	return c, nil
}

// LoadConfig returns the chosen cluster's config, and the pod's or the context's namespace.
func LoadConfig(opts Options) (cfg *rest.Config, namespace string, err error) {
	if opts == (Options{}) && os.Getenv(clientcmd.RecommendedConfigPathEnvVar) == "" {
		if cfg, err := rest.InClusterConfig(); err == nil {
			if own, err := os.ReadFile(namespaceFile); err == nil {
				return cfg, strings.TrimSpace(string(own)), nil
			}
			return cfg, metav1.NamespaceDefault, nil
		}
	}
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = opts.Kubeconfig
	rules.MigrationRules = nil // never write to the user's home
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: opts.Context})
	cfg, err = loader.ClientConfig()
	if err == nil {
		namespace, _, err = loader.Namespace()
	}
	switch {
	case err == nil:
		return cfg, namespace, nil
	case !clientcmd.IsEmptyConfig(err):
		return nil, "", fmt.Errorf("cannot load the kubeconfig: %w; check --kubeconfig and --context", err)
	case opts.Kubeconfig != "":
		return nil, "", fmt.Errorf("kubeconfig %s selects no cluster: set its current-context, or pass --context", opts.Kubeconfig)
	default:
		return nil, "", ErrNoCluster
	}
}

func newScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	scheme.AddKnownTypes(corev1.SchemeGroupVersion,
		&corev1.Pod{}, &corev1.PodList{}, &corev1.Node{}, &corev1.NodeList{},
		&corev1.ConfigMap{}, &corev1.ConfigMapList{},
		&corev1.Endpoints{}, &corev1.EndpointsList{}) //nolint:staticcheck // old locks and kubespray use Endpoints
	scheme.AddKnownTypes(coordinationv1.SchemeGroupVersion, &coordinationv1.Lease{}, &coordinationv1.LeaseList{})
	scheme.AddKnownTypes(metav1.SchemeGroupVersion, &metav1.PartialObjectMetadata{}, &metav1.PartialObjectMetadataList{})
	metav1.AddToGroupVersion(scheme, corev1.SchemeGroupVersion)
	metav1.AddToGroupVersion(scheme, coordinationv1.SchemeGroupVersion)
	addWorkloads(scheme)
	return scheme
}

// firstToWarn lets one of many watches speak each minute. Each resource that is refused is a topic, and all other failures are one.
func (c *Client) firstToWarn(topic string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	first := time.Since(c.warned[topic]) > time.Minute
	if first {
		c.warned[topic] = time.Now()
	}
	return first
}

// announceRecovery cuts short the back-off of every failing reader.
func (c *Client) announceRecovery() {
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.recovered)
	c.recovered = make(chan struct{})
}

func (c *Client) recovery() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.recovered
}

// verifiedAddress returns the host:port that the config dials, or "" unless TLS proves who answers there.
func verifiedAddress(cfg *rest.Config) string {
	urls := netaddr.ParseURLs([]string{cfg.Host})
	if len(urls) == 0 || urls[0].Scheme != netaddr.HTTPS || cfg.Insecure {
		return ""
	}
	return urls[0].Endpoint.String()
}
