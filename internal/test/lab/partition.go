package lab

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
)

// Isolate cuts a member off from its peers, in both directions. Its clients still reach it.
func (e *Etcd) Isolate(member *EtcdMember) {
	e.lab.t.Helper()
	if !e.options.Partitions {
		e.lab.t.Fatalf("Isolate needs EtcdOptions.Partitions")
	}
	_, cut := e.network.link(member.PeerURL)
	cut()
}

// Rejoin undoes Isolate.
func (e *Etcd) Rejoin(member *EtcdMember) { e.network.links.Delete(member.PeerURL) }

// peerNetwork carries the requests between the members of a cluster.
type peerNetwork struct {
	links sync.Map // of peerLink, by peer URL
}

// peerLink's context ends when its member is cut off.
type peerLink struct {
	ctx context.Context
	cut context.CancelFunc
}

func (n *peerNetwork) link(peerURL string) (context.Context, context.CancelFunc) {
	ctx, cut := context.WithCancel(context.Background())
	stored, _ := n.links.LoadOrStore(peerURL, peerLink{ctx, cut})
	link, _ := stored.(peerLink)
	return link.ctx, link.cut
}

// proxy listens at a member's peer URL, and returns the address at which the member must listen in its place.
func (n *peerNetwork) proxy(t TB, host Host, peerURL string) string {
	t.Helper()
	front, err := url.Parse(peerURL)
	Must(t, err)
	listener, err := net.Listen("tcp", front.Host)
	Must(t, err)
	back := host.Addr(FreePort(t))
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: back})
	proxy.Transport, proxy.FlushInterval = &http.Transport{}, -1
	proxy.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelDebug)
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		ctx, cancel := context.WithCancel(request.Context())
		defer cancel()
		for _, end := range []string{peerURL, request.Header.Get("X-PeerURLs")} { // etcd names the sender there
			link, _ := n.link(end)
			if link.Err() != nil {
				panic(http.ErrAbortHandler)
			}
			defer context.AfterFunc(link, cancel)()
		}
		proxy.ServeHTTP(w, request.WithContext(ctx))
	})}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return back
}
