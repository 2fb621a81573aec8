// Package nodes reads single Nodes and their heartbeats. It watches only those that it is told to, since a cluster can have thousands.
package nodes

import (
	"context"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
)

// HeartbeatsSource is the name under which the heartbeats of the control plane report their freshness.
const HeartbeatsSource = "heartbeats"

// Inputs name the Nodes to watch.
type Inputs struct {
	// ControlPlane have their heartbeats watched, as a source. Discovery knows their status.
	ControlPlane []string
	// Operators have both watched.
	Operators []string
}

// Snapshot is what is known of the watched Nodes, by name. It lacks what has not been read, or does not exist.
type Snapshot struct {
	Heartbeats map[string]Heartbeat
	Statuses   map[string]kube.NodeStatus
	Writes     kube.Writes // of heartbeats
	Sources    []kube.Source
	// Settled says that each heartbeat of the control plane has been read or refused.
	Settled bool
}

// Reader is the reader of Nodes.
type Reader struct {
	client *kube.Client
	news   reader.Signal

	mu           sync.Mutex // guards the rest, and each heartbeatSink
	controlPlane []string
	writes       kube.Writes
	heartbeats   reader.Pool[string, *heartbeatSink]
	statuses     reader.Pool[string, *kube.Cache[kube.NodeStatus]]
}

// NewReader returns a reader that watches nothing until it is set.
func NewReader(client *kube.Client, news reader.Signal) *Reader {
	return &Reader{client: client, news: news}
}

// Set starts and stops watches to suit the inputs. They end with the context.
func (r *Reader) Set(ctx context.Context, in Inputs) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.controlPlane = in.ControlPlane
	for _, name := range slices.Concat(in.ControlPlane, in.Operators) {
		r.heartbeats.Use(ctx, name, func(ctx context.Context) *heartbeatSink {
			query := kube.Query{Resource: kube.Leases, Namespace: corev1.NamespaceNodeLease, Name: name}
			sink := &heartbeatSink{reader: r}
			go kube.Watch(ctx, r.client, query, renewalOf, sink)
			return sink
		})
	}
	for _, name := range in.Operators {
		r.statuses.Use(ctx, name, func(ctx context.Context) *kube.Cache[kube.NodeStatus] {
			return kube.WatchInto(ctx, r.client, kube.Query{Resource: kube.Nodes, Name: name}, statusOf, 0, r.news)
		})
	}
	r.heartbeats.Prune()
	r.statuses.Prune()
}

// Snapshot returns what is known now.
func (r *Reader) Snapshot() Snapshot {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := Snapshot{Heartbeats: map[string]Heartbeat{}, Statuses: map[string]kube.NodeStatus{}, Writes: r.writes, Settled: true}
	for name, sink := range r.heartbeats.All() {
		if sink.exists {
			s.Heartbeats[name] = sink.heartbeat
		}
		if !slices.Contains(r.controlPlane, name) {
			continue
		}
		s.Settled = s.Settled && sink.freshness.Settled()
		if sink.freshness.Synced() || sink.freshness.Err != nil { // a watch that has only just begun is not stale
			s.Sources = append(s.Sources, kube.Source{Name: HeartbeatsSource, Freshness: sink.freshness})
		}
	}
	for name, cache := range r.statuses.All() {
		if statuses, _ := cache.Read(); len(statuses) > 0 {
			s.Statuses[name] = statuses[0]
		}
	}
	return s
}

func statusOf(node *corev1.Node) (kube.NodeStatus, bool) { return kube.NodeStatusOf(node), true }
