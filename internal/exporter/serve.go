package exporter

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	versioncollector "github.com/prometheus/client_golang/prometheus/collectors/version"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/prometheus/common/version"
	"github.com/prometheus/exporter-toolkit/web"

	"github.com/control-plane-exporter/control-plane-exporter/collector"
	"github.com/control-plane-exporter/control-plane-exporter/internal/guard"
	"github.com/control-plane-exporter/control-plane-exporter/internal/page"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
)

const shutdownWait = 3 * time.Second

// Serve answers HTTP from the first moment, with or without an API server, until the context ends.
func Serve(ctx context.Context, options Options, flags *web.FlagConfig, logger *slog.Logger) error {
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(1) // the work is a trickle of small events, and waking a second thread for each costs a fifth of the CPU
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50) // the heap is small, so this saves a sixth of the process's own memory for little CPU
	}
	if err := web.Validate(*flags.WebConfigFile); err != nil {
		return fmt.Errorf("cannot use the web config: %w; check --web.config.file", err)
	}
	e, err := New(options, logger)
	if err != nil {
		return err
	}
	// Watching starts once the port is ours, so that a port in use is the only line of output.
	start := sync.OnceFunc(func() {
		logger.Info("Starting", "version", version.Version, "api", e.client.Host)
		e.Start(ctx)
	})
	server := newServer(withQueues(e.routes()), logger)
	server.BaseContext = func(net.Listener) context.Context { start(); return context.WithoutCancel(ctx) }
	failed := make(chan error, 1)
	go func() { failed <- web.ListenAndServe(server, flags, logger) }()
	select {
	case err := <-failed:
		return fmt.Errorf("cannot serve: %w; choose a free address with --web.listen-address", err)
	case <-ctx.Done():
	}
	defer e.Wait()
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownWait)
	defer cancel()
	if err := server.Shutdown(drain); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

func (e *Exporter) routes() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collector.New(e.View),
		versioncollector.NewCollector("control_plane_exporter"),
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	podNamespace := ""
	if os.Getenv("KUBERNETES_SERVICE_HOST") != "" {
		podNamespace = e.client.Namespace
	}

	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{
		EnableOpenMetrics:  true,
		CoalesceGather:     true,                     // scrapes that come together share one copy of the series
		DisableCompression: true,                     // for an answer of some 100 kB, it costs more time and memory than it saves
		ErrorHandling:      promhttp.ContinueOnError, // one bad series costs no other
		ErrorLog:           slog.NewLogLogger(e.logger.Handler(), slog.LevelError),
	}))
	mux.HandleFunc("GET /sd", func(w http.ResponseWriter, r *http.Request) {
		v := e.View()
		v.Discovery.ServeSD(w, r, v.Operators)
	})
	mux.Handle("GET /api/v1/history", status.HistoryHandler(e.History))
	mux.Handle("GET "+guard.Path, status.GuardHandler(e.View))
	page.Register(mux, e.View, e.History, podNamespace)
	mux.HandleFunc("GET /-/healthy", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "healthy\n") })
	mux.HandleFunc("GET /-/ready", func(w http.ResponseWriter, _ *http.Request) {
		if !e.Ready() {
			http.Error(w, "still reading the cluster; the status page says from where", http.StatusServiceUnavailable)
			return
		}
		_, _ = io.WriteString(w, "ready\n")
	})
	return mux
}
