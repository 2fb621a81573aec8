package command

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// stalledAPI fails every request, as while etcd elects, apart from those that routes takes.
func stalledAPI(t *testing.T, routes *http.ServeMux) (options Options) {
	routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	options.Kube.Kubeconfig = filepath.Join(t.TempDir(), "kubeconfig")
	lab.Replace(t, options.Kube.Kubeconfig, fmt.Sprintf(
		"{clusters: [{name: a, cluster: {server: %q}}], contexts: [{name: a, context: {cluster: a}}], current-context: a}", server.URL))
	return options
}

func TestWaitReturnsToAnExporterThatFailedOnce(t *testing.T) {
	const service = "/api/v1/namespaces/control-plane-exporter/services/control-plane-exporter"
	var looks atomic.Int32
	routes := http.NewServeMux()
	routes.HandleFunc(service, func(w http.ResponseWriter, _ *http.Request) {
		if looks.Add(1) == 1 {
			w.WriteHeader(http.StatusGatewayTimeout)
		}
		_, _ = io.WriteString(w, `{"spec": {"ports": [{"name": "http"}]}}`)
	})
	routes.HandleFunc(service+":http/proxy/api/v1/status", func(w http.ResponseWriter, _ *http.Request) {
		report := reportOf(status.Election{Component: "etcd", State: "live", HolderNode: "cp2"})
		report.Nodes = []view.Node{{Name: "cp1", Registered: true}, {Name: "cp2", Registered: true}}
		_ = report.WriteJSON(w)
	})
	result, err := Wait(t.Context(), stalledAPI(t, routes), "etcd", "cp1", lab.Timeout)
	if err != nil || result.ExitCode() != ExitYes {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestAStallDoesNotHideTheRelays(t *testing.T) {
	client, err := (&reader{Options: stalledAPI(t, http.NewServeMux())}).client()
	lab.Must(t, err)
	if got := relayNamespace(t.Context(), client, "monitoring"); got != "monitoring" {
		t.Errorf("got %q", got)
	}
}

func reportOf(elections ...status.Election) status.Report {
	return status.Report{Health: view.Healthy, Protocol: protocol.Version, Distribution: "kubeadm", Elections: elections}
}

// exporterWith serves the reports in turn, and then the last again and again.
func exporterWith(t *testing.T, reports ...status.Report) Options {
	var served atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_ = reports[min(int(served.Add(1)), len(reports))-1].WriteJSON(w)
	}))
	t.Cleanup(server.Close)
	options := stalledAPI(t, http.NewServeMux())
	options.Address.URL = server.URL
	return options
}

func TestEveryCommandRefusesAnOlderExporter(t *testing.T) {
	older := reportOf()
	older.Protocol = 0
	ctx, options := t.Context(), exporterWith(t, older)
	for name, run := range map[string]func() (Result, error){
		"status":   func() (Result, error) { return Status(ctx, options, Selection{}) },
		"history":  func() (Result, error) { return History(ctx, options, "", "1h") },
		"wait":     func() (Result, error) { return Wait(ctx, options, "etcd", "", lab.Timeout) },
		"can-stop": func() (Result, error) { return CanStop(ctx, options, "cp1") },
	} {
		if _, err := run(); err == nil || !strings.Contains(err.Error(), "upgrade it") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
