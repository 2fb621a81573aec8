package relay

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestACheckFailsJustWhenAScrapeWould(t *testing.T) {
	t.Parallel()
	begin := func(w http.ResponseWriter) {
		_, _ = io.WriteString(w, "up 1\n")
		_ = http.NewResponseController(w).Flush()
	}
	r := start(t, configured(t, strings.Join([]string{
		etcdYAML("kube-etcd-slow", fake(t, nil, func(http.ResponseWriter, *http.Request) { time.Sleep(checkTimeout / 2) })),
		etcdYAML("kube-etcd-stalls", fake(t, nil, func(w http.ResponseWriter, request *http.Request) { begin(w); <-request.Context().Done() })),
		etcdYAML("kube-etcd-breaks", fake(t, nil, func(w http.ResponseWriter, _ *http.Request) { begin(w); panic(http.ErrAbortHandler) })),
	}, ",")))
	r.awaitTable(
		"/metrics/kube-etcd-slow 192.0.2.1:2379 config local",
		"/metrics/kube-etcd-stalls 192.0.2.1:2379 config local unreachable",
		"/metrics/kube-etcd-breaks 192.0.2.1:2379 config local unreachable",
	)
}

func TestAGuessIsAnnouncedOnlyOnceItHasAnswered(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	address := l.FreeAddr()
	// A state file stands in for the Node, so that the guess can be a port of the lab's.
	opts := Options{Node: "cp1", Auth: Auth{none: true}, Web: webFlags(""), StateFile: t.TempDir() + "/state.json"}
	opts.Kube.Kubeconfig = l.TokenKubeconfig("https://"+l.FreeAddr(), writeFile(t, "token"))
	saved, err := json.Marshal(state{Version: stateVersion, Node: "cp1", Host: &hostDescription{Upstreams: map[string][]targets.Upstream{"kube-scheduler": {{
		Component: "kube-scheduler", Job: "kube-scheduler", Instance: "192.0.2.1:10259", Source: "node", MetricsURL: "http://" + address + "/metrics", Guessed: true,
	}}}}})
	lab.Must(t, err)
	lab.Replace(t, opts.StateFile, string(saved))
	r := startReady(t, opts)
	r.awaitTable()
	if strings.Contains(r.log.String(), "An upstream fails") {
		t.Error("a wrong guess was logged as a failure")
	}
	server := &http.Server{Handler: says("up 1")}
	listener := listenOn(t, address)
	go func() { _ = server.Serve(listener) }()
	r.awaitTable("/metrics/kube-scheduler 192.0.2.1:10259 node local")
	lab.Must(t, server.Close())
	r.awaitTable("/metrics/kube-scheduler 192.0.2.1:10259 node local unreachable")
}
