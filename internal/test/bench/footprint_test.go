package bench

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const (
	// window holds one check of each watch that discovery runs.
	window         = time.Minute
	scrapeInterval = 15 * time.Second
	// warmUp is scraped each second, so that heaps reach their working size.
	warmUp = 10 * time.Second
)

type footprint struct{ resident, anonymous, millicores float64 }

type contender struct {
	*lab.Process
	footprint
	name string
	urls []string
}

// footprints runs the exporter beside the peer, tuned and as shipped, and returns the exporter's.
func (c *cluster) footprints(b *testing.B, kubeconfig string, nodes int) footprint {
	l := c.lab.For(b)
	useOwnCopy(b) // as new as the peer's, since the kernel may drop the pages of an older one
	e := c.startExporter(b, kubeconfig)
	ours := &contender{Process: e.Process, name: "control-plane-exporter", urls: []string{e.URL + "/metrics", e.URL + "/sd"}}
	peer := lab.Program(b, "kube-state-metrics")
	tuned := startPeer(b, l, ownCopy(b, peer), "kube-state-metrics, tuned", "--kubeconfig="+kubeconfig, "--namespaces-denylist=kube-node-lease")
	shipped := startPeer(b, l, ownCopy(b, peer), "kube-state-metrics, as shipped", "--kubeconfig="+kubeconfig)
	c.underLoad(b, nodes, ours, tuned, shipped)
	if live := e.Metrics().Select(`control_plane_has_leader`); count(live, 1) < operators+2 {
		b.Fatalf("want %d live locks, have:\n%s", operators+2, live)
	}
	provesAll(e)
	// These are the documented figures, with room for noise.
	goal(b, "memory / tuned kube-state-metrics", ours.resident/tuned.resident, 0.78)
	goal(b, "anonymous memory / tuned kube-state-metrics", ours.anonymous/tuned.anonymous, 1.3)
	goal(b, "CPU / tuned kube-state-metrics", ours.millicores/tuned.millicores, 1.1)
	return ours.footprint
}

func (c *cluster) underLoad(b *testing.B, nodes int, all ...*contender) {
	heartbeats := c.startHeartbeats(b, nodes)
	measure(b, all, warmUp, time.Second)
	before := heartbeats.Load()
	measure(b, all, window, scrapeInterval)
	figure("heartbeats", "%.0f a second", float64(heartbeats.Load()-before)/window.Seconds())
	for _, p := range all {
		figure(p.name, "%.1f MB resident (%.1f anonymous), %.1f millicores", p.resident, p.anonymous, p.millicores)
	}
}

func startPeer(b *testing.B, l *lab.Lab, program, name string, flags ...string) *contender {
	addr := l.FreeAddr()
	host, port, _ := net.SplitHostPort(addr)
	url := "http://" + addr + "/metrics"
	return &contender{name: name, urls: []string{url}, Process: l.Start(lab.Command{
		Path: program,
		Args: append(flags, "--resources=leases", "--host="+host, "--port="+port, "--telemetry-host="+host, fmt.Sprint("--telemetry-port=", lab.FreePort(b))),
		Ready: func() error {
			body, err := lab.Client{}.Get(url)
			if err == nil && !bytes.Contains(body, []byte(`lease="operator-0"`)) {
				err = fmt.Errorf("%s shows no election yet", name)
			}
			return err
		},
	})}
}

// ownCopy writes every measured program in the same way. It also keeps two processes from sharing
// their code's pages, by which the busy one would keep the CPU's caches warm for the other.
func ownCopy(b *testing.B, program string) string {
	content, err := os.ReadFile(program)
	lab.Must(b, err)
	path := filepath.Join(b.TempDir(), filepath.Base(program))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o700)
	lab.Must(b, err)
	// After one large write the kernel maps the file in large pieces, which adds some 18 MB to the resident memory.
	for page := range slices.Chunk(content, os.Getpagesize()) {
		_, err := file.Write(page)
		lab.Must(b, err)
	}
	lab.Must(b, file.Close())
	return path
}

// useOwnCopy makes the lab start a new copy of the exporter.
func useOwnCopy(b *testing.B) {
	b.Setenv("LAB_PATH", filepath.Dir(ownCopy(b, lab.Binary(b)))+":"+os.Getenv("LAB_PATH"))
}

// measure scrapes at the interval, and takes the mean of each second's memory.
func measure(b *testing.B, all []*contender, length, interval time.Duration) {
	began, seconds := time.Now(), length.Seconds()
	before := make([]time.Duration, len(all))
	for i, p := range all {
		p.footprint, before[i] = footprint{}, cpuTime(b, p.Process)
	}
	for at := time.Duration(0); at < length; at += time.Second {
		for _, p := range all {
			for _, url := range p.urls {
				if at%interval == 0 {
					fetch(b, url, io.Discard)
				}
			}
			p.resident += megabytes(b, p.Process, "VmRSS") / seconds
			p.anonymous += megabytes(b, p.Process, "RssAnon") / seconds
		}
		time.Sleep(time.Until(began.Add(at + time.Second)))
	}
	for i, p := range all {
		p.millicores = 1000 * (cpuTime(b, p.Process) - before[i]).Seconds() / time.Since(began).Seconds()
	}
}

// fetch asks as Prometheus does: for gzip, on a connection that it keeps.
func fetch(b *testing.B, url string, into io.Writer) {
	response, err := http.Get(url)
	lab.Must(b, err)
	defer response.Body.Close()
	if _, err := io.Copy(into, response.Body); err != nil || response.StatusCode != http.StatusOK {
		b.Fatalf("%s: %s, %v", url, response.Status, err)
	}
}

func count(samples lab.Samples, value float64) (n int) {
	for _, sample := range samples {
		if sample.Value == value {
			n++
		}
	}
	return n
}
