package probe

import (
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
)

func ask(t *testing.T, kind Kind, server *httptest.Server) error {
	t.Helper()
	scheme, address, _ := strings.Cut(server.URL, "://")
	p := Probe{Kind: kind, Scheme: scheme, Address: address}
	_, err := p.ask(t.Context(), p.client(t.Context()))
	return err
}

func serving200(t *testing.T, body string) *httptest.Server {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }))
	t.Cleanup(server.Close)
	return server
}

func TestEtcdIsKnownByItsAnswer(t *testing.T) {
	const series = "etcd_server_has_leader 1\n"
	for body, isEtcd := range map[string]bool{series: true, "node_load1 0\n": false, strings.Repeat("#\n", maxBytes) + series: false} {
		if err := ask(t, IdentifyEtcd, serving200(t, body)); (err == nil) != isEtcd {
			t.Errorf("%.30q: %v", body, err)
		}
	}
	redirect := httptest.NewServer(http.RedirectHandler(serving200(t, series).URL, http.StatusFound))
	defer redirect.Close()
	if ask(t, IdentifyEtcd, redirect) == nil {
		t.Error("followed a redirect")
	}
}

func TestListenerThatWantsACertificateIsReachable(t *testing.T) {
	server := httptest.NewUnstartedServer(nil)
	server.TLS, server.Config.ErrorLog = &tls.Config{ClientAuth: tls.RequireAnyClientCert}, log.New(io.Discard, "", 0)
	server.StartTLS()
	if err := ask(t, Reach, server); err != nil {
		t.Error(err)
	}
	server.Close()
	if err := ask(t, Reach, server); err == nil || plainCause(err) != "connection refused" {
		t.Errorf("once closed: %v", err)
	}
}

func TestRelayAnswerHasALimit(t *testing.T) {
	if err := ask(t, AskRelay, serving200(t, "["+strings.Repeat(" ", maxBytes)+"]")); err == nil || !strings.Contains(err.Error(), "1 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestProbesAreGuarded(t *testing.T) {
	// Unguarded, the unspecified address would lead to this server.
	server := serving200(t, "")
	server.URL = strings.Replace(server.URL, "127.0.0.1", "0.0.0.0", 1)
	if err := ask(t, Reach, server); !errors.Is(err, netaddr.ErrUndialable) {
		t.Errorf("got %v", err)
	}
}
