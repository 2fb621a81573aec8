package relay

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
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
