package bench

import (
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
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

// BenchmarkRequests counts what three exporters ask in the same minutes: one is idle, one is scraped, and one has a slow API server.
func BenchmarkRequests(b *testing.B) {
	const exporters = 3
	c := startCluster(b, 3)
	c.startOperators(b)
	l, token, instances := c.lab, c.readerToken(), c.proxyInstances(b)
	c.fill(b, 0, 1, team)
	c.fill(b, 0, 500, abandonedLock)
	idle, scraped, slow := c.startProxy(b, l.FreeAddr(), c.URL), c.startProxy(b, l.FreeAddr(), c.URL), c.startProxy(b, l.FreeAddr(), c.URL)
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
	for _, p := range slices.Concat([]*proxy{scraped, slow}, slices.Collect(maps.Values(instances))) {
		p.requests.Store(0)
	}
	scrapes := 0
	for end := time.Now().Add(requestWindow); time.Now().Before(end); time.Sleep(time.Second) {
		for _, route := range []string{"/metrics", "/sd", "/api/v1/status"} {
			fetch(b, e.URL+route, io.Discard)
		}
		scrapes++
	}
	atRest, inUse, whileSlow := float64(idle.requests.Load()), float64(scraped.requests.Load()), float64(slow.requests.Load())
	asked := map[string]float64{}
	for instance, p := range instances {
		asked[instance.Name] += float64(p.requests.Load()) / exporters / requestWindow.Seconds()
	}
	provesAll(first)
	if expired := count(first.Metrics().Select("control_plane_has_leader"), 0); expired != 500 || atRest == 0 {
		b.Fatalf("%d locks have expired, want 500; the proxy saw %.0f requests", expired, atRest)
	}
	figure("before the window", "%d requests on %d connections", atStart, connections)
	figure("requests in five minutes", "%.0f at rest, %.0f with %d scrapes, %.0f with answers after %s", atRest, inUse, scrapes, whileSlow, slowAnswer)
	goal(b, "requests a second at rest", atRest/requestWindow.Seconds(), 2)
	goal(b, "requests while scraped / at rest", inUse/atRest, windowEdge)
	goal(b, "requests to a slow server / at rest", whileSlow/atRest, windowEdge)
	for _, name := range slices.Sorted(maps.Keys(mostAsked)) {
		goal(b, "checks and probes a second of "+name, asked[name], mostAsked[name])
		if asked[name] == 0 {
			b.Errorf("%s was never asked", name)
		}
	}
}

// mostAsked bounds the requests a second to a component's three instances together.
var mostAsked = map[string]float64{"etcd": 2, "kube-apiserver": 1.2, "kube-scheduler": 1.2, "kube-controller-manager": 1.2}

// proxyInstances publishes each instance's pod anew, with the port of a proxy in its flags.
func (c *cluster) proxyInstances(b *testing.B) map[*lab.Component]*proxy {
	proxies := map[*lab.Component]*proxy{}
	for _, instance := range c.instances {
		port := lab.FreePort(b)
		upstream, flag, value := "https://"+instance.Addr, "--secure-port=", fmt.Sprint(port)
		if instance.Name == "etcd" {
			upstream, flag, value = "http://"+instance.Host.Addr(2381), "--listen-metrics-urls=", "http://"+instance.Host.Addr(port)
		}
		proxies[instance] = c.startProxy(b, instance.Host.Addr(port), upstream)
		args := slices.DeleteFunc(slices.Clone(instance.Args), func(arg string) bool { return strings.HasPrefix(arg, flag) })
		c.Delete("/api/v1/namespaces/kube-system/pods/" + instance.Name + "-" + instance.Host.Name)
		c.addReadyPod(&lab.Component{Name: instance.Name, Host: instance.Host, Process: &lab.Process{Command: lab.Command{Args: append(args, flag+value)}}})
	}
	return proxies
}

// proxy counts the requests to one server, and can delay them.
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

// startProxy speaks TLS if its upstream does.
func (c *cluster) startProxy(b *testing.B, addr, upstreamURL string) *proxy {
	target, err := url.Parse(upstreamURL)
	lab.Must(b, err)
	upstream := httputil.NewSingleHostReverseProxy(target)
	upstream.Transport = &http.Transport{TLSClientConfig: c.lab.CA.TLSConfig(), ForceAttemptHTTP2: true}
	upstream.FlushInterval, upstream.ErrorLog = -1, log.New(io.Discard, "", 0)
	p := &proxy{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.requests.Add(1)
		time.Sleep(time.Duration(p.delay.Load()))
		upstream.ServeHTTP(w, r)
	}))
	lab.Must(b, server.Listener.Close())
	server.Listener, err = net.Listen("tcp", addr)
	lab.Must(b, err)
	host, _, _ := net.SplitHostPort(addr)
	server.EnableHTTP2 = true
	server.TLS = c.lab.CA.TLSConfig(c.lab.CA.Issue(lab.Subject{Name: "proxy", Hosts: []string{host}}))
	server.TLS.NextProtos = []string{"h2", "http/1.1"}
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			p.connections.Add(1)
		}
	}
	if target.Scheme == "https" {
		server.StartTLS()
	} else {
		server.Start()
	}
	b.Cleanup(func() { _ = server.Config.Close() }) // server.Close would wait for the watches
	p.url = server.URL
	return p
}
