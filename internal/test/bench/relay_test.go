package bench

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// relay serves the real etcd as kube-etcd, and a stand-in as kube-etcd-other.
type relay struct {
	*lab.Process
	url      string
	admitted lab.Client
}

func (c *cluster) cappedRelay(b *testing.B, other http.HandlerFunc) relay {
	l, upstream := c.lab.For(b), httptest.NewServer(other)
	b.Cleanup(upstream.Close)
	config := l.WriteFile("relay.yml", fmt.Sprintf(`upstreams:
- {component: etcd, instance: %q, url: "http://%s/metrics"}
- {component: etcd, job: kube-etcd-other, instance: %q, url: %q}`, l.Host(1).Addr(2379), l.Host(1).Addr(2381), upstream.Listener.Addr(), upstream.URL))
	addr := l.FreeAddr()
	r := relay{url: "https://" + addr, admitted: lab.Client{TLS: lab.AnyServer(), Token: c.For(b).MetricsToken()}}
	r.Process = l.Start(capped(b, r.servesEtcd, "relay", "--kubeconfig="+c.Kubeconfig, "--web.listen-address="+addr, "--config.file="+config))
	return r
}

func (r relay) servesEtcd() error { return r.admitted.Answers(r.url + "/metrics/kube-etcd")() }

// BenchmarkRelayMemory passes a small body through the real binary, and then a large one.
func BenchmarkRelayMemory(b *testing.B) {
	megabyte := strings.Repeat("up 1\n", 200_000)
	r := startCluster(b, 1).cappedRelay(b, func(w http.ResponseWriter, _ *http.Request) {
		for range 50 {
			_, _ = io.WriteString(w, megabyte)
		}
	})
	before := megabytes(b, r.Process, "VmHWM")
	if body, err := r.admitted.Get(r.url + "/metrics/kube-etcd-other"); len(body) != 50*len(megabyte) {
		b.Fatalf("got %d bytes: %v", len(body), err)
	}
	figure("the relay's peak", "%.1f MB before a 50 MB body, %.1f MB after", before, megabytes(b, r.Process, "VmHWM"))
}

func (c *cluster) manyScrapes(b *testing.B) {
	const limit = 64
	r := c.cappedRelay(b, func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() })
	began, answers := time.Now(), make(chan error, 10*limit)
	var callers errgroup.Group
	callers.SetLimit(3 * limit) // with more connections, the relay would close some before it answers
	for range 10 * limit {
		callers.Go(func() error {
			answers <- r.admitted.Answers(r.url + "/metrics/kube-etcd-other")()
			return nil
		})
	}
	for range 9 * limit {
		if err := <-answers; !lab.HasStatus(err, http.StatusTooManyRequests) {
			b.Fatalf("want 429, got %v", err)
		}
	}
	handled(b, began, r.Process)
	lab.Must(b, r.servesEtcd())
}

func (c *cluster) manyTokens(b *testing.B) {
	const limit, seconds = 10, 5
	r := c.cappedRelay(b, func(http.ResponseWriter, *http.Request) {})
	began, answers := time.Now(), make(chan error, 10*limit*seconds)
	ticks := time.Tick(time.Second / (10 * limit))
	for i := range cap(answers) {
		<-ticks
		stranger := lab.Client{TLS: r.admitted.TLS, Token: fmt.Sprint("unknown-", i)}
		go func() { answers <- stranger.Answers(r.url + "/metrics/kube-etcd")() }()
		if i%(5*limit) == 0 {
			lab.Must(b, r.servesEtcd())
		}
	}
	reviewed := 0
	for range cap(answers) {
		if err := <-answers; lab.HasStatus(err, http.StatusUnauthorized) {
			reviewed++
		} else if !lab.HasStatus(err, http.StatusTooManyRequests) {
			b.Fatalf("want 401 or 429, got %v", err)
		}
	}
	took := time.Since(began).Seconds()
	if float64(reviewed) > limit*(took+2) {
		b.Errorf("%d tokens were reviewed in %.1f s", reviewed, took)
	}
	figure("refused", "%d of %d in %.1f s, with a peak of %.0f MB", cap(answers)-reviewed, cap(answers), took, megabytes(b, r.Process, "VmHWM"))
}
