package targets

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestUpstreams(t *testing.T) {
	const keys = " --etcd-cafile=/ca --etcd-certfile=/crt --etcd-keyfile=/key"
	for name, c := range map[string]struct {
		mark func(*corev1.Node)
		pods []*corev1.Pod
		want []string
	}{
		"stacked": {pods: []*corev1.Pod{
			staticPod(1, scheduler, "--bind-address=::1"), staticPod(2, controllerManager, ""), staticPod(1, apiServer, "--etcd-servers=https://127.0.0.1:2379"+keys),
			staticPod(1, etcd, "--listen-client-urls=https://192.0.2.1:2379 --listen-metrics-urls=http://127.0.0.1:2381"),
		}, want: []string{
			"kube-scheduler pod https://[::1]:10259/metrics token <nil>",
			"kube-etcd pod http://127.0.0.1:2381/metrics none &{[https://127.0.0.1:2379 https://192.0.2.1:2379] /ca /crt /key 0}",
		}},
		"external": {
			pods: []*corev1.Pod{staticPod(1, apiServer, "--etcd-servers=https://192.0.2.100:2379"+keys)},
			want: []string{"kube-etcd etcd-servers  client-cert &{[https://192.0.2.100:2379] /ca /crt /key 0}"},
		},
		"Talos": {
			mark: func(n *corev1.Node) { n.Status.NodeInfo.OSImage = "Talos (v1.14.1)" },
			pods: []*corev1.Pod{staticPod(1, apiServer, "--etcd-servers=https://127.0.0.1:2379"+keys)},
			want: []string{"kube-etcd node https://127.0.0.1:2383/metrics client-cert &{[https://127.0.0.1:2379] /ca /crt /key 2383}"},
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
			got = append(got, fmt.Sprintf("%s %s %s %s %v", u.Job, u.Source, u.MetricsURL, u.Auth, u.Etcd))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c.want)
		}
	}
}
