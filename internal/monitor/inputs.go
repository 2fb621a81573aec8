package monitor

import (
	"slices"
	"strings"
	"time"

	promconfig "github.com/prometheus/common/config"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cause"
	"github.com/control-plane-exporter/control-plane-exporter/internal/checks"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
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

// unverified is for requests that carry no secret. The exporter has no CA of etcd's, and components make up their own certificates.
var unverified = promconfig.TLSConfig{InsecureSkipVerify: true}

// etcdEndpoint is nowhere if the target's route needs a credential.
func etcdEndpoint(t targets.Target) etcd.Endpoint {
	switch {
	case t.Route == component.RouteRelay && t.RelayOutdated == nil:
		return etcd.Endpoint{URL: relayURL(t, protocol.EtcdPrefix), Relay: true, TLS: t.RelayTLS}
	case t.Route == component.RouteDirect && t.Auth == component.AuthNone:
		return etcd.Endpoint{URL: t.URL(), TLS: unverified}
	default:
		return etcd.Endpoint{}
	}
}

// relayURL returns another of the relay's routes for the same upstream.
func relayURL(t targets.Target, prefix string) string {
	t.Path = prefix + strings.TrimPrefix(t.Path, protocol.MetricsPrefix)
	return t.URL()
}

// healthChecks returns a check for each instance that can be reached, and that the reader of etcd does not ask.
// An etcd port that wants a key still shows its certificate, and whether anything listens.
func healthChecks(found *targets.Snapshot) (all []checks.Check) {
	for _, t := range found.Targets {
		check := checks.Check{Job: t.Job, Instance: t.Instance}
		switch {
		case !t.OfControlPlane() || (t.Component == component.Etcd && etcdEndpoint(t) != etcd.Endpoint{}):
			continue
		case t.Route == component.RouteRelay && t.RelayOutdated == nil:
			check.URL, check.Relay, check.TLS = relayURL(t, protocol.HealthPrefix), true, t.RelayTLS
		case t.Route == component.RouteDirect:
			check.URL, check.TLS = protocol.Beside(t.URL(), protocol.HealthPath(t.Component)), unverified
			check.APIServer = t.Component == component.APIServer
		default:
			continue
		}
		all = append(all, check)
	}
	return all
}

// detours returns the API servers that answer at once and are ready, if another is not.
func detours(r view.Readings) (ready []string) {
	anySick := false
	for _, t := range r.Targets.Targets {
		if t.Component != component.APIServer || t.Route != component.RouteDirect {
			continue
		}
		switch result := r.Checks[checks.Key(t.Key())]; {
		case result.Slow || result.Outcome.Failed():
			anySick = true
		case result.Outcome == protocol.Passes:
			ready = append(ready, t.Address)
		}
	}
	if !anySick {
		return nil
	}
	return ready
}

// maxHeartbeats bounds the watches, should pods with a component's label run on every Node.
const maxHeartbeats = 100

// controlPlaneNodes returns the Nodes that have a role, and then those that run an instance.
func controlPlaneNodes(found *targets.Snapshot) (names []string) {
	add := func(name string) {
		if name != "" && len(names) < maxHeartbeats && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, n := range found.Nodes {
		add(n.Name)
	}
	for _, t := range found.Targets {
		if t.OfControlPlane() {
			add(t.Node)
		}
	}
	return names
}

// holders returns the holders whose pods are needed, in turns. Within a round the oldest locks come first, so that replicas agree.
func holders(r view.Readings, former map[string][]workloads.Holder) []workloads.Lock {
	var elections []*election.Election
	for i := range r.Locks.Elections {
		if e := &r.Locks.Elections[i]; !component.IsCore(e.Component) {
			elections = append(elections, e)
		}
	}
	created := func(e *election.Election) time.Time {
		if e.Lock == nil {
			return time.Time{}
		}
		return e.Lock.Created
	}
	slices.SortStableFunc(elections, func(a, b *election.Election) int { return created(a).Compare(created(b)) })
	var locks []workloads.Lock
	for _, e := range elections {
		if holder := r.HolderOf(e); holder.Name != "" {
			locks = append(locks, workloads.Lock{
				Holder: holder, Former: former[e.Component], Claimant: r.ClaimantOf(e.Component),
				Leaderless: e.State == election.Vacant || e.Overdue,
			})
		}
	}
	return order.InTurns(locks, func(l workloads.Lock) order.Claimant { return l.Claimant })
}

// electionTerm is longer than a mutex is held.
const electionTerm = time.Hour

// historyInputs adds who holds each lock to the handovers.
func historyInputs(r view.Readings, found cause.Findings) history.Inputs {
	missed, compared := cause.WhileAway(r)
	in := history.Inputs{Now: r.Now(), Handovers: found.Handovers, Missed: missed, Compared: compared, Seen: r.Locks.Seen, Outages: found.Outages}
	existing, anyLock := make(map[string]bool, len(r.Locks.Elections)), false
	for i := range r.Locks.Elections {
		e := &r.Locks.Elections[i]
		existing[e.Component], anyLock = true, anyLock || e.Lock != nil
		if e.Term.Identity != "" {
			in.Terms = append(in.Terms, history.Term{
				Component: e.Component, Holder: e.Term.Holder, Identity: e.Term.Identity, Acquired: e.Term.Acquired, Transitions: e.Term.Transitions,
				Election: !e.Term.Acquired.IsZero() && e.Term.Renewed.Sub(e.Term.Acquired) >= electionTerm, Interrupted: found.Interrupted[e.Component],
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
