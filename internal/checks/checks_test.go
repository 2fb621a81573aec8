package checks

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	promconfig "github.com/prometheus/common/config"
	"k8s.io/client-go/rest"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestOneSlowAnswerIsNoFailure(t *testing.T) {
	var result Result
	for i, step := range []struct{ got, want protocol.Outcome }{
		{protocol.Hangs, protocol.NotAsked}, {protocol.Passes, protocol.Passes}, {protocol.Hangs, protocol.Passes}, {protocol.Passes, protocol.Passes},
		{protocol.Hangs, protocol.Passes}, {protocol.Unreachable, protocol.Unreachable}, {protocol.Passes, protocol.Passes}, {protocol.Fails, protocol.Fails},
	} {
		result = result.after(protocol.Answer{Outcome: step.got}, step.got.Slow(), time.Unix(int64(i), 0))
		if result.Outcome != step.want || result.Settled != (i > 0) {
			t.Errorf("step %d: got %+v, want %q", i, result, step.want)
		}
	}
}

func TestTheTokenGoesOnlyToAServerThatTheClusterHasSigned(t *testing.T) {
	ca, stranger := lab.NewCA(t, "cluster"), lab.NewCA(t, "stranger")
	verifying := rest.TLSClientConfig{CAFile: ca.CertFile}
	for name, c := range map[string]struct {
		signer    *lab.CA
		host      string
		client    rest.TLSClientConfig
		apiServer bool
		want      protocol.Outcome
	}{
		"for its address":        {ca, "127.0.0.1", verifying, true, protocol.Passes},
		"for the Service":        {ca, "kubernetes.default.svc", verifying, true, protocol.Passes},
		"for another Node":       {ca, "192.0.2.9", verifying, true, protocol.Declined},
		"by another CA":          {stranger, "127.0.0.1", verifying, true, protocol.Declined},
		"a kubeconfig with none": {ca, "127.0.0.1", rest.TLSClientConfig{Insecure: true}, true, protocol.Declined},
		"a scheduler":            {ca, "127.0.0.1", verifying, false, protocol.Declined},
	} {
		var sawToken atomic.Bool
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") == "" {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			sawToken.Store(true)
		}))
		server.TLS = c.signer.TLSConfig(c.signer.Issue(lab.Subject{Name: "server", Hosts: []string{c.host}}))
		server.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelDebug)
		server.StartTLS()
		api, err := kube.NewForConfig(&rest.Config{Host: "https://127.0.0.1:1", BearerToken: "secret", TLSClientConfig: c.client}, "", slog.New(slog.DiscardHandler))
		lab.Must(t, err)
		client := netaddr.NewClient(t.Context(), promconfig.TLSConfig{InsecureSkipVerify: true})
		got, _ := NewReader(api, nil).ask(t.Context(), client, Check{URL: server.URL + "/readyz", APIServer: c.apiServer})
		server.Close()
		if got.Outcome != c.want || sawToken.Load() != (c.want == protocol.Passes) {
			t.Errorf("%s: got %q; the server saw the token: %t", name, got.Outcome, sawToken.Load())
		}
	}
}
