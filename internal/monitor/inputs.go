package monitor

import (
	"cmp"
	"slices"
	"strings"

	promconfig "github.com/prometheus/common/config"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cause"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
	"github.com/control-plane-exporter/control-plane-exporter/internal/workloads"
)

// participation tells the elections what each component's instances show.
func participation(found *targets.Snapshot) map[string]election.Participation {
	highest := map[string]election.Participation{}
	for _, t := range found.Targets {
		own := election.MayElect
		if t.Elects() {
			own = election.Elects
		} else if t.Unelected() {
			own = election.AllUnelected
		}
		highest[t.Component] = max(highest[t.Component], own)
	}
	if !found.Settled() {
		for _, name := range component.Core {
			highest[name] = election.NotYetKnown
		}
	}
	return highest
}

// etcdTargets returns the members that discovery has found.
func etcdTargets(found *targets.Snapshot, probing bool) (members []etcd.Target) {
	for _, t := range found.Targets {
		// Through the API server, EKS shows some metrics of a hidden etcd. Those addresses are not its members.
		if t.Component != component.Etcd || t.Route == component.RouteAPIServer {
			continue
		}
		member := etcd.Target{Component: component.OfEtcdJob(t.Job), Job: t.Job, Instance: t.Instance, Node: t.Node}
		if probing {
			member.Endpoint = etcdEndpoint(t)
		}
		members = append(members, member)
	}
	return members
}

// etcdEndpoint is nowhere if the target's route needs a credential.
func etcdEndpoint(t targets.Target) etcd.Endpoint {
	switch {
	case t.Route == component.RouteRelay && t.RelayOutdated == nil:
		t.Path = protocol.EtcdPrefix + strings.TrimPrefix(t.Path, protocol.MetricsPrefix)
		return etcd.Endpoint{URL: t.URL(), Relay: true, TLS: t.RelayTLS}
	case t.Route == component.RouteDirect && t.Auth == component.AuthNone:
		// The exporter has no CA of etcd's, and sends no secret.
		return etcd.Endpoint{URL: t.URL(), TLS: promconfig.TLSConfig{InsecureSkipVerify: true}}
	default:
		return etcd.Endpoint{}
	}
}

// holders returns the holders whose pods are needed: those of named locks, then of the oldest, so that replicas agree.
func holders(r view.Readings) []workloads.Lock {
	var elections []*election.Election
	for i := range r.Locks.Elections {
		if e := &r.Locks.Elections[i]; !component.IsCore(e.Component) {
			elections = append(elections, e)
		}
	}
	rank := func(e *election.Election) int64 {
		if e.Expected || component.IsWellKnown(e.Component) || e.Lock == nil {
			return 0
		}
		return e.Lock.Created.Unix()
	}
	slices.SortStableFunc(elections, func(a, b *election.Election) int { return cmp.Compare(rank(a), rank(b)) })
	var locks []workloads.Lock
	for _, e := range elections {
		if holder := r.HolderOf(e); holder.Name != "" {
			locks = append(locks, workloads.Lock{Holder: holder, Leaderless: e.State == election.Vacant || e.Overdue})
		}
	}
	return locks
}

// historyInputs adds who holds each lock to the handovers. That waits for the file, whose terms must first be compared with the present.
func historyInputs(r view.Readings, handovers []history.Handover) history.Inputs {
	in := history.Inputs{Now: r.Now(), Handovers: handovers}
	if !r.History.Loaded {
		return in
	}
	in.Handovers = append(in.Handovers, cause.WhileAway(r)...)
	existing, anyLock := make(map[string]bool, len(r.Locks.Elections)), false
	for i := range r.Locks.Elections {
		e := &r.Locks.Elections[i]
		existing[e.Component], anyLock = true, anyLock || e.Lock != nil
		if e.Term.Identity != "" {
			in.Terms = append(in.Terms, history.Term{
				Component: e.Component, Holder: e.Term.Holder, Identity: e.Term.Identity, Acquired: e.Term.Acquired, Transitions: e.Term.Transitions,
			})
		}
	}
	for _, observed := range r.Etcd.Clusters {
		existing[observed.Component] = true
		if c := observed.Evaluate(nil); c.Leader != "" {
			in.Terms = append(in.Terms, history.Term{Component: c.Component, Holder: c.Leader, Identity: c.LeaderInstance})
		}
	}
	if anyLock && kube.AllSettled(r.Locks.Sources) {
		in.Existing = existing
	}
	return in
}
