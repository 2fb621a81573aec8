// Package relay serves the metrics of a control-plane host's components to
// authenticated callers on other hosts.
//
// Requests come in through server, routes and auth, and can only pick a row of
// the table. The table is planned from the Node, the config and etcd's member
// list, which the state file keeps across a restart. Every request to an upstream leaves through client.
package relay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/exporter-toolkit/web"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
)

const (
	// roundInterval is how often the member lists are read and the upstreams checked.
	roundInterval = 5 * time.Second
	// checkWait is how long a round waits for its checks.
	checkWait = 3 * time.Second
)

var errStarting = errors.New("it is starting")

// Options are the relay's flags.
type Options struct {
	Node       string
	KubeProxy  string // the host:port of its metrics
	Auth       Auth
	PKIDirs    []string
	ConfigFile string
	StateFile  string
	Kube       kube.Options
	Web        *web.FlagConfig
}

// Relay is the server.
type Relay struct {
	opts    Options
	logger  *slog.Logger
	file    *config.File[configFile]
	web     *webConfig
	metrics http.Handler
	api     *kube.Client // nil if nothing needs one
	tokens  *tokens

	changed    reader.Signal
	configured atomic.Pointer[[]service]
	table      atomic.Pointer[table]
	inFlight   atomic.Int32
}

// New reads and checks the relay's files. It needs no cluster and opens no port.
func New(opts Options, logger *slog.Logger) (*Relay, error) {
	r := &Relay{opts: opts, logger: logger, changed: reader.NewSignal()}
	r.table.Store(&table{notReady: errStarting})
	r.metrics = newMetricsHandler(r)
	r.tokens = newTokens(func(ctx context.Context, token string) error { return reviewToken(ctx, r.api, token) }, time.Now, logger)
	file, first, err := config.Open[configFile](opts.ConfigFile)
	if err != nil {
		return nil, err
	}
	r.file = file
	if err := r.configure(first); err != nil {
		return nil, err
	}
	r.web, err = newWebConfig(*opts.Web.WebConfigFile, opts.Auth, logger)
	return r, err
}

// Run serves until the context ends.
func (r *Relay) Run(ctx context.Context) error {
	if err := r.connect(); err != nil {
		return err
	}
	listeners, err := listen(ctx, r.opts.Web)
	if err != nil {
		return err
	}
	return r.run(ctx, listeners)
}

// connect prepares the API client, if anything asks for one. It does not dial.
func (r *Relay) connect() (err error) {
	if r.opts.Node == "" && len(*r.configured.Load()) == 0 {
		return errors.New("the relay has nothing to serve; pass --relay.node with this host's Node, or a --config.file that lists upstreams")
	}
	if r.opts.Auth.none {
		r.logger.Warn("With --relay.auth=none, anybody who can reach the port reads the metrics")
	}
	needed := r.opts.Node != "" || r.opts.Auth.token || r.opts.Kube != (kube.Options{}) ||
		slices.ContainsFunc(*r.configured.Load(), func(s service) bool { return s.own.access.token })
	if !needed {
		return nil
	}
	r.api, err = kube.NewClient(r.opts.Kube, r.logger)
	if errors.Is(err, kube.ErrNoCluster) {
		return fmt.Errorf("%w; to work with no API server, use --relay.auth=client-cert, no --relay.node, and no upstream with auth: token", err)
	}
	return err
}

func (r *Relay) run(ctx context.Context, listeners []net.Listener) error {
	ctx, cancel := context.WithCancel(ctx)
	var wg sync.WaitGroup
	defer wg.Wait()
	defer cancel()
	node := newNodeSource(r.opts.Node, r.changed)
	if r.opts.Node != "" {
		wg.Go(func() { node.watch(ctx, r.api) })
	}
	wg.Go(func() { r.file.Follow(ctx, r.logger, r.configure) })
	wg.Go(func() { r.keepTable(ctx, node) })
	return r.serve(ctx, listeners)
}

func (r *Relay) configure(file configFile) error {
	services, err := r.configuredServices(file)
	if err == nil {
		r.configured.Store(&services)
		r.changed.Notify()
	}
	return err
}

func (r *Relay) configuredServices(file configFile) ([]service, error) {
	if r.opts.KubeProxy != "" {
		s, err := kubeProxyService(r.opts)
		return []service{s}, err
	}
	if r.opts.Node == "" && r.opts.ConfigFile != "" && len(file.Upstreams) == 0 {
		return nil, fmt.Errorf("config file %s lists no upstreams; add one, or pass --relay.node", r.opts.ConfigFile)
	}
	return file.services(r.opts.PKIDirs)
}

// keepTable builds the table, and checks its upstreams, in each round and at each change.
func (r *Relay) keepTable(ctx context.Context, node *nodeSource) {
	file := newStateFile(r.opts.StateFile, r.opts.Node, r.logger)
	go file.Run(ctx)
	saved := file.load()
	node.description = saved.Host
	p := planner{dirs: r.opts.PKIDirs, token: ownTokenOf(r.api), logger: r.logger, clients: map[access]*client{}, clusters: saved.memberCaches()}
	var checks sync.WaitGroup
	defer checks.Wait()
	ticker := time.NewTicker(roundInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		case <-r.changed:
		}
		services, ownHosts, notReady := r.services(node)
		next := p.build(ctx, services, ownHosts)
		// Rows are served at once, but the first announcement waits for their checks.
		unchecked := next
		unchecked.notReady, next.notReady = cmp.Or(notReady, r.table.Load().notReady), notReady
		r.table.Store(&unchecked)
		checkAll(ctx, next.rows, &checks)
		r.table.Store(&next)
		if notReady == nil && ctx.Err() == nil {
			file.save(node.description, next.lists)
		}
	}
}

// checkAll leaves a slow check running, so that one upstream does not hold up the table.
func checkAll(ctx context.Context, rows []row, running *sync.WaitGroup) {
	done := make(chan struct{}, len(rows))
	for _, row := range rows {
		running.Go(func() {
			if !row.scrapeOnly {
				row.upstream.check(ctx)
			}
			done <- struct{}{}
		})
	}
	timeout := time.After(checkWait)
	for range rows {
		select {
		case <-done:
		case <-timeout:
			return
		}
	}
}

// services joins the config and the Node. Where both have a job, the config wins.
func (r *Relay) services(node *nodeSource) (services []service, ownHosts []string, notReady error) {
	configured := *r.configured.Load()
	if r.opts.Node != "" {
		services, ownHosts, notReady = node.read()
	}
	services = slices.DeleteFunc(services, func(found service) bool {
		return slices.ContainsFunc(configured, func(s service) bool { return s.own.job == found.own.job })
	})
	return append(services, configured...), ownHosts, notReady
}
