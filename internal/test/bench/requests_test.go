package bench

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const (
	// requestWindow holds one check of every watch, those of operators' pods included.
	requestWindow = 5 * time.Minute
	slowAnswer    = 5 * time.Second
	// windowEdge allows for checks that fall just inside one window and just outside another.
	windowEdge = 1.02
)

// BenchmarkOperators measures what 50 operators cost among 100 other pods, and then among 10,000.
func BenchmarkOperators(b *testing.B) {
	c := startCluster(b)
	c.startOperators(b)
	token := c.readerToken()
	var few float64
	c.fill(b, 0, 100, daemonPod)
	b.Run("memory among 100 pods", func(b *testing.B) { few = c.memory(b, token) })
	c.fill(b, 100, 10000, daemonPod)
	b.Run("memory among 10000 pods", func(b *testing.B) { goal(b, "memory / among 100 pods", c.memory(b, token)/few, 1.1) })
	b.Run("requests", func(b *testing.B) { c.requests(b, token) })
}

func (c *cluster) memory(b *testing.B, token string) float64 {
	l := c.lab.For(b)
	e := c.startExporter(b, l.TokenKubeconfig(c.URL, token))
	ours := &contender{Process: e.Process, urls: []string{e.URL + "/metrics", e.URL + "/sd"}}
	measure(b, []*contender{ours}, warmUp, time.Second)
	measure(b, []*contender{ours}, scrapeInterval, scrapeInterval)
	figure("memory", "%.1f MB resident (%.1f anonymous)", ours.resident, ours.anonymous)
	return ours.resident
}

// requests counts what three exporters ask in the same minutes: one is idle, one is scraped, and one has a slow API server.
func (c *cluster) requests(b *testing.B, token string) {
	l := c.lab.For(b)
	c.fill(b, 0, 1, team)
	c.fill(b, 0, 500, abandonedLock)
	idle, scraped, slow := c.startProxy(b), c.startProxy(b), c.startProxy(b)
	first := c.startExporter(b, l.TokenKubeconfig(idle.url, token))
	e := c.startExporter(b, l.TokenKubeconfig(scraped.url, token))
	c.startExporter(b, l.TokenKubeconfig(slow.url, token))
	// Neither the start nor the change of pace is part of the window.
	for _, p := range []*proxy{idle, scraped, slow} {
		p.waitForLull(b)
	}
	slow.delay.Store(int64(slowAnswer))
	time.Sleep(time.Minute)

	atStart, connections := idle.requests.Swap(0), idle.connections.Load()
	scraped.requests.Store(0)
	slow.requests.Store(0)
	scrapes := 0
	for end := time.Now().Add(requestWindow); time.Now().Before(end); time.Sleep(time.Second) {
		for _, route := range []string{"/metrics", "/sd", "/api/v1/status"} {
			fetch(b, e.URL+route, io.Discard)
		}
		scrapes++
	}
	atRest, inUse, whileSlow := float64(idle.requests.Load()), float64(scraped.requests.Load()), float64(slow.requests.Load())
	if expired := count(first.Metrics().Select("control_plane_has_leader"), 0); expired != 500 || atRest == 0 {
		b.Fatalf("%d locks have expired, want 500; the proxy saw %.0f requests", expired, atRest)
	}
	figure("before the window", "%d requests on %d connections", atStart, connections)
	figure("requests in five minutes", "%.0f at rest, %.0f with %d scrapes, %.0f with answers after %s", atRest, inUse, scrapes, whileSlow, slowAnswer)
	goal(b, "requests a second at rest", atRest/requestWindow.Seconds(), 2)
	goal(b, "requests while scraped / at rest", inUse/atRest, windowEdge)
	goal(b, "requests to a slow server / at rest", whileSlow/atRest, windowEdge)
}

// proxy counts one exporter's requests to the API server, and can delay them.
type proxy struct {
	url                   string
	requests, connections atomic.Int64
	delay                 atomic.Int64
}

// waitForLull waits for the end of the start, in which the exporter looks for the pod of every holder.
func (p *proxy) waitForLull(b *testing.B) {
	const span, most = 15 * time.Second, 45
	lab.WaitFor(b, 10*time.Minute, "the start to end", func() error {
		before := p.requests.Load()
		time.Sleep(span)
		if n := p.requests.Load() - before; n > most {
			return fmt.Errorf("%d requests in %s", n, span)
		}
		return nil
	})
}

func (c *cluster) startProxy(b *testing.B) *proxy {
	api, err := url.Parse(c.URL)
	lab.Must(b, err)
	upstream := httputil.NewSingleHostReverseProxy(api)
	upstream.Transport = &http.Transport{TLSClientConfig: c.lab.CA.TLSConfig(), ForceAttemptHTTP2: true}
	upstream.FlushInterval, upstream.ErrorLog = -1, log.New(io.Discard, "", 0)
	p := &proxy{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.requests.Add(1)
		time.Sleep(time.Duration(p.delay.Load()))
		upstream.ServeHTTP(w, r)
	}))
	server.EnableHTTP2 = true
	server.TLS = c.lab.CA.TLSConfig(c.lab.CA.Issue(lab.Subject{Name: "proxy", Hosts: []string{"127.0.0.1"}}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			p.connections.Add(1)
		}
	}
	server.StartTLS()
	b.Cleanup(func() { _ = server.Config.Close() }) // server.Close would wait for the watches
	p.url = server.URL
	return p
}
