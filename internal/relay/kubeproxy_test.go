package relay

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestKubeProxyIsAskedOnlyForScrapes(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	kubeProxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		fmt.Fprintf(w, "kubeproxy_up{path=%q,authorization=%q} 1\n", r.URL.Path, r.Header.Get("Authorization"))
	}))
	t.Cleanup(kubeProxy.Close)
	r := startReady(t, Options{Auth: Auth{none: true}, KubeProxy: kubeProxy.Listener.Addr().String(), Web: webFlags("")}).as(t, "the-callers-token")

	lab.Must(t, r.answers("/metrics/kube-proxy", http.StatusOK, `kubeproxy_up{path="/metrics",authorization=""} 1`))
	lab.Must(t, r.answers("/health/kube-proxy", http.StatusNotFound))
	lab.Must(t, r.answers("/etcd/kube-proxy", http.StatusNotFound))
	list, err := r.caller.Get(r.url + "/sd")
	if err != nil || strings.Contains(string(list), "kube-proxy") {
		t.Errorf("/sd must announce nothing: %s, %v", list, err)
	}
	if n := requests.Load(); n != 1 {
		t.Errorf("one scrape made %d requests to kube-proxy", n)
	}

	kubeProxy.Close()
	lab.Must(t, r.answers("/metrics/kube-proxy", http.StatusBadGateway, kubeProxy.URL))
}

func TestKubeProxyIsServedAlone(t *testing.T) {
	t.Parallel()
	for want, opts := range map[string]Options{
		"--relay.node":        {KubeProxy: "127.0.0.1:10249", Node: "cp1"},
		"--config.file":       {KubeProxy: "127.0.0.1:10249", ConfigFile: writeFile(t, "upstreams: []")},
		"--relay.kube-proxy:": {KubeProxy: "http://127.0.0.1:10249/configz"},
	} {
		opts.Web = webFlags("")
		if _, err := New(opts, slog.New(slog.DiscardHandler)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error that names %s, got %v", want, err)
		}
	}
}
