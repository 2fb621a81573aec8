// Package nodes reads single Nodes and their heartbeats. It watches only those that it is told to, since a cluster can have thousands.
package nodes

import (
	"context"
	"sync"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
)

// heartbeatCheck is short because only a check proves that a quiet Lease is not a quiet watch.
const heartbeatCheck = 5 * time.Second

// Inputs name the Nodes to watch.
type Inputs struct {
	Heartbeats []string
	Statuses   []string
}

// Snapshot is what is known of the watched Nodes, by name. It lacks what has not been read, or does not exist.
type Snapshot struct {
	Heartbeats map[string]Heartbeat
	Statuses   map[string]kube.NodeStatus
}

// Heartbeat is a Node's Lease.
type Heartbeat struct {
	// Renewed is the time in the Lease, on the Node's clock.
	Renewed time.Time
	// Checked is the last time at which the Lease was known to stand so.
	Checked time.Time
}

// Reader is the reader of Nodes.
type Reader struct {
	client *kube.Client
	news   reader.Signal

	mu         sync.Mutex // guards the rest
	heartbeats reader.Pool[string, *kube.Cache[time.Time]]
	statuses   reader.Pool[string, *kube.Cache[kube.NodeStatus]]
}

// NewReader returns a reader that watches nothing until it is set.
func NewReader(client *kube.Client, news reader.Signal) *Reader {
	return &Reader{client: client, news: news}
}

// Set starts and stops watches to suit the inputs. They end with the context.
func (r *Reader) Set(ctx context.Context, in Inputs) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, name := range in.Heartbeats {
		r.heartbeats.Use(ctx, name, func(ctx context.Context) *kube.Cache[time.Time] {
			query := kube.Query{Resource: kube.Leases, Namespace: corev1.NamespaceNodeLease, Name: name}
			return kube.WatchInto(ctx, r.client, query, renewalOf, heartbeatCheck, r.news)
		})
	}
	for _, name := range in.Statuses {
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
	s := Snapshot{Heartbeats: map[string]Heartbeat{}, Statuses: map[string]kube.NodeStatus{}}
	for name, cache := range r.heartbeats.All() {
		if renewals, freshness := cache.Read(); len(renewals) > 0 {
			s.Heartbeats[name] = Heartbeat{Renewed: renewals[0], Checked: freshness.LastCheck}
		}
	}
	for name, cache := range r.statuses.All() {
		if statuses, _ := cache.Read(); len(statuses) > 0 {
			s.Statuses[name] = statuses[0]
		}
	}
	return s
}

func renewalOf(lease *coordinationv1.Lease) (time.Time, bool) {
	if lease.Spec.RenewTime == nil {
		return time.Time{}, false
	}
	return lease.Spec.RenewTime.Time, true
}

func statusOf(node *corev1.Node) (kube.NodeStatus, bool) { return kube.NodeStatusOf(node), true }
