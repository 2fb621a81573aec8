package bench

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const (
	// memoryCap is RLIMIT_DATA. Unlike a cgroup it needs no privilege; it counts all writable memory, touched or not.
	memoryCap = 256 << 20
	// memoryGoal is for the peak of resident memory, in MiB.
	memoryGoal = 128
)

var coreLeaders = []string{`control_plane_has_leader{component="kube-scheduler"} 1`, `control_plane_has_leader{component="kube-controller-manager"} 1`}

var tenMiB = strings.Repeat("#", 10<<20) + "\n"

// BenchmarkLimits gives each limit ten times what it allows.
func BenchmarkLimits(b *testing.B) {
	c := startCluster(b, 1)
	b.Run("label value", c.longLabel)
	b.Run("config file", c.largeConfig)
	b.Run("relay table", c.largeRelayTable)
	b.Run("probe answer", c.largeProbeAnswer)
	b.Run("relay scrapes", c.manyScrapes)
	b.Run("unknown tokens", c.manyTokens)
	b.Run("large Leases", c.largeLeases)

	// The rest arrive while an exporter runs, and are there when the next one starts.
	running := c.cappedExporter(b, "")
	shown := keepsShowingLeaders(b, running)
	c.fill(b, 0, 91, team)
	c.fill(b, 0, 3000, abandonedLock)
	b.Run("scrapes at once", c.scrapesAtOnce)
	c.fill(b, 0, 5000, func(i int) (string, string) {
		return lock("team-90", fmt.Sprint("crowd-", i), "gone", time.Now().Add(-time.Hour))
	})
	b.Run("locks in a namespace", func(b *testing.B) { c.manyLocks(b, 4500) })
	c.fill(b, 3000, 45000, abandonedLock)
	b.Run("locks", func(b *testing.B) { c.manyLocks(b, 45000) })
	running.WaitMetrics(`control_plane_exporter_locks_ignored{reason="limit"} 45000`)
	shown()
	goal(b, "peak of one that saw them arrive (MiB)", peakMiB(b, running.Process), memoryGoal)
	survives(b, running)
}

func (c *cluster) largeLeases(b *testing.B) {
	holder := strings.Repeat("x", 1e6)
	c.fill(b, 0, 100, func(i int) (string, string) { return lock("default", fmt.Sprint("large-", i), holder, time.Now()) })
	defer c.For(b).Delete(leases("default"))
	began := time.Now()
	e := c.cappedExporter(b, "")
	if shown := len(e.Metrics().Select(`control_plane_leader_info{lock_namespace="default"}`)); shown != 100 {
		b.Errorf("%d of the 100 are shown", shown)
	}
	survives(b, e)
	handled(b, began, e.Process)
}

// scrapesAtOnce asks for the metrics 100 times at once, and for the status as often.
func (c *cluster) scrapesAtOnce(b *testing.B) {
	e := c.cappedExporter(b, "")
	began := time.Now()
	var callers errgroup.Group
	var answered atomic.Int64
	for i := range 200 {
		route := []string{"/metrics", "/api/v1/status"}[i%2]
		callers.Go(func() error {
			body, err := lab.Client{Timeout: 2 * time.Minute}.Get(e.URL + route)
			if lab.HasStatus(err, http.StatusServiceUnavailable) {
				return nil
			}
			if answered.Add(1); err == nil && route == "/metrics" {
				err = showsLeaders(body)
			}
			return err
		})
	}
	lab.Must(b, callers.Wait())
	figure("answered", "%d of 200; the rest got 503", answered.Load())
	survives(b, e)
	handled(b, began, e.Process)
}

// keepsShowingLeaders scrapes every 5 s until the returned function is called, and fails if the core leaders are ever missing.
func keepsShowingLeaders(b *testing.B, e *lab.Exporter) (end func()) {
	ctx, cancel := context.WithCancel(b.Context())
	var scraper errgroup.Group
	scraper.Go(func() error {
		for ; ctx.Err() == nil; time.Sleep(5 * time.Second) {
			body, err := lab.Client{Timeout: lab.Timeout}.Get(e.URL + "/metrics")
			if err = cmp.Or(err, showsLeaders(body)); err != nil {
				return err
			}
		}
		return nil
	})
	return func() {
		cancel()
		if err := scraper.Wait(); err != nil {
			b.Error(err)
		}
	}
}

func showsLeaders(scrape []byte) error {
	for _, line := range coreLeaders {
		if !bytes.Contains(scrape, []byte(line)) {
			return fmt.Errorf("a scrape lacks %s", line)
		}
	}
	return nil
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
	handled(b, began, e.Process)
	survives(b, e)
}

func (c *cluster) largeConfig(b *testing.B) {
	e := c.cappedExporter(b, "")
	file := strings.TrimPrefix(e.Args[len(e.Args)-1], "--config.file=")
	lab.Replace(b, file, tenMiB)
	began := time.Now()
	e.WaitMetrics(`control_plane_exporter_config_last_reload_successful 0`)
	lab.Wait(b, "the limit to be logged", func() error { return mentions(e.Log(), "limit of 1 MiB") })
	handled(b, began, e.Process)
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
	handled(b, began, e.Process)
	survives(b, e)
}

// largeProbeAnswer never ends its answer, so only a probe that stops reading can find the port.
func (c *cluster) largeProbeAnswer(b *testing.B) {
	c.For(b).Delete("/api/v1/namespaces/kube-system/pods/etcd-cp1") // its flags would name the port
	defer c.addReadyPod(c.instances[0])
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
	handled(b, began, e.Process)
	survives(b, e)
}

func (c *cluster) manyLocks(b *testing.B, ignored int) {
	began := time.Now()
	e := c.cappedExporter(b, "")
	e.WaitMetrics(fmt.Sprint(`control_plane_exporter_locks_ignored{reason="limit"} `, ignored))
	if warnings := strings.Count(e.Log(), "locks past the limit"); warnings != 1 {
		b.Errorf("%d warnings name the limit, want 1", warnings)
	}
	handled(b, began, e.Process)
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
	e.WaitMetrics(coreLeaders...)
	if targets, err := e.Targets(""); len(targets) != 3 {
		b.Errorf("the targets are %v, want three: %v", targets, err)
	}
}

// handled reports how long an input took, and the most memory that it needed.
func handled(b *testing.B, began time.Time, p *lab.Process) {
	figure("handled", "after %.2f s", time.Since(began).Seconds())
	goal(b, "peak (MiB)", peakMiB(b, p), memoryGoal)
}

func peakMiB(b *testing.B, p *lab.Process) float64 { return megabytes(b, p, "VmHWM") * 1e6 / (1 << 20) }

func mentions(text, part string) error {
	if !strings.Contains(text, part) {
		return fmt.Errorf("no %q in %.2000s", part, text)
	}
	return nil
}
