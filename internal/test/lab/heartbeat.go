package lab

import (
	"fmt"
	"net/http"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Heartbeats renews a Node's Lease through this API server, as a kubelet does but more often, until stop is called or the test ends.
// It may be called again for a Node whose heartbeats were stopped.
func (a *APIServer) Heartbeats(node string) (stop func()) {
	a.lab.t.Helper()
	const leases = "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases"
	a.ensure(leases, node)
	client := a.Admin
	client.Timeout = 3 * time.Second
	renew := func() {
		patch := fmt.Appendf(nil, `{"spec": {"holderIdentity": %q, "leaseDurationSeconds": 40, "renewTime": %q}}`, node, time.Now().UTC().Format(metav1.RFC3339Micro))
		_, _ = client.Do(http.MethodPatch, a.URL+leases+"/"+node, patch) // a kubelet outlasts an outage too
	}
	renew()
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-stopping:
				return
			case <-time.After(2 * time.Second):
				renew()
			}
		}
	}()
	stop = sync.OnceFunc(func() { close(stopping); <-stopped })
	a.lab.t.Cleanup(stop)
	return stop
}
