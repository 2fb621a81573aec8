package targets

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
)

func TestUpstreams(t *testing.T) {
	const keys = " --etcd-cafile=/ca --etcd-certfile=/crt --etcd-keyfile=/key"
	const guessedScheduler, guessedManager = "guess https://127.0.0.1:10259/metrics", "guess https://127.0.0.1:10257/metrics"
	for name, c := range map[string]struct {
		mark func(*corev1.Node)
		pods []*corev1.Pod
		want []string
	}{
		"stacked": {pods: []*corev1.Pod{
			staticPod(1, component.Scheduler, "--bind-address=::1"), staticPod(2, component.ControllerManager, ""), staticPod(1, component.APIServer, "--etcd-servers=https://127.0.0.1:2379"+keys),
			staticPod(1, component.Etcd, "--listen-client-urls=https://192.0.2.1:2379 --listen-metrics-urls=http://127.0.0.1:2381"),
		}, want: []string{
			"kube-scheduler pod https://[::1]:10259/metrics token <nil>",
			"kube-etcd pod http://127.0.0.1:2381/metrics none &{[https://127.0.0.1:2379 https://192.0.2.1:2379] /ca /crt /key 0}",
			guessedManager,
		}},
		"external": {
			pods: []*corev1.Pod{staticPod(1, component.APIServer, "--etcd-servers=https://192.0.2.100:2379"+keys)},
			want: []string{"kube-etcd etcd-servers  client-cert &{[https://192.0.2.100:2379] /ca /crt /key 0}", guessedScheduler, guessedManager},
		},
		"Talos": {
			mark: func(n *corev1.Node) { n.Status.NodeInfo.OSImage = "Talos (v1.14.1)" },
			pods: []*corev1.Pod{staticPod(1, component.APIServer, "--etcd-servers=https://127.0.0.1:2379"+keys)},
			want: []string{"kube-etcd node https://127.0.0.1:2383/metrics client-cert &{[https://127.0.0.1:2379] /ca /crt /key 2383}", guessedScheduler, guessedManager},
		},
		"systemd":  {want: []string{guessedScheduler, guessedManager}},
		"a worker": {mark: func(n *corev1.Node) { n.Labels = nil }},
		"k3s with another data folder": {
			mark: func(n *corev1.Node) {
				n.Labels = map[string]string{rolePrefix + "etcd": "true"}
				n.Annotations["k3s.io/node-args"] = `["server","--data-dir","/srv/k3s/"]`
			},
			want: []string{"kube-etcd node http://127.0.0.1:2381/metrics none &{[https://192.0.2.1:2379 https://127.0.0.1:2379] " +
				"/srv/k3s/server/tls/etcd/server-ca.crt /srv/k3s/server/tls/etcd/client.crt /srv/k3s/server/tls/etcd/client.key 2382}"},
		},
		"kOps' etcd for Cilium gets no key of the API server's": {
			pods: []*corev1.Pod{staticPod(1, component.APIServer, "--etcd-servers=https://127.0.0.1:4001"+keys), etcdManagerPod("cilium", "--client-urls=https://name:4003")},
			want: []string{
				"kube-etcd-cilium pod https://127.0.0.1:4003/metrics client-cert &{[https://127.0.0.1:4003]    0}",
				"kube-etcd etcd-servers https://127.0.0.1:4001/metrics client-cert &{[https://127.0.0.1:4001] /ca /crt /key 0}",
				guessedScheduler, guessedManager,
			},
		},
		"k0s": {mark: func(n *corev1.Node) { n.Status.NodeInfo.KubeletVersion = "v1.33.4+k0s" }, want: []string{
			"kube-scheduler node https://127.0.0.1:10259/metrics token <nil>",
			"kube-controller-manager node https://127.0.0.1:10257/metrics token <nil>",
			"kube-etcd node https://127.0.0.1:2379/metrics client-cert &{[https://127.0.0.1:2379] " +
				"/var/lib/k0s/pki/etcd/ca.crt /var/lib/k0s/pki/apiserver-etcd-client.crt /var/lib/k0s/pki/apiserver-etcd-client.key 0}",
		}},
	} {
		host := newFixture(1).objects[0]
		if c.mark != nil {
			c.mark(host)
		}
		var got []string
		for _, u := range Upstreams(host, c.pods) {
			if u.Guessed {
				got = append(got, "guess "+u.MetricsURL)
				continue
			}
			got = append(got, fmt.Sprintf("%s %s %s %s %v", u.Job, u.Source, u.MetricsURL, u.Auth, u.Etcd))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c.want)
		}
	}
}
