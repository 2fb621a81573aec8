package bench

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/lab"
)

const (
	// window holds one round of the exporter's slowest checks.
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

// footprints returns the exporter's. Which program starts first changes their CPU by
// a fifth, so it measures in both orders and takes the mean.
func (c *cluster) footprints(b *testing.B, kubeconfig string, nodes int) footprint {
	var mean [3]footprint // as sideBySide orders them
	for _, order := range []string{"exporter first", "peer first"} {
		b.Run(order, func(b *testing.B) {
			for i, p := range c.sideBySide(b, kubeconfig, nodes, order == "peer first") {
				figure(p.name, "%.1f MB resident (%.1f anonymous), %.1f millicores", p.resident, p.anonymous, p.millicores)
				mean[i].resident += p.resident / 2
				mean[i].millicores += p.millicores / 2
			}
		})
	}
	ours, tuned := mean[0], mean[1]
	goal("memory / tuned kube-state-metrics", ours.resident/tuned.resident, 0.65)
	goal("CPU / tuned kube-state-metrics", ours.millicores/tuned.millicores, 1)
	return ours
}

// sideBySide measures the exporter, the tuned peer and the peer as shipped, in the same minute.
func (c *cluster) sideBySide(b *testing.B, kubeconfig string, nodes int, peerFirst bool) []*contender {
	l := c.lab.For(b)
	startTuned := sync.OnceValue(func() *contender {
		return startPeer(b, l, "kube-state-metrics, tuned", "--kubeconfig="+kubeconfig, "--namespaces-denylist=kube-node-lease")
	})
	if peerFirst {
		startTuned()
	}
	e := l.StartExporter(kubeconfig)
	e.WaitSynced()
	ours := &contender{Process: e.Process, name: "control-plane-exporter", urls: []string{e.URL + "/metrics", e.URL + "/sd"}}
	all := []*contender{ours, startTuned(), startPeer(b, l, "kube-state-metrics, as shipped", "--kubeconfig="+kubeconfig)}

	heartbeats := c.startHeartbeats(b, nodes)
	measure(b, all, warmUp, time.Second)
	before := heartbeats.Load()
	measure(b, all, window, scrapeInterval)
	figure("heartbeats", "%.0f a second", float64(heartbeats.Load()-before)/window.Seconds())
	if live := e.Metrics().Select(`control_plane_has_leader`); count(live, 1) != elections+2 {
		b.Fatalf("want %d live elections, have:\n%s", elections+2, live)
	}
	return all
}

func startPeer(b *testing.B, l *lab.Lab, name string, flags ...string) *contender {
	addr := l.FreeAddr()
	host, port, _ := net.SplitHostPort(addr)
	url := "http://" + addr + "/metrics"
	return &contender{name: name, urls: []string{url}, Process: l.Start(lab.Command{
		Path: lab.Program(b, "kube-state-metrics"),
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
	must(b, err)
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
