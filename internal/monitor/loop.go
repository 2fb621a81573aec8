package monitor

import (
	"context"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cause"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
	"github.com/control-plane-exporter/control-plane-exporter/internal/workloads"
)

const (
	// idleUpdate and busyUpdate make rules that depend on time take effect.
	idleUpdate, busyUpdate = 30 * time.Second, time.Second
	// updateShare bounds the share of a core that updates take, however fast locks come and go.
	updateShare = 20
	minPause    = 20 * time.Millisecond
	// tenantWait is how long Ready waits for other namespaces' locks, and the pods behind them.
	tenantWait = 10 * time.Second
)

// loopState is what one update hands to the next. Only the loop touches it.
type loopState struct {
	investigator cause.Investigator
	// lockHandovers and etcdHandovers count those that the last update took from each reader.
	lockHandovers, etcdHandovers int
	// coreSettled is when the control plane's own locks were first found read.
	coreSettled time.Time
	// busy says that the loop waits for the start to end, or for evidence.
	busy bool
}

// run updates whenever a reader has news.
func (m *Monitor) run(ctx context.Context) {
	for ctx.Err() == nil {
		patience := idleUpdate
		if m.loop.busy {
			patience = busyUpdate
		}
		select {
		case <-ctx.Done():
		case <-m.news:
		case <-time.After(patience):
		}
		began := time.Now()
		m.update(ctx)
		select {
		case <-ctx.Done():
		case <-time.After(min(busyUpdate, max(minPause, updateShare*time.Since(began)))):
		}
	}
	m.update(ctx) // for a handover that came during the last pause
	m.history.Set(history.Inputs{Handovers: m.loop.investigator.Close()})
}

// update is all the wiring between the readers. Nothing else calls their Set.
func (m *Monitor) update(ctx context.Context) {
	cfg := m.config.Load()
	m.targets.Set(cfg)
	m.autoscaler.Set(ctx, cfg.Autoscaler)

	// The targets tell which locks to look for, and whom to ask.
	found := m.targets.Snapshot()
	m.elections.Set(ctx, election.Inputs{
		Config: cfg.Elections, Distribution: found.Distribution, Participation: participation(found), HandoversTaken: m.loop.lockHandovers,
	})
	m.etcd.Set(etcd.Inputs{Targets: etcdTargets(found, m.options.Discovery.Probe), HandoversTaken: m.loop.etcdHandovers})
	if m.options.Discovery.Probe {
		m.checks.Set(ctx, healthChecks(found))
	}

	// Their handovers become inquiries.
	r := m.read()
	m.loop.investigator.Open(r)
	m.loop.lockHandovers, m.loop.etcdHandovers = len(r.Locks.Handovers), len(r.Etcd.Handovers)

	// The checks tell which API servers are worth connecting to.
	m.client.SetDetours(detours(r))

	// The holders, present and past, tell which pods to read.
	if !m.options.NoOperators {
		m.workloads.Set(ctx, workloads.Inputs{
			Locks:  holders(r, m.loop.investigator.FormerHolders()),
			Limits: workloads.Limits{Workloads: int(cfg.Elections.MaxWorkloads), Candidates: int(cfg.Elections.MaxCandidates)},
		})
		r.Pods = m.workloads.Snapshot()
	}

	// The evidence gives the causes, and tells which Nodes to watch for more.
	findings := m.loop.investigator.Decide(r)
	findings.Nodes.ControlPlane = controlPlaneNodes(found)
	m.nodes.Set(ctx, findings.Nodes)
	m.history.Set(historyInputs(r, findings))

	if found.Saved || (m.hasReadLocks(r) && found.Settled() && kube.AllSettled(r.Autoscaler.Sources)) {
		m.ready.Store(true)
	}
	m.loop.busy = findings.Waiting || !m.Ready()
}

// hasReadLocks waits for the control plane's own locks for as long as it takes, but for the tenants' and the heartbeats only a while.
func (m *Monitor) hasReadLocks(r view.Readings) bool {
	ofTenants := func(s kube.Source) bool { return s.Name == election.OtherLeasesSource }
	if m.loop.coreSettled.IsZero() {
		if !kube.AllSettled(slices.DeleteFunc(slices.Clone(r.Locks.Sources), ofTenants)) {
			return false
		}
		m.loop.coreSettled = r.Now()
	}
	return (kube.AllSettled(r.Locks.Sources) && r.Pods.Settled() && m.nodes.Snapshot().Settled) || r.Now().Sub(m.loop.coreSettled) > tenantWait
}
