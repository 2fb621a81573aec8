package lab

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"sync"
	"time"
)

// PodNetwork lets an API server's service proxy reach processes of the lab. Endpoints cannot hold a loopback
// address, so they get one from a documentation range, and the API server tunnels to it as it would through Konnectivity.
type PodNetwork struct {
	// Flag makes an API server use the network.
	Flag string

	pods   int
	routes sync.Map // from a pod's address to the process's
}

// StartPodNetwork starts the far end of the tunnel.
func (l *Lab) StartPodNetwork() *PodNetwork {
	l.t.Helper()
	socket := filepath.Join(l.newDir(), "s")
	listener, err := net.Listen("unix", socket)
	Must(l.t, err)
	n := &PodNetwork{Flag: "--egress-selector-config-file=" + l.WriteFile("egress.yaml", fmt.Sprintf(`
apiVersion: apiserver.k8s.io/v1beta1
kind: EgressSelectorConfiguration
egressSelections: [{name: cluster, connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: %q}}}}]
`, socket))}
	server := &http.Server{Handler: http.HandlerFunc(n.tunnel), ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	l.t.Cleanup(func() { _ = server.Close() })
	return n
}

// Expose makes a Service like the chart's, whose one pod is the process that listens at addr.
func (n *PodNetwork) Expose(api *APIServer, namespace, name, scheme, addr string) {
	api.lab.t.Helper()
	n.pods++
	ip := fmt.Sprint("198.51.100.", n.pods)
	n.routes.Store(ip+":10290", addr)
	api.Create(fmt.Sprintf(`
apiVersion: v1
kind: Pod
metadata: {namespace: %[1]s, name: %[2]s}
spec: {containers: [{name: exporter, image: example.invalid/exporter}]}
status: {phase: Running, podIP: %[3]s, podIPs: [{ip: %[3]s}]}
---
apiVersion: v1
kind: Service
metadata: {namespace: %[1]s, name: %[2]s}
spec: {ports: [{name: http, port: 10290, appProtocol: %[4]s}]}
---
apiVersion: v1
kind: Endpoints
metadata: {namespace: %[1]s, name: %[2]s}
subsets: [{addresses: [{ip: %[3]s, targetRef: {kind: Pod, namespace: %[1]s, name: %[2]s}}], ports: [{name: http, port: 10290}]}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {namespace: %[1]s, name: %[2]s, labels: {kubernetes.io/service-name: %[2]s}}
addressType: IPv4
endpoints: [{addresses: [%[3]s], targetRef: {kind: Pod, namespace: %[1]s, name: %[2]s}}]
ports: [{name: http, port: 10290}]
`, namespace, name, ip, scheme))
}

func (n *PodNetwork) tunnel(w http.ResponseWriter, r *http.Request) {
	addr, known := n.routes.Load(r.RequestURI)
	if !known {
		http.Error(w, "no such pod", http.StatusBadGateway)
		return
	}
	pod, err := net.Dial("tcp", addr.(string))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer pod.Close()
	api, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer api.Close()
	_, _ = io.WriteString(api, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(pod, api); _ = pod.Close() }()
	_, _ = io.Copy(api, pod)
}
