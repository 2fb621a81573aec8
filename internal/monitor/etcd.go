package monitor

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	promconfig "github.com/prometheus/common/config"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

// etcdMonitor asks the etcd members that discovery has found.
type etcdMonitor struct {
	probe   bool
	watcher *etcd.Watcher
	start   sync.Once
	found   atomic.Pointer[targets.Snapshot]
}

// newEtcdMonitor takes a function to call at each change of leader, which must not block.
func newEtcdMonitor(options targets.Options, logger *slog.Logger, onHandover func(etcd.Handover)) *etcdMonitor {
	m := &etcdMonitor{probe: options.Probe, watcher: etcd.NewWatcher(logger, onHandover)}
	m.found.Store(&targets.Snapshot{})
	return m
}

// follow takes each new list of targets.
func (m *etcdMonitor) follow(ctx context.Context, found *targets.Snapshot) {
	var members []etcd.Target
	for _, t := range found.Targets {
		// Through the API server, EKS shows some metrics of a hidden etcd. Those addresses are not its members.
		if t.Component != component.Etcd || t.Route == component.RouteAPIServer {
			continue
		}
		member := etcd.Target{
			Component: component.OfEtcdJob(t.Job), Job: t.Job, Instance: t.Instance, Node: t.Node,
			Readiness: etcdReadiness(t), Unreachable: t.Problem == component.ProblemUnreachable,
		}
		if m.probe {
			member.Endpoint = etcdEndpoint(t)
		}
		members = append(members, member)
	}
	m.watcher.SetTargets(members)
	m.found.Store(found)
	m.start.Do(func() { go m.watcher.Run(ctx) })
}

func (m *etcdMonitor) clusters() []etcd.Cluster {
	now := time.Now()
	stale := slices.ContainsFunc(m.found.Load().Sources(), func(s kube.SourceStatus) bool {
		return (s.Name == "pods" || s.Name == "nodes") && !s.Up(now)
	})
	return m.watcher.Clusters(!stale)
}

// asked reports whether every member has been asked once.
func (m *etcdMonitor) asked() bool {
	found := m.found.Load()
	return (found.Settled() || found.Saved) && m.watcher.Asked()
}

// etcdEndpoint is nowhere if the target's route needs a credential.
func etcdEndpoint(t targets.Target) etcd.Endpoint {
	switch {
	case t.Route == component.RouteRelay:
		t.Path = protocol.EtcdPrefix + strings.TrimPrefix(t.Path, protocol.MetricsPrefix)
		return etcd.Endpoint{URL: t.URL(), Relay: true, TLS: t.RelayTLS}
	case t.Route == component.RouteDirect && t.Auth == component.AuthNone:
		return etcd.Endpoint{URL: t.URL(), TLS: promconfig.TLSConfig{InsecureSkipVerify: true}} // the exporter has no CA of etcd's, and sends no secret
	default:
		return etcd.Endpoint{}
	}
}

// etcdReadiness is Ready only by a pod, since a ready Node says nothing of a process on it.
func etcdReadiness(t targets.Target) kube.Readiness {
	if t.NodeStatus.State == kube.NotReady || t.Problem == component.ProblemMissing {
		return kube.NotReady
	}
	if t.PodStatus.State == kube.Ready && t.NodeStatus.State != kube.Ready {
		return kube.Unreported // the pod of a deleted Node keeps its last status
	}
	return t.PodStatus.State
}
