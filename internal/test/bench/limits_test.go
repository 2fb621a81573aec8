package bench

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// memoryCap is RLIMIT_DATA. Unlike a cgroup it needs no privilege; it counts all writable memory, touched or not.
const memoryCap = 256 << 20

var tenMiB = strings.Repeat("#", 10<<20) + "\n"

// BenchmarkLimits gives each limit ten times what it allows.
func BenchmarkLimits(b *testing.B) {
	c := startCluster(b)
	b.Run("label value", c.longLabel)
	b.Run("config file", c.largeConfig)
	b.Run("relay table", c.largeRelayTable)
	b.Run("probe answer", c.largeProbeAnswer)
	b.Run("relay scrapes", c.manyScrapes)
	b.Run("unknown tokens", c.manyTokens)

	// The rest arrive while an exporter runs, and are there when the next one starts.
	running := c.cappedExporter(b, "")
	c.fill(b, 0, 91, team)
	c.fill(b, 0, 5000, func(i int) (string, string) {
		return lock("team-90", fmt.Sprint("crowd-", i), "gone", time.Now().Add(-time.Hour))
	})
	b.Run("locks in a namespace", func(b *testing.B) { c.manyLocks(b, 4500) })
	c.fill(b, 0, 45000, abandonedLock)
	b.Run("locks", func(b *testing.B) { c.manyLocks(b, 45000) })
	running.WaitMetrics(`control_plane_exporter_locks_ignored{reason="limit"} 45000`)
	figure("peak of one that saw them arrive", "%.0f MB", megabytes(b, running.Process, "VmHWM"))
	survives(b, running)
}

func (c *cluster) longLabel(b *testing.B) {
	e := c.cappedExporter(b, "")
	began := time.Now()
	c.fill(b, 0, 1, func(int) (string, string) { return lock("default", "long", strings.Repeat("é", 1280), began) })
	defer c.For(b).Delete(leases("default") + "/long")
	const info = `control_plane_leader_info{component="default/long"}`
	for name, value := range e.WaitMetrics(info + " 1").Select(info)[0].Labels {
		if len(value) > 256 {
			b.Errorf("label %s has %d bytes", name, len(value))
		}
	}
	refused(b, began, e.Process)
	survives(b, e)
}

func (c *cluster) largeConfig(b *testing.B) {
	e := c.cappedExporter(b, "")
	file := strings.TrimPrefix(e.Args[len(e.Args)-1], "--config.file=")
	lab.Replace(b, file, tenMiB)
	began := time.Now()
	e.WaitMetrics(`control_plane_exporter_config_last_reload_successful 0`)
	lab.Wait(b, "the limit to be logged", func() error { return mentions(e.Log(), "limit of 1 MiB") })
	refused(b, began, e.Process)
	survives(b, e)
}

func (c *cluster) largeRelayTable(b *testing.B) {
	relay := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, tenMiB) }))
	b.Cleanup(relay.Close)
	began := time.Now()
	e := c.cappedExporter(b, fmt.Sprintf("relays: [{address: %q}]", relay.Listener.Addr()))
	lab.Wait(b, "the status to name the limit", func() error {
		var status strings.Builder
		fetch(b, e.URL+"/api/v1/status", &status)
		return mentions(status.String(), "limit of 1 MiB")
	})
	refused(b, began, e.Process)
	survives(b, e)
}

// largeProbeAnswer never ends its answer, so only a probe that stops reading can find the port.
func (c *cluster) largeProbeAnswer(b *testing.B) {
	addr := c.lab.Host(1).Addr(2391)
	listener, err := net.Listen("tcp", addr)
	lab.Must(b, err)
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "etcd_server_has_leader 1\n"+tenMiB)
		<-r.Context().Done()
	})}
	go func() { _ = server.Serve(listener) }()
	defer server.Close()
	began := time.Now()
	e := c.cappedExporter(b, "etcd: {metrics_ports: [2391]}")
	if targets, err := e.Targets("?component=etcd"); len(targets) != 1 || targets[0].Address != addr {
		b.Fatalf("etcd is listed as %v, want %s: %v", targets, addr, err)
	}
	refused(b, began, e.Process)
	survives(b, e)
}

func (c *cluster) manyLocks(b *testing.B, ignored int) {
	began := time.Now()
	e := c.cappedExporter(b, "")
	e.WaitMetrics(fmt.Sprint(`control_plane_exporter_locks_ignored{reason="limit"} `, ignored))
	if warnings := strings.Count(e.Log(), "past the limit"); warnings != 1 {
		b.Errorf("%d warnings name the limit, want 1", warnings)
	}
	refused(b, began, e.Process)
	survives(b, e)
}

func capped(b *testing.B, ready func() error, args ...string) lab.Command {
	return lab.Command{Path: "prlimit", Args: slices.Concat([]string{fmt.Sprint("--data=", memoryCap), lab.Binary(b)}, args), Ready: ready}
}

// cappedExporter returns a synced exporter whose last argument names its config file.
func (c *cluster) cappedExporter(b *testing.B, config string) *lab.Exporter {
	l := c.lab.For(b)
	addr := l.FreeAddr()
	return &lab.Exporter{Addr: addr, URL: "http://" + addr, Process: l.Start(capped(b, lab.Client{}.Answers("http://"+addr+"/-/ready"),
		"--kubeconfig="+c.Kubeconfig, "--web.listen-address="+addr, "--config.file="+l.WriteFile("config.yml", config)))}
}

// survives checks that the core components are still reported.
func survives(b *testing.B, e *lab.Exporter) {
	e.WaitMetrics(`control_plane_has_leader{component="kube-scheduler"} 1`, `control_plane_has_leader{component="kube-controller-manager"} 1`)
	if targets, err := e.Targets(""); len(targets) != 3 {
		b.Errorf("the targets are %v, want three: %v", targets, err)
	}
}

func refused(b *testing.B, began time.Time, p *lab.Process) {
	figure("refused", "after %.2f s, with a peak of %.0f MB", time.Since(began).Seconds(), megabytes(b, p, "VmHWM"))
}

func mentions(text, part string) error {
	if !strings.Contains(text, part) {
		return fmt.Errorf("no %q in %.2000s", part, text)
	}
	return nil
}
