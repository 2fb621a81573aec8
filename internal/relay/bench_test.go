package relay

import (
	"bytes"
	"crypto/tls"
	"io"
	"net/http"
	"runtime"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// scraper scrapes as Prometheus does: compressed, and on a connection that it keeps.
func scraper(t testing.TB, cfg *tls.Config, token, url string) func() (int64, time.Duration) {
	t.Helper()
	transport := &http.Transport{TLSClientConfig: cfg}
	t.Cleanup(transport.CloseIdleConnections)
	return func() (int64, time.Duration) {
		began := time.Now()
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, http.NoBody)
		lab.Must(t, err)
		if token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		response, err := transport.RoundTrip(request)
		lab.Must(t, err)
		defer func() { _ = response.Body.Close() }()
		size, err := io.Copy(io.Discard, response.Body)
		if err != nil || response.StatusCode != http.StatusOK {
			t.Fatalf("%s: %s, %v", url, response.Status, err)
		}
		return size, time.Since(began)
	}
}

// BenchmarkScrape takes turns between the two routes, so that other load on the machine falls on both.
func BenchmarkScrape(b *testing.B) {
	p := startPlane(b)
	r := startReady(b, p.options(b, p.lab.CA.Dir))
	for job, direct := range map[string]func() (int64, time.Duration){
		"kube-scheduler": scraper(b, lab.AnyServer(), p.token, p.schedulerURL),
		"kube-etcd":      scraper(b, p.etcd.Client.TLS, "", p.etcd.Members[0].ClientURL+"/metrics"),
	} {
		relayed := scraper(b, lab.AnyServer(), p.token, r.url+"/metrics/"+job)
		b.Run(job, func(b *testing.B) {
			var sums [2]time.Duration
			for b.Loop() {
				for i, scrape := range []func() (int64, time.Duration){direct, relayed} {
					_, took := scrape()
					sums[i] += took
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(sums[0].Seconds()*1000/float64(b.N), "direct-ms")
			b.ReportMetric(sums[1].Seconds()*1000/float64(b.N), "relayed-ms")
			b.ReportMetric(float64(sums[1])/float64(sums[0]), "relayed/direct")
		})
	}
}

const largeBody = 50_000_000

func startLarge(t testing.TB) *running {
	t.Helper()
	chunk := bytes.Repeat([]byte("up 1\n"), 10_000)
	return startReady(t, configured(t, etcdYAML("kube-etcd", fake(t, nil, func(w http.ResponseWriter, _ *http.Request) {
		for range largeBody / len(chunk) {
			_, _ = w.Write(chunk)
		}
	}))))
}

func BenchmarkLargeBody(b *testing.B) {
	scrape := scraper(b, lab.AnyServer(), "", startLarge(b).url+"/metrics/kube-etcd")
	b.SetBytes(largeBody)
	b.ReportAllocs()
	for b.Loop() {
		scrape()
	}
}

// It is not parallel, since it weighs the whole process.
func TestMemoryIsFlatForALargeBody(t *testing.T) {
	liveHeap := func() uint64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	const step = largeBody / 5
	r := startLarge(t)
	before, response := liveHeap(), r.send("GET /metrics/kube-etcd")
	for range largeBody / step {
		if now := liveHeap(); now > before+step {
			t.Fatalf("the heap grew from %d to %d bytes", before, now)
		}
		_, err := io.CopyN(io.Discard, response.Body, step)
		lab.Must(t, err)
	}
}
