package guard

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
)

const (
	// Labels selects the guards' pods.
	Labels = "app.kubernetes.io/name=control-plane-exporter,app.kubernetes.io/component=guard"
	// Source is the name under which those pods report their freshness.
	Source = "guard-pods"
)

// Pod is a guard that the budget counts.
type Pod struct {
	Node string // empty while it has none
	// ShowsReady is Kubernetes' word, which stands for a minute after its Node has died.
	ShowsReady bool
}

// Snapshot is the guards' pods.
type Snapshot struct {
	Enabled bool
	Pods    []Pod
	Sources []kube.Source
}

// Reader is the reader of the guards' pods, which are in the exporter's namespace.
type Reader struct {
	client *kube.Client
	cache  *kube.Cache[Pod]
}

// NewReader returns a reader that knows nothing until it runs.
func NewReader(client *kube.Client, news reader.Signal) *Reader {
	return &Reader{client, kube.NewCache[Pod](news)}
}

// Run watches until the context ends.
func (r *Reader) Run(ctx context.Context) {
	kube.Watch(ctx, r.client, kube.Query{Resource: kube.Pods, Namespace: r.client.Namespace, Labels: Labels}, podOf, r.cache)
}

// podOf leaves out a pod that is ending. Its ReplicaSet has made another.
func podOf(p *corev1.Pod) (Pod, bool) {
	status := kube.PodStatusOf(p)
	return Pod{Node: p.Spec.NodeName, ShowsReady: status.State == kube.Ready}, status.Deleted.IsZero() && !status.Finished
}

// Snapshot returns what is known now.
func (r *Reader) Snapshot() Snapshot {
	pods, freshness := r.cache.Read()
	return Snapshot{Enabled: true, Pods: pods, Sources: []kube.Source{{Name: Source, Freshness: freshness}}}
}
