package targets

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/source"
)

// RelayLabels selects the relay's pods.
const RelayLabels = source.RelayLabels

type (
	// Upstream is something that the relay on a Node can serve.
	Upstream = source.Upstream
	// EtcdAccess is how to ask etcd for its members.
	EtcdAccess = source.EtcdAccess
)

// Upstreams returns what runs on a Node, judged from the Node and its mirror pods alone.
func Upstreams(host *corev1.Node, pods []*corev1.Pod) []Upstream { return source.Upstreams(host, pods) }
