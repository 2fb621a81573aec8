package lab

import (
	"context"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// Balancer is a TCP load balancer for API servers. Like HAProxy with shutdown-sessions,
// it checks each one's /readyz, and ends the connections of one that fails while another passes.
type Balancer struct {
	// API reaches any server that is ready. Its process is the first one's.
	API *APIServer

	mu       sync.Mutex
	backends []*backend
	turn     int
}

type backend struct {
	api      *APIServer
	failures int // in a row
	failed   time.Time
	excluded bool
	// sessions ends the connections that are open now.
	sessions context.Context
	drop     context.CancelFunc
}

func (b *backend) usable() bool { return b.failures < 2 && !b.excluded }

// StartBalancer listens on 127.0.0.1, which every server's certificate names.
func (l *Lab) StartBalancer(servers ...*APIServer) *Balancer {
	l.t.Helper()
	listener, err := net.Listen("tcp", Host{IP: "127.0.0.1"}.Addr(FreePort(l.t)))
	Must(l.t, err)
	ctx, cancel := context.WithCancel(context.Background())
	l.t.Cleanup(func() { cancel(); _ = listener.Close() })

	front := *servers[0]
	front.URL = "https://" + listener.Addr().String()
	front.Kubeconfig = l.WriteFile("kubeconfig", strings.ReplaceAll(ReadFile(l.t, front.Kubeconfig), servers[0].URL, front.URL))
	b := &Balancer{API: &front}
	for _, api := range servers {
		to := &backend{api: api}
		to.sessions, to.drop = context.WithCancel(ctx)
		b.backends = append(b.backends, to)
	}
	for _, to := range b.backends {
		go b.check(ctx, to)
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go b.forward(client)
		}
	}()
	return b
}

// Exclude takes a server out, however ready it is, or puts it back.
func (b *Balancer) Exclude(api *APIServer, excluded bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.backendOf(api).excluded = excluded
}

// LastFailed returns when a server last failed its check.
func (b *Balancer) LastFailed(api *APIServer) time.Time {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.backendOf(api).failed
}

func (b *Balancer) backendOf(api *APIServer) *backend {
	return b.backends[slices.IndexFunc(b.backends, func(to *backend) bool { return to.api == api })]
}

func (b *Balancer) check(ctx context.Context, to *backend) {
	// It keeps its connection, since a handshake costs more than the check.
	client := http.Client{Timeout: 2 * time.Second, Transport: &http.Transport{TLSClientConfig: to.api.Admin.TLS}}
	defer client.CloseIdleConnections()
	for ; ctx.Err() == nil; time.Sleep(time.Second) {
		response, err := client.Get(to.api.URL + "/readyz")
		if err == nil {
			_, _ = io.Copy(io.Discard, response.Body)
			_ = response.Body.Close()
		}
		b.mu.Lock()
		if err == nil && response.StatusCode == http.StatusOK {
			to.failures = 0
		} else {
			to.failures, to.failed = to.failures+1, time.Now()
		}
		if !to.usable() && slices.ContainsFunc(b.backends, (*backend).usable) {
			to.drop()
			to.sessions, to.drop = context.WithCancel(ctx)
		}
		b.mu.Unlock()
	}
}

// pick takes the usable servers in turn. With none, it tries those that fail.
func (b *Balancer) pick() (addr string, sessions context.Context) {
	b.mu.Lock()
	defer b.mu.Unlock()
	anyUsable := slices.ContainsFunc(b.backends, (*backend).usable)
	var to *backend
	for range b.backends {
		b.turn++
		if to = b.backends[b.turn%len(b.backends)]; to.usable() || (!anyUsable && !to.excluded) {
			break
		}
	}
	return to.api.Addr, to.sessions
}

func (b *Balancer) forward(client net.Conn) {
	defer client.Close()
	for range b.backends {
		addr, sessions := b.pick()
		server, err := net.Dial("tcp", addr)
		if err != nil {
			continue
		}
		hangUp := func() { _, _ = client.Close(), server.Close() }
		stop := context.AfterFunc(sessions, hangUp)
		go func() { _, _ = io.Copy(server, client); hangUp() }()
		_, _ = io.Copy(client, server)
		hangUp()
		stop()
		return
	}
}
