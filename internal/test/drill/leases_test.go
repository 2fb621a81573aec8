package drill

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// beat sends a node's heartbeats while it is up. They go through the balancer, so that a Node
// whose etcd member or API server is broken still looks alive, which is the harder case.
func (c *cluster) beat(n *node) {
	c.renew("kube-node-lease", n.host.Name, 40, func() (string, bool) {
		return fmt.Sprintf(`"holderIdentity": %q`, n.host.Name), n.up.Load()
	})
}

// elect holds a lock for a node that is up, and passes it on when that node stops.
func (c *cluster) elect(component string) {
	holder, transitions, acquired := 0, 0, now()
	c.renew("kube-system", component, 15, func() (string, bool) {
		if !c.nodes[holder].up.Load() {
			next := slices.IndexFunc(c.nodes, func(n *node) bool { return n.up.Load() })
			if next < 0 {
				return "", false
			}
			holder, transitions, acquired = next, transitions+1, now()
		}
		return fmt.Sprintf(`"holderIdentity": %q, "leaseTransitions": %d, "acquireTime": %q`, nameOf(holder), transitions, acquired), true
	})
}

// renew creates a Lease and writes it every 2 s, with the fields that spec gives, unless that says not to.
func (c *cluster) renew(namespace, name string, seconds int, spec func() (fields string, write bool)) {
	api := c.balancer.API
	fields, _ := spec()
	path := api.Create(fmt.Sprintf(`{"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"namespace": %q, "name": %q},
		"spec": {"leaseDurationSeconds": %d, "renewTime": %q, %s}}`, namespace, name, seconds, now(), fields))[0]
	client, ctx := api.Admin, c.t.Context()
	client.Timeout = 3 * time.Second
	go func() {
		for ; ctx.Err() == nil; time.Sleep(2 * time.Second) {
			if fields, write := spec(); write {
				// It fails in many states, and the next try is the remedy.
				_, _ = client.Do(http.MethodPatch, api.URL+path, fmt.Appendf(nil, `{"spec": {"renewTime": %q, %s}}`, now(), fields))
			}
		}
	}()
}

func now() string { return time.Now().UTC().Format(metav1.RFC3339Micro) }
