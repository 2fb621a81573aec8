package command

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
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
		_, _ = io.WriteString(w, `{"health": "unhealthy", "etcd": [], "elections": [{"component": "etcd", "state": "live", "holder_node": "cp2"}],
			"sources": [{"name": "leases", "up": true}, {"name": "pods", "up": true}, {"name": "nodes", "up": true}]}`)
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
