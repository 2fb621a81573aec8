// Package checks asks each API server, scheduler and controller-manager its own health check, directly or through a relay.
package checks

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	promconfig "github.com/prometheus/common/config"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
)

const (
	// interval lets a check that hangs twice in a row show within 12 s.
	interval = 4 * time.Second
	// validity is how long a result stands if no other follows.
	validity = 4 * interval
)

// Check is where to ask about one instance.
type Check struct {
	Job, Instance string
	URL           string
	Relay         bool // URL is a relay's, which makes the check and tells the outcome
	TLS           promconfig.TLSConfig
	// APIServer has the check repeated with this process's own credentials, if it is declined without.
	APIServer bool
}

// Key names an instance.
type Key struct{ Job, Instance string }

// Result is what is known of one instance. One slow answer does not change its outcome.
type Result struct {
	protocol.Record
	// Slow says that the last check got no answer in time.
	Slow bool
	// Settled is false until waiting would bring nothing: it was asked once, or twice if the first answer was slow.
	Settled bool

	validUntil time.Time
}

// Snapshot has a result for each check.
type Snapshot map[Key]Result

// Settled reports whether every result is.
func (s Snapshot) Settled() bool {
	for _, result := range s {
		if !result.Settled {
			return false
		}
	}
	return true
}

// RecordOr returns an instance's record, or the other if it is not checked here, as most members of etcd are not.
func (s Snapshot) RecordOr(key Key, other protocol.Record) protocol.Record {
	if result, ok := s[key]; ok {
		return result.Record
	}
	return other
}

// Reader is the reader of health checks.
type Reader struct {
	api  *kube.Client
	news reader.Signal

	mu      sync.Mutex // guards running
	running reader.Pool[Check, *atomic.Pointer[Result]]
}

// NewReader returns a reader that signals news when an instance begins or ceases to pass.
func NewReader(api *kube.Client, news reader.Signal) *Reader { return &Reader{api: api, news: news} }

// Set starts and stops checks. They end with the context.
func (r *Reader) Set(ctx context.Context, checks []Check) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, check := range checks {
		r.running.Use(ctx, check, func(ctx context.Context) *atomic.Pointer[Result] {
			var result atomic.Pointer[Result]
			result.Store(&Result{})
			go r.repeat(ctx, check, &result)
			return &result
		})
	}
	r.running.Prune()
}

// Snapshot returns the results that have not lapsed.
func (r *Reader) Snapshot() Snapshot {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := make(Snapshot, r.running.Len())
	for check, stored := range r.running.All() {
		result := *stored.Load()
		if time.Now().After(result.validUntil) {
			result.Outcome = protocol.NotAsked
		}
		s[Key{check.Job, check.Instance}] = result
	}
	return s
}

func (r *Reader) repeat(ctx context.Context, check Check, stored *atomic.Pointer[Result]) {
	client := netaddr.NewClient(ctx, check.TLS)
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		started, last := time.Now(), *stored.Load()
		answer, slow := r.ask(ctx, client, check)
		next := last.after(answer, slow, started)
		stored.Store(&next)
		if next.Outcome != last.Outcome || next.Slow != last.Slow || next.Settled != last.Settled {
			r.news.Notify()
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

// after returns the result once a check that began at started has ended.
func (r Result) after(answer protocol.Answer, slow bool, started time.Time) Result {
	believed := !slow || r.Slow
	r.Add(answer, started, believed)
	r.Slow, r.Settled = slow, r.Settled || believed
	r.validUntil = started.Add(validity)
	return r
}
