package protocol

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"

	promconfig "github.com/prometheus/common/config"

	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
)

func TestAsk(t *testing.T) {
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	for name, c := range map[string]struct {
		handler    http.HandlerFunc
		clientAuth tls.ClientAuthType
		closed     bool
		want       Outcome
	}{
		"200":                 {handler: status(200), want: Passes},
		"500":                 {handler: status(500), want: Fails},
		"401":                 {handler: status(401), want: Declined},
		"404":                 {handler: status(404), want: Declined},
		"wants a certificate": {handler: status(200), clientAuth: tls.RequireAnyClientCert, want: Declined},
		"closed":              {closed: true, want: Refused},
		"hangs":               {want: Hangs},
	} {
		ctx, timeOut := context.WithCancel(t.Context())
		if c.handler == nil {
			c.handler = func(_ http.ResponseWriter, r *http.Request) { timeOut(); <-r.Context().Done() }
		}
		server := httptest.NewUnstartedServer(c.handler)
		server.TLS, server.Config.ErrorLog = &tls.Config{ClientAuth: c.clientAuth}, slog.NewLogLogger(slog.DiscardHandler, slog.LevelDebug)
		server.StartTLS()
		if c.closed {
			server.Close()
		}
		got, _ := Ask(ctx, netaddr.NewClient(t.Context(), promconfig.TLSConfig{InsecureSkipVerify: true}).Get, server.URL)
		if got.Outcome != c.want || got.Certificate.NotAfter.Equal(server.Certificate().NotAfter) == c.closed {
			t.Errorf("%s: got %+v", name, got)
		}
		timeOut()
		server.Close()
	}
}
