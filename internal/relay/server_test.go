package relay

import (
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestIdleConnectionsMakeRoomForAScrape(t *testing.T) {
	t.Parallel()
	r := startReady(t, configured(t, etcdYAML("kube-etcd", fake(t, nil, says("up 1")))))
	var closed atomic.Int32
	for range maxConnections + 10 {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(r.url, "https://"))
		lab.Must(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		go func() { _, _ = io.Copy(io.Discard, conn); closed.Add(1) }()
	}
	r.expect("/metrics/kube-etcd", http.StatusOK)
	lab.Wait(t, "those past the limit to be closed", func() error { return holds(closed.Load() >= 10) })
	if log := r.log.String(); strings.Count(log, "Too many connections") != 1 || !strings.Contains(log, "use of closed network connection") {
		t.Error("want one warning, and connections closed before their time-out")
	}
}
