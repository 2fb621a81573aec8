package e2e

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// proxy stands between one exporter and a real API server, for the faults that the server cannot be made to show.
type proxy struct {
	URL string
	// harmed counts the requests, reads and writes that a fault has touched.
	harmed atomic.Int64

	upstream http.Handler

	mu        sync.Mutex // guards the rest
	intercept func(http.ResponseWriter, *http.Request) bool
	cancels   []context.CancelFunc
	conns     []*mutableConn
	muteNew   bool
	lag       chan struct{} // while open, watches deliver nothing
}

func startProxy(t *testing.T, l *lab.Lab, api *lab.APIServer) *proxy {
	server, err := url.Parse(api.URL)
	lab.Must(t, err)
	upstream := httputil.NewSingleHostReverseProxy(server)
	upstream.Transport = &http.Transport{TLSClientConfig: l.CA.TLSConfig(), ForceAttemptHTTP2: true}
	upstream.FlushInterval, upstream.ErrorLog = -1, log.New(io.Discard, "", 0)
	p := &proxy{upstream: upstream, lag: make(chan struct{})}
	close(p.lag)
	upstream.ModifyResponse = func(r *http.Response) error {
		if isWatch(r.Request) {
			r.Body = laggingBody{r.Body, p, r.Request.Context().Done()}
		}
		return nil
	}
	listener, err := net.Listen("tcp", l.FreeAddr())
	lab.Must(t, err)
	p.URL = "https://" + serveTLS(t, l, mutableListener{listener, p}, p)
	return p
}

// serveTLS serves HTTP/2 with a certificate of the lab's, and returns the address.
func serveTLS(t *testing.T, l *lab.Lab, listener net.Listener, handler http.Handler) string {
	host, _, err := net.SplitHostPort(listener.Addr().String())
	lab.Must(t, err)
	server := &httptest.Server{
		Listener:    listener,
		EnableHTTP2: true,
		TLS:         l.CA.TLSConfig(l.CA.Issue(lab.Subject{Name: "test server", Hosts: []string{host}})),
		Config:      &http.Server{Handler: handler, ErrorLog: log.New(io.Discard, "", 0)},
	}
	server.StartTLS()
	t.Cleanup(func() { _ = server.Config.Close() }) // server.Close would wait for the clients.
	return listener.Addr().String()
}

func isWatch(r *http.Request) bool { return r.URL.Query().Has("watch") }

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	p.mu.Lock()
	intercept := p.intercept
	p.cancels = append(p.cancels, cancel)
	p.mu.Unlock()
	if intercept != nil && intercept(w, r) {
		p.harmed.Add(1)
		return
	}
	p.upstream.ServeHTTP(w, r.WithContext(ctx))
}

// answer cuts the open watches, and lets intercept answer any request that it wants to.
func (p *proxy) answer(intercept func(http.ResponseWriter, *http.Request) bool) (end func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.intercept = intercept
	for _, cancel := range p.cancels {
		cancel()
	}
	return p.locked(func() { p.intercept = nil })
}

// mute makes the open connections, and if asked the new ones, drop all data for good without closing.
func (p *proxy) mute(newOnesToo bool) (end func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.muteNew = newOnesToo
	for _, conn := range p.conns {
		conn.muted.Store(true)
	}
	return p.locked(func() { p.muteNew = false })
}

// holdEvents delays every watch event until the end, and leaves other requests alone.
func (p *proxy) holdEvents() (end func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lag = make(chan struct{})
	return p.locked(func() { close(p.lag) })
}

func (p *proxy) locked(f func()) func() {
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		f()
	}
}

type laggingBody struct {
	io.ReadCloser
	proxy *proxy
	done  <-chan struct{}
}

func (b laggingBody) Read(data []byte) (int, error) {
	n, err := b.ReadCloser.Read(data)
	b.proxy.mu.Lock()
	lag := b.proxy.lag
	b.proxy.mu.Unlock()
	select {
	case <-lag:
		return n, err
	default:
		b.proxy.harmed.Add(1)
	}
	select {
	case <-lag:
	case <-b.done:
	}
	return n, err
}

type mutableListener struct {
	net.Listener
	proxy *proxy
}

func (l mutableListener) Accept() (net.Conn, error) {
	inner, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	l.proxy.mu.Lock()
	defer l.proxy.mu.Unlock()
	conn := &mutableConn{Conn: inner, proxy: l.proxy}
	conn.muted.Store(l.proxy.muteNew)
	l.proxy.conns = append(l.proxy.conns, conn)
	return conn, nil
}

type mutableConn struct {
	net.Conn
	proxy *proxy
	muted atomic.Bool
}

func (c *mutableConn) Read(data []byte) (int, error) {
	for {
		if n, err := c.Conn.Read(data); err != nil || !c.muted.Load() {
			return n, err
		}
		c.proxy.harmed.Add(1)
	}
}

func (c *mutableConn) Write(data []byte) (int, error) {
	if c.muted.Load() {
		return len(data), nil
	}
	return c.Conn.Write(data)
}
