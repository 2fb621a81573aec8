// Package command is status, history, wait and can-stop. Each reads a running exporter if it can, and the cluster if not.
package command

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/exporter"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// The exit codes.
const (
	ExitYes     = 0
	ExitNo      = 1
	ExitUnknown = 2
)

// Result is a command's answer. It is also its JSON.
type Result interface {
	WriteText(io.Writer) error
	ExitCode() int
}

// Options say what to read.
type Options struct {
	exporter.Options
	Address Address
	Service Service
	// Direct says that a flag about discovery or config was given, which a running exporter would ignore.
	Direct bool
}

// named reports whether the user chose the exporter, in which case its failure is an error.
func (o Options) named() bool { return o.Address.URL != "" || o.Service != Service{} }

// defaultService is that of the README's install. Services are not searched for by label, since any tenant could answer to that.
var defaultService = Service{installNamespace, "control-plane-exporter"}

// reader gives reports.
type reader struct {
	Options
	lifetime context.Context
	// usable says why an exporter's report will not do for this command.
	usable func(status.Report) error
	// matters picks the locks to wait for when the cluster is read.
	matters func(view.Election) bool

	cluster string // the kubeconfig's API server
	remote  *remote
	local   *local
	// direct keeps to the cluster once the exporter has failed, since each try can take seconds. The note says why.
	direct bool
	note   string
}

// unavailableError is a failure to read an exporter, which may pass. Any other error is in the flags or their files.
type unavailableError struct{ error }

func (e unavailableError) Unwrap() error { return e.error }

func newReader(ctx context.Context, options Options) (r *reader, err error) {
	r = &reader{Options: options, lifetime: ctx, usable: func(status.Report) error { return nil }, matters: func(view.Election) bool { return false }}
	switch {
	case options.Address.URL != "" && options.Service != Service{}:
		err = errors.New("--exporter.url and --exporter.service both name an exporter; give one of them")
	case options.Address.URL != "":
		r.remote, err = options.Address.remote()
	case options.Address != Address{}:
		err = errors.New("--exporter.ca-file, --exporter.server-name and --exporter.http-config-file need --exporter.url")
	}
	return r, err
}

// newProbingReader is for a command that must not rest on readiness alone. It passes over an exporter that does not probe, unless the user named it.
func newProbingReader(ctx context.Context, options Options) (*reader, error) {
	options.Discovery.Probe = true
	r, err := newReader(ctx, options)
	r.usable = func(report status.Report) error {
		if report.Probing || options.named() {
			return nil
		}
		return errors.New("the exporter " + report.ReadFrom.Exporter + " runs with --no-probe")
	}
	return r, err
}

// connect finds the way to the exporter.
func (r *reader) connect(ctx context.Context) error {
	if r.remote != nil {
		return nil
	}
	config, _, err := kube.LoadConfig(r.Kube)
	if err != nil {
		return err
	}
	r.cluster = config.Host
	r.remote, err = cmp.Or(r.Service, defaultService).remote(ctx, config)
	if err != nil {
		return r.unavailable(err)
	}
	return nil
}

func (r *reader) unavailable(err error) error {
	switch service := cmp.Or(r.Service, defaultService); {
	case r.Address.URL != "":
		err = fmt.Errorf("cannot read the exporter at %s: %w; %s", r.remote.name, err, urlAdvice(err))
	case errors.Is(err, httpError(http.StatusForbidden)):
		err = fmt.Errorf("the proxy to the exporter %s was refused (%w); it needs get on services and services/proxy in that namespace", service, err)
	case errors.Is(err, httpError(http.StatusNotFound)) && r.remote == nil:
		err = fmt.Errorf("%w %s", errNoService, service)
	default:
		err = fmt.Errorf("the exporter %s cannot be read through the API server: %w", service, err)
	}
	return unavailableError{err}
}

var errNoService = errors.New("the cluster has no Service")

func urlAdvice(err error) string {
	var unverified *tls.CertificateVerificationError
	switch {
	case errors.As(err, &unverified):
		return "check --exporter.ca-file and --exporter.server-name"
	case errors.Is(err, httpError(http.StatusUnauthorized)) || errors.Is(err, httpError(http.StatusForbidden)):
		return "give credentials with --exporter.http-config-file"
	default:
		return "check that --exporter.url is the exporter's address, with its scheme and no path, and that any port-forward runs"
	}
}

func (r *reader) origin() *status.Origin {
	if r.direct {
		return &status.Origin{Kind: status.FromCluster, Cluster: r.cluster, Note: r.note}
	}
	return &status.Origin{Kind: status.FromExporter, Exporter: r.remote.name, Cluster: r.cluster}
}

func (r *reader) report(ctx context.Context) (report status.Report, err error) {
	if !r.direct && (r.named() || !r.Direct) {
		report, err = r.remoteReport(ctx)
		refused := r.Address.URL == "" && errors.Is(err, httpError(http.StatusForbidden))
		if err == nil || (r.named() && !refused) {
			return report, err
		}
		switch {
		case errors.Is(err, errNoService):
			r.note = ""
		case refused || r.remote != nil:
			r.note = err.Error()
		default:
			r.note = "the look for an exporter failed"
		}
	}
	r.direct = true
	if r.local == nil {
		if err := r.startLocal(ctx); err != nil {
			return report, err
		}
	}
	report = r.local.report(ctx, r.matters)
	r.cluster = report.Cluster
	report.ReadFrom = r.origin()
	return report, nil
}

func (r *reader) remoteReport(ctx context.Context) (report status.Report, err error) {
	if err := r.connect(ctx); err != nil {
		return report, err
	}
	report, err = r.fetchReport(ctx)
	if err != nil {
		return report, err
	}
	// An exporter in a pod knows its cluster only by the address of Service default/kubernetes.
	report.Cluster = cmp.Or(r.cluster, report.Cluster)
	report.ReadFrom = r.origin()
	report.ReadFrom.Cluster = report.Cluster
	if report.Blind != "" && !r.named() { // this program has just reached the API server, so it will see more
		return report, fmt.Errorf("the exporter %s cannot read the cluster's %s", r.remote.name, report.Blind)
	}
	return report, r.usable(report)
}

// fetchReport refuses an exporter of an older release.
func (r *reader) fetchReport(ctx context.Context) (status.Report, error) {
	report, err := r.remote.report(ctx)
	if err != nil {
		return report, r.unavailable(err)
	}
	return report, protocol.Check("the exporter "+r.remote.name, report.Protocol)
}

func (r *reader) client() (*kube.Client, error) {
	return kube.NewClient(r.Kube, slog.New(slog.DiscardHandler))
}

func (r *reader) startLocal(ctx context.Context) error {
	client, err := r.client()
	if err != nil {
		return err
	}
	options := r.Options.Options
	if options.Discovery.RelayNamespace == "" {
		options.Discovery.RelayNamespace = relayNamespace(ctx, client, cmp.Or(r.Service, defaultService).Namespace)
	}
	r.local, err = startLocal(r.lifetime, options)
	return err
}

// relayNamespace chooses between the context's namespace and the exporter's. If the API server stalls, the exporter's is the better guess.
func relayNamespace(ctx context.Context, client *kube.Client, ofExporter string) string {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	look := func(namespace string) (found bool, err error) {
		_, found, err = kube.First[*corev1.Pod](ctx, client, kube.Query{Resource: kube.Pods, Namespace: namespace, Labels: targets.RelayLabels})
		return found, err
	}
	if found, _ := look(client.Namespace); found {
		return client.Namespace
	}
	found, err := look(ofExporter)
	if _, refused := kube.MissingRule(err); found || (err != nil && !refused) {
		return ofExporter
	}
	return client.Namespace
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}
