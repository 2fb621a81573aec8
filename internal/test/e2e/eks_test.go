package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestEKSMetricsAPI(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	api := l.StartAPI("--feature-gates=ComponentFlagz=false")
	api.Create(`
apiVersion: v1
kind: Node
metadata: {name: worker, labels: {eks.amazonaws.com/nodegroup: workers}}
status: {nodeInfo: {kubeletVersion: v1.33.4-eks-99d6cc0}}
`)
	hidden := l.StartExporter(api.Kubeconfig)
	waitTargets(t, hidden, "")
	hidden.WaitMetrics(`control_plane_cluster_info{distribution="eks",managed="true"} 1`)
	hidden.Kill()

	serveEKSMetrics(t, l, api)
	exporter := l.StartExporter(api.Kubeconfig)
	through := func(job, resource string) target {
		return target{"job": job, "url": api.URL + eksAPI + "/" + resource + "/container/metrics", "route": "apiserver", "auth": "token", "problem": ""}
	}
	waitTargets(t, exporter, "", through("kube-scheduler", "ksh"), through("kube-controller-manager", "kcm"), through("kube-etcd", "etcd"))

	token := api.MetricsToken()
	api.Grant("eks-metrics", "monitoring", "prometheus",
		`[{apiGroups: [metrics.eks.amazonaws.com], resources: [ksh/metrics, kcm/metrics, etcd/metrics], verbs: [get]}]`)
	prometheus := l.StartPrometheus(lab.PrometheusOptions{Config: l.ExampleConfig(exporter.Addr, token, "2s")})
	prometheus.WaitQuery(t, `served_by_ksh{job="kube-scheduler"}`)
	prometheus.WaitQuery(t, `served_by_kcm{job="kube-controller-manager"}`)
	prometheus.WaitQuery(t, `served_by_etcd{job="kube-etcd"}`)
}

const eksAPI = "/apis/metrics.eks.amazonaws.com/v1"

// serveEKSMetrics puts a stand-in for EKS' metrics server behind the real aggregator.
func serveEKSMetrics(t *testing.T, l *lab.Lab, api *lab.APIServer) {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+eksAPI, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"kind": "APIResourceList", "apiVersion": "v1", "groupVersion": "metrics.eks.amazonaws.com/v1", "resources": [
			{"name": "etcd", "kind": "ETCD", "verbs": []}, {"name": "etcd/metrics", "kind": "ETCD", "verbs": ["get"]},
			{"name": "kcm", "kind": "KCM", "verbs": []}, {"name": "kcm/metrics", "kind": "KCM", "verbs": ["get"]},
			{"name": "ksh", "kind": "KSH", "verbs": []}, {"name": "ksh/metrics", "kind": "KSH", "verbs": ["get"]}]}`)
	})
	mux.HandleFunc("GET "+eksAPI+"/{resource}/container/metrics", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain; version=0.0.4")
		_, _ = fmt.Fprintf(w, "served_by_%s 1\n", r.PathValue("resource"))
	})
	listener, err := net.Listen("tcp", l.FreeAddr())
	lab.Must(t, err)
	host, port, err := net.SplitHostPort(serveTLS(t, l, listener, mux))
	lab.Must(t, err)

	// Only an ExternalName can lead to a loopback address.
	api.Create(fmt.Sprintf(`
apiVersion: v1
kind: Service
metadata: {namespace: kube-system, name: eks-extension-metrics-api}
spec: {type: ExternalName, externalName: %q}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.metrics.eks.amazonaws.com}
spec:
  group: metrics.eks.amazonaws.com
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 100
  insecureSkipTLSVerify: true
  service: {namespace: kube-system, name: eks-extension-metrics-api, port: %s}
`, host, port))
	lab.Wait(t, "the aggregated API", api.Admin.Answers(api.URL+eksAPI))
}
