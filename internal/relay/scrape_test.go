package relay

import (
	"bufio"
	"crypto/tls"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// send writes a request byte for byte, which no HTTP client would do for the odd ones.
func (r *running) send(line string, headers ...string) http.Response {
	r.t.Helper()
	conn, err := (&tls.Dialer{Config: lab.AnyServer()}).DialContext(r.t.Context(), "tcp", strings.TrimPrefix(r.url, "https://"))
	lab.Must(r.t, err)
	r.t.Cleanup(func() { _ = conn.Close() })
	lab.Must(r.t, conn.SetDeadline(time.Now().Add(lab.Timeout)))
	_, err = io.WriteString(conn, strings.Join(slices.Concat([]string{line + " HTTP/1.1", "Host: relay"}, headers, []string{"", ""}), "\r\n"))
	lab.Must(r.t, err)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil) //nolint:bodyclose // its connection is closed
	lab.Must(r.t, err)
	return *response
}

func bodyOf(t *testing.T, response http.Response) string {
	t.Helper()
	body, err := io.ReadAll(response.Body)
	lab.Must(t, err)
	return string(body)
}

// scraped lets the relay's own checks pass, and hands scrapes that have a time-out to the handler.
func scraped(handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		if request.Header.Get(timeoutHeader) != "" {
			handler(w, request)
		}
	}
}

const patient = timeoutHeader + ": 60"

func TestNothingInARequestSteersTheRelay(t *testing.T) {
	t.Parallel()
	other := fake(t, nil, func(_ http.ResponseWriter, request *http.Request) {
		t.Errorf("a server outside the table got %s", request.URL)
	})
	otherHost := strings.TrimPrefix(other, "http://")
	upstream := fake(t, nil, func(w http.ResponseWriter, request *http.Request) {
		extra := slices.DeleteFunc(slices.Collect(maps.Keys(request.Header)), func(name string) bool { return name == "User-Agent" })
		if request.Method != http.MethodGet || request.RequestURI != "/metrics" || request.ContentLength != 0 || len(extra) > 0 {
			t.Errorf("the upstream got %s %s with %v", request.Method, request.RequestURI, request.Header)
		}
		_, _ = io.WriteString(w, "up 1\n")
	})
	redirect := fake(t, nil, http.RedirectHandler(other+"/metrics", http.StatusFound).ServeHTTP)
	r := startReady(t, configured(t, etcdYAML("kube-etcd", upstream)+","+etcdYAML("kube-etcd-redirect", redirect)))

	for line, want := range map[string]int{
		"GET /metrics/kube-etcd":                         200,
		"GET /metrics/kube-etcd?target=" + other:         200,
		"GET " + other + "/metrics/kube-etcd":            200,
		"GET /metrics/kube-etcd-redirect":                502,
		"GET /metrics/":                                  404,
		"GET /metrics/kube-etcd/":                        404,
		"GET /metrics/KUBE-ETCD":                         404,
		"GET /metrics/kube-etcd/" + otherHost:            404,
		"GET /metrics/kube-etcd/../../debug/pprof":       404,
		"GET /metrics/kube-etcd%2f..%2f..%2fv3/kv/range": 404,
		"GET /metrics/kube-etcd;x":                       404,
		"GET /metrics/kube-etcd%00":                      404,
		"GET //metrics/kube-etcd":                        404,
		"GET /debug/pprof/":                              404,
		"POST /metrics/kube-etcd":                        405,
		"DELETE /metrics/kube-etcd":                      405,
		"TRACE /metrics/kube-etcd":                       405,
		"OPTIONS *":                                      405,
		"CONNECT " + otherHost:                           405,
	} {
		response := r.send(line, "Authorization: Bearer caller", "Cookie: a=b", "Connection: Upgrade", "Upgrade: h2c",
			"X-Forwarded-Host: "+otherHost, "X-Original-URL: /health", "X-HTTP-Method-Override: POST", "Impersonate-User: admin")
		if response.StatusCode != want || response.Header.Get("Location") != "" {
			t.Errorf("%s: got %d with %v, want %d", line, response.StatusCode, response.Header, want)
		}
	}
}

func TestNegotiationPassesThrough(t *testing.T) {
	t.Parallel()
	const accept = "application/openmetrics-text; version=1.0.0"
	r := startReady(t, configured(t, etcdYAML("kube-etcd", fake(t, nil, func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Content-Type", request.Header.Get("Accept"))
		w.Header().Set("Content-Encoding", request.Header.Get("Accept-Encoding"))
		w.Header().Set("Set-Cookie", "a=b")
		_, _ = io.WriteString(w, request.Header.Get(timeoutHeader))
	}))))
	response := r.send("GET /metrics/kube-etcd", "Accept: "+accept, "Accept-Encoding: gzip", timeoutHeader+": 59.5")
	got := []string{response.Header.Get("Content-Type"), response.Header.Get("Content-Encoding"), response.Header.Get("Set-Cookie"), bodyOf(t, response)}
	if want := []string{accept, "gzip", "", "59.5"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestScrapeTimeout(t *testing.T) {
	for header, want := range map[string]time.Duration{
		"10": 10 * time.Second, "0.25": 250 * time.Millisecond, "1e300": maxScrapeTimeout, "Inf": maxScrapeTimeout,
		"": defaultScrapeTimeout, "0": defaultScrapeTimeout, "-1": defaultScrapeTimeout, "NaN": defaultScrapeTimeout, "soon": defaultScrapeTimeout,
	} {
		if got := scrapeTimeout(header); got != want {
			t.Errorf("%q: got %s, want %s", header, got, want)
		}
	}
}

func TestABodyIsStreamedAndABrokenOneIsNotPassedOffAsWhole(t *testing.T) {
	t.Parallel()
	received := make(chan struct{})
	r := startReady(t, configured(t, etcdYAML("kube-etcd", fake(t, nil, scraped(func(w http.ResponseWriter, request *http.Request) {
		_, _ = io.WriteString(w, strings.Repeat("up 1\n", 1<<18))
		select {
		case <-received:
		case <-request.Context().Done():
		}
		panic(http.ErrAbortHandler)
	})))))
	response := r.send("GET /metrics/kube-etcd", patient)
	_, err := io.CopyN(io.Discard, response.Body, 1<<20)
	lab.Must(t, err)
	close(received)
	_, err = io.ReadAll(response.Body)
	mustFail(t, err, "unexpected EOF")
	lab.Must(t, r.hasMetrics(`control_plane_relay_upstream_errors_total{upstream="kube-etcd",reason="other"} 1`))
}

func TestConnectionsAreKept(t *testing.T) {
	t.Parallel()
	r := startReady(t, configured(t, etcdYAML("kube-etcd", fake(t, nil, func(w http.ResponseWriter, request *http.Request) {
		_, _ = io.WriteString(w, request.RemoteAddr)
	}))))
	connections := map[string]bool{}
	for range 20 {
		connections[bodyOf(t, r.send("GET /metrics/kube-etcd"))] = true
	}
	if len(connections) > 3 { // a check may hold one meanwhile
		t.Errorf("20 scrapes took %d connections", len(connections))
	}
}

func TestAFailureNamesItsCause(t *testing.T) {
	t.Parallel()
	ca, stranger := lab.NewCA(t, "etcd"), lab.NewCA(t, "stranger")
	yesterday, here := time.Now().AddDate(0, 0, -1), []string{"127.0.0.1"}
	good := ca.Issue(lab.Subject{Name: "good", Hosts: here})
	server := func(pair lab.KeyPair, handler http.HandlerFunc) string {
		cfg := ca.TLSConfig(pair)
		cfg.ClientAuth = tls.RequireAndVerifyClientCert
		return fake(t, cfg, handler)
	}
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "the upstream's own words", code) }
	}
	cases := []struct {
		job, url     string
		client       lab.KeyPair
		reason, text string
	}{
		{"dead", fmt.Sprintf("https://127.0.0.1:%d", lab.FreePort(t)), good, "refused", "connection refused"},
		{"stranger", server(stranger.Issue(lab.Subject{Hosts: here}), says("")), good, "untrusted_ca", "untrusted CA"},
		{"misnamed", server(ca.Issue(lab.Subject{Hosts: []string{"etcd.example.com"}}), says("")), good, "wrong_name", "wrong name"},
		{"old-server", server(ca.Issue(lab.Subject{Hosts: here, NotAfter: yesterday}), says("")), good, "expired_certificate", "expired certificate"},
		{"old-client", server(good, says("")), ca.Issue(lab.Subject{NotAfter: yesterday}), "expired_certificate", "client certificate has expired"},
		{"strange-client", server(good, says("")), stranger.Issue(lab.Subject{}), "certificate_rejected", "refused the TLS handshake"},
		{"401", server(good, status(401)), good, "unauthorized", "401"},
		{"403", server(good, status(403)), good, "forbidden", "403"},
		{"500", server(good, status(500)), good, "bad_status", "500 Internal Server Error"},
	}
	upstreams := []string{etcdYAML("kube-etcd-good", server(good, says("up 1")), "auth: client-cert", tlsYAML(ca.CertFile, good))}
	for _, c := range cases {
		upstreams = append(upstreams, etcdYAML("kube-etcd-"+c.job, c.url, "auth: client-cert", tlsYAML(ca.CertFile, c.client)))
	}
	r := startReady(t, configured(t, strings.Join(upstreams, ","), ca.Dir, stranger.Dir))
	for _, c := range cases {
		r.expect("/metrics/kube-etcd-"+c.job, http.StatusBadGateway, c.text)
		lab.Must(t, r.hasMetrics(fmt.Sprintf(`control_plane_relay_upstream_errors_total{upstream="kube-etcd-%s",reason=%q} 1`, c.job, c.reason)))
	}
	r.expect("/metrics/kube-etcd-good", http.StatusOK, "up 1")
	lab.Must(t, r.hasMetrics(
		`control_plane_relay_upstream_errors_total{upstream="kube-etcd-good",reason="refused"} 0`,
		fmt.Sprintf(`control_plane_relay_client_cert_expiry_timestamp_seconds{upstream="kube-etcd-old-client"} %d`, yesterday.Unix()),
	))
	own, err := r.caller.Get(r.url + "/metrics")
	lab.Must(t, err)
	lab.CompareWithDocs(t, string(own), func(name string) bool { return strings.HasPrefix(name, "control_plane_relay_") })
}

func TestAHungUpstreamCostsOnlyItsOwnScrapes(t *testing.T) {
	t.Parallel()
	var waiting atomic.Int32
	release := make(chan struct{})
	hung := fake(t, nil, scraped(func(_ http.ResponseWriter, request *http.Request) {
		waiting.Add(1)
		defer waiting.Add(-1)
		select {
		case <-release:
		case <-request.Context().Done():
		}
	}))
	r := startReady(t, configured(t, etcdYAML("kube-etcd-hung", hung)+","+etcdYAML("kube-etcd-good", fake(t, nil, says("up 1")))))

	response := r.send("GET /metrics/kube-etcd-hung", timeoutHeader+": 0.2")
	if body := bodyOf(t, response); response.StatusCode != http.StatusGatewayTimeout || !strings.Contains(body, "time-out") {
		t.Errorf("got %d %q, want a time-out", response.StatusCode, body)
	}
	lab.Must(t, r.hasMetrics(`control_plane_relay_upstream_errors_total{upstream="kube-etcd-hung",reason="timeout"} 1`))
	lab.Wait(t, "the upstream's request to be dropped", func() error { return holds(waiting.Load() == 0) })

	var wg sync.WaitGroup
	for range maxScrapes {
		wg.Go(func() {
			if response := r.send("GET /metrics/kube-etcd-hung", patient); response.StatusCode != http.StatusOK {
				t.Errorf("a scrape within the limit got %d", response.StatusCode)
			}
		})
	}
	lab.Wait(t, "the limit to be reached", func() error { return holds(waiting.Load() == maxScrapes) })
	r.expect("/metrics/kube-etcd-hung", http.StatusTooManyRequests, "64 scrapes")
	r.expect("/metrics/kube-etcd-good", http.StatusOK, "up 1")
	r.expect("/sd", http.StatusOK)
	close(release)
	wg.Wait()
	r.expect("/metrics/kube-etcd-hung", http.StatusOK)
}
