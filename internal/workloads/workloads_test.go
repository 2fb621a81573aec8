package workloads

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestPodNames(t *testing.T) {
	const pod = "shop-operator-6d5f7c9b8-x2k4q"
	for holder, want := range map[string]string{
		pod: pod, pod + "_198.51.100.7": pod, pod + "@1f3a": pod, "shop/" + pod: pod, pod + "-leader-elector": pod, pod + ".shop": pod,
		pod + "-external-cert-manager-controller": pod, "manager-0-external-cert-manager-controller": "manager-0",
		"db-0.db.shop.svc.cluster.local": "db-0", "db-0-backup": "db-0", "agent-x2k4q-leader": "agent-x2k4q",
	} {
		if got := podNames(holder); !slices.Contains(got, want) {
			t.Errorf("%s: got %q, want %s among them", holder, got, want)
		}
	}
	for holder, want := range map[string][]string{
		"": nil, "<b>": nil, "Worker": nil, "../../x/": nil, "3f6c1a52-7b1e-4c0d-9a44-5e2f8d90b7c1": nil,
		"cp1.example.com": {"cp1.example.com"}, "ip-10-0-12-34": {"ip-10-0-12-34"},
	} {
		if got := podNames(holder); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", holder, got, want)
		}
	}
}

func TestMetricsPort(t *testing.T) {
	port := func(name string, number int32) corev1.ContainerPort {
		return corev1.ContainerPort{Name: name, ContainerPort: number}
	}
	for _, c := range []struct {
		container   string
		ports       []corev1.ContainerPort
		annotations map[string]string
		want        Metrics
	}{
		{"a", []corev1.ContainerPort{port("https", 9443), port("http-metrics", 8383)}, nil, Metrics{8383, "http", "/metrics"}},
		{"a", []corev1.ContainerPort{port("cr-metrics", 8686), port("metrics", 8443)}, nil, Metrics{8443, "https", "/metrics"}},
		{"kube-rbac-proxy", []corev1.ContainerPort{port("https", 9000)}, nil, Metrics{9000, "https", "/metrics"}},
		{"a", []corev1.ContainerPort{port("https-metrics", 1)}, map[string]string{"prometheus.io/port": "9402", "prometheus.io/path": "/m"}, Metrics{9402, "http", "/m"}},
		{"a", []corev1.ContainerPort{port("https", 9443)}, nil, Metrics{0, "http", "/metrics"}},
	} {
		pod := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: c.container, Ports: c.ports}}}}
		if pod.Annotations = c.annotations; metricsOf(pod) != c.want {
			t.Errorf("%+v: got %+v", c, metricsOf(pod))
		}
	}
}
