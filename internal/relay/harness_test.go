package relay

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/exporter-toolkit/web"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// running is a relay inside the test's process, so that the test can move its clock.
type running struct {
	*Relay
	t      testing.TB
	url    string
	caller lab.Client
	log    *logBuffer
	ahead  *atomic.Int64 // how far the tokens' clock is ahead
}

// configured returns the options of a relay that admits everybody and serves these upstreams.
func configured(t testing.TB, upstreams string, pkiDirs ...string) Options {
	t.Helper()
	return Options{Auth: Auth{none: true}, PKIDirs: pkiDirs, ConfigFile: writeFile(t, "upstreams: ["+upstreams+"]"), Web: webFlags("")}
}

func webFlags(file string) *web.FlagConfig { return &web.FlagConfig{WebConfigFile: &file} }

func writeFile(t testing.TB, content string) string {
	t.Helper()
	path := t.TempDir() + "/file"
	lab.Replace(t, path, content)
	return path
}

func tlsYAML(ca string, pair lab.KeyPair) string {
	return fmt.Sprintf("tls_config: {ca_file: %q, cert_file: %q, key_file: %q}", ca, pair.CertFile, pair.KeyFile)
}

// etcdYAML describes an etcd that is scraped at a URL.
func etcdYAML(job, url string, more ...string) string {
	return fmt.Sprintf("{component: etcd, job: %s, instance: '192.0.2.1:2379', url: %q, %s}", job, url, strings.Join(more, ", "))
}

func start(t testing.TB, opts Options) *running {
	t.Helper()
	r := &running{t: t, caller: lab.Client{TLS: lab.AnyServer()}, log: &logBuffer{}, ahead: &atomic.Int64{}}
	var err error
	r.Relay, err = New(opts, slog.New(slog.NewTextHandler(r.log, &slog.HandlerOptions{Level: slog.LevelDebug})))
	lab.Must(t, err)
	lab.Must(t, r.connect())
	r.tokens.now = func() time.Time { return time.Now().Add(time.Duration(r.ahead.Load())) }
	listener := listenOn(t, "127.0.0.1:0")
	r.url = "https://" + listener.Addr().String()
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- r.run(ctx, []net.Listener{listener}) }()
	t.Cleanup(func() {
		cancel()
		if err := <-ended; err != nil || t.Failed() {
			t.Errorf("the relay ended with %v; its log:\n%s", err, r.log)
		}
	})
	return r
}

func startReady(t testing.TB, opts Options) *running {
	t.Helper()
	r := start(t, opts)
	lab.Wait(t, "the relay to be ready", r.caller.Answers(r.url+"/-/ready"))
	return r
}

func (r *running) pass(d time.Duration) { r.ahead.Add(int64(d)) }

// as returns the same relay, called with another token.
func (r *running) as(t testing.TB, token string) *running {
	other := *r
	other.t, other.caller.Token = t, token
	return &other
}

// answers checks the status of one GET, and that its body has each part.
func (r *running) answers(path string, status int, parts ...string) error {
	body, err := r.caller.Get(r.url + path)
	got := http.StatusOK
	if refusal, ok := errors.AsType[*lab.StatusError](err); ok {
		got = refusal.Code
	} else if err != nil {
		return err
	}
	if got != status || slices.ContainsFunc(parts, func(part string) bool { return !bytes.Contains(body, []byte(part)) }) {
		return fmt.Errorf("GET %s: got %d %.400q, want %d with %q", path, got, body, status, parts)
	}
	return nil
}

func (r *running) expect(path string, status int, parts ...string) {
	r.t.Helper()
	lab.Must(r.t, r.answers(path, status, parts...))
}

func (r *running) await(path string, status int, parts ...string) {
	r.t.Helper()
	lab.Wait(r.t, path, func() error { return r.answers(path, status, parts...) })
}

// awaitTable waits until /sd is these lines, each "path instance source local|remote [problem]".
func (r *running) awaitTable(want ...string) []lab.Target {
	r.t.Helper()
	var targets []lab.Target
	lab.Wait(r.t, "the table", func() (err error) {
		r.changed.Notify() // no need to sit out the round
		if targets, err = (lab.Client{TLS: lab.AnyServer()}).Targets(r.url + "/sd"); err != nil {
			return err
		}
		var got []string
		for _, target := range targets {
			where := map[string]string{"true": "local", "false": "remote"}[target.Meta("local")]
			got = append(got, strings.TrimSpace(strings.Join([]string{
				target.Labels["__metrics_path__"], target.Labels["instance"], target.Meta("source"), where, target.Meta("problem"),
			}, " ")))
		}
		if !slices.Equal(got, want) {
			return fmt.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
		return nil
	})
	return targets
}

func (r *running) hasMetrics(lines ...string) error {
	samples, err := r.caller.Scrape(r.url + "/metrics")
	if err != nil {
		return err
	}
	return samples.Has(lines...)
}

// load scrapes a path from several callers until the test ends, and fails it if any scrape fails.
// It returns a function that waits for a good many more scrapes.
func (r *running) load(path string) (more func()) {
	var (
		wg      sync.WaitGroup
		scrapes atomic.Int64
		stop    atomic.Bool
	)
	for range 3 {
		wg.Go(func() {
			for !stop.Load() {
				if err := r.answers(path, http.StatusOK); err != nil {
					r.t.Errorf("under load: %v", err)
					stop.Store(true)
				}
				scrapes.Add(1)
			}
		})
	}
	r.t.Cleanup(func() { stop.Store(true); wg.Wait() })
	return func() {
		r.t.Helper()
		goal := scrapes.Load() + 9
		lab.Wait(r.t, "more scrapes", func() error { return holds(stop.Load() || scrapes.Load() >= goal) })
	}
}

// fake starts an upstream. With no TLS config it speaks plain HTTP.
func fake(t testing.TB, cfg *tls.Config, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelDebug)
	if server.TLS = cfg; cfg != nil {
		server.StartTLS()
	} else {
		server.Start()
	}
	t.Cleanup(server.Close)
	return server.URL
}

func says(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }
}

func listenOn(t testing.TB, address string) net.Listener {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
	lab.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

func mustFail(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("got the error %v, want one with %q", err, part)
	}
}

func holds(condition bool) error {
	if !condition {
		return errors.New("not yet")
	}
	return nil
}

type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
