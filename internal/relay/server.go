package relay

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/coreos/go-systemd/v22/activation"
	"github.com/prometheus/exporter-toolkit/web"

	"github.com/control-plane-exporter/control-plane-exporter/internal/connlimit"
)

const (
	maxConnections = 256
	maxHeaderBytes = 64 << 10
	requestTimeout = 10 * time.Second // to shake hands and send a request
	idleTimeout    = 5 * time.Minute
	drainTimeout   = 5 * time.Second
)

func listen(ctx context.Context, flags *web.FlagConfig) (listeners []net.Listener, err error) {
	if flags.WebSystemdSocket != nil && *flags.WebSystemdSocket {
		listeners, err = activation.Listeners()
		listeners = slices.DeleteFunc(listeners, func(l net.Listener) bool { return l == nil })
		if err == nil && len(listeners) == 0 {
			err = errors.New("systemd passed no socket; start the relay from a socket unit, or drop --web.systemd-socket")
		}
		return listeners, err
	}
	for _, address := range *flags.WebListenAddresses {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
		if err != nil {
			for _, open := range listeners {
				_ = open.Close()
			}
			return nil, fmt.Errorf("%w; choose another --web.listen-address", err)
		}
		listeners = append(listeners, listener)
	}
	return listeners, nil
}

// serve speaks HTTP/1.1 over TLS until the context ends, then lets running scrapes finish.
func (r *Relay) serve(ctx context.Context, listeners []net.Listener) (err error) {
	server := &http.Server{
		Handler:                      r,
		MaxHeaderBytes:               maxHeaderBytes,
		ReadTimeout:                  requestTimeout,
		WriteTimeout:                 defaultScrapeTimeout,
		IdleTimeout:                  idleTimeout,
		DisableGeneralOptionsHandler: true,
		ConnState:                    connlimit.New(maxConnections, r.logger),
		// Anybody can fail a handshake, so that must not fill the log.
		ErrorLog: slog.NewLogLogger(r.logger.Handler(), slog.LevelDebug),
	}
	failed := make(chan error, len(listeners))
	for _, listener := range listeners {
		r.logger.Info("Listening on", "address", listener.Addr().String())
		secure := tls.NewListener(listener, &tls.Config{MinVersion: tls.VersionTLS12, GetConfigForClient: r.web.forClient})
		go func() { failed <- server.Serve(secure) }()
	}
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if server.Shutdown(drain) != nil {
		_ = server.Close()
	}
	return err
}
