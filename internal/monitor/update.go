package monitor

import (
	"context"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/workloads"
)

const (
	// idleUpdate and busyUpdate make rules that depend on time take effect. Busy is while a cause is provisional.
	idleUpdate, busyUpdate = 30 * time.Second, time.Second
	// updateShare bounds the share of a core that updates take, however fast locks come and go.
	updateShare = 20
	minPause    = 20 * time.Millisecond
)

// changed asks for an update. It never blocks.
func (m *Monitor) changed() {
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

// keepUpdated tells each reader what the others have found, whenever one has news.
func (m *Monitor) keepUpdated(ctx context.Context) {
	for {
		began := time.Now()
		next := idleUpdate
		if m.update(ctx) {
			next = busyUpdate
		}
		time.Sleep(min(busyUpdate, max(minPause, updateShare*time.Since(began))))
		select {
		case <-ctx.Done():
			m.handovers.finish()
			return
		case <-m.wake:
		case <-time.After(next):
		}
	}
}

// update reports whether it is waiting for something: evidence, or the first list of locks.
func (m *Monitor) update(ctx context.Context) bool {
	m.mu.Lock()
	cfg := m.config.Elections
	m.mu.Unlock()
	now := readings{found: m.discoverer.Snapshot(), etcd: m.etcd.clusters(), config: cfg, history: m.history}
	now.locks = m.elections.Snapshot(participations(now.found))
	synced := allSynced(now.locks.Sources)

	m.handovers.open(now)
	if m.history.Loaded() {
		saveTerms(now, synced && slices.ContainsFunc(now.locks.Elections, func(e election.Election) bool { return e.Lock != nil }))
	}
	now.pods = workloads.Unread
	if !m.options.NoOperators {
		limits := workloads.Limits{Workloads: int(cfg.MaxWorkloads), Candidates: int(cfg.MaxCandidates)}
		now.pods = m.workloads.Update(ctx, append(now.holders(), m.handovers.holders()...), limits)
	}
	m.discoverer.SetOperators(now.expectedOperators(synced))
	last := &updated{cfg, now.pods, m.last.Load().synced, synced && now.pods.Settled()}
	isOther := func(s kube.SourceStatus) bool { return s.Name == election.OtherLeasesSource }
	if last.synced.IsZero() && allSynced(slices.DeleteFunc(slices.Clone(now.locks.Sources), isOther)) {
		last.synced = now.locks.Time
	}
	m.last.Store(last)
	return m.handovers.decide(ctx, now) || !synced
}
