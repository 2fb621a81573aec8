//go:build cluster && disruptive

package deploy

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestClusterTLSFaults(t *testing.T) {
	c := connect(t)
	prometheus := c.installWithTLS(withKeys)
	node := c.nodes[len(c.nodes)-1].Name
	relay := net.JoinHostPort(c.address(node), "10291")

	t.Run("the relay sees no key but etcd's", func(t *testing.T) {
		c := c.in(t)
		keys := c.shell(node, "cd /proc/"+c.relayProcess(node)+"/root && grep -rl 'PRIVATE KEY' etc/kubernetes")
		equal(t, "keys", keys, "etc/kubernetes/pki/apiserver-etcd-client.key\n")
	})

	t.Run("a relay that restarts while the API is down serves etcd", func(t *testing.T) {
		c := c.in(t)
		t.Cleanup(c.waitForAPIServers)
		for _, n := range c.nodes {
			c.stopStaticPod(n.Name, "kube-apiserver")
		}
		lab.WaitFor(t, rollout, "every API server to stop", func() error {
			for _, n := range c.nodes {
				if c.shell(n.Name, "pgrep -x kube-apiserver || true") != "" {
					return errors.New("it runs on " + n.Name)
				}
			}
			return nil
		})
		killed := time.Now()
		for _, n := range c.nodes {
			c.shell(n.Name, "kill -9 "+c.relayProcess(n.Name))
		}
		restarted := fmt.Sprintf(`count(process_start_time_seconds{job="control-plane-relay"} >= %d) == %d`, killed.Unix()-1, len(c.nodes))
		waitLong(t, prometheus, restarted)
		waitLong(t, prometheus, fmt.Sprintf(`count(timestamp(etcd_server_has_leader{job="kube-etcd"}) > %d) == count(up{job="kube-etcd"})`, time.Now().Unix()))
		t.Logf("every member was scraped %s after the relays were killed", time.Since(killed).Round(time.Second))
	})

	t.Run("another server on the relay's port is refused", func(t *testing.T) {
		c := c.in(t)
		c.waitUntilAllAreUp(prometheus)
		away := fmt.Sprintf(`{"spec": {"template": {"spec": {"affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution":
			{"nodeSelectorTerms": [{"matchFields": [{"key": "metadata.name", "operator": "NotIn", "values": [%q]}]}]}}}}}}}`, node)
		lab.Must(t, c.client.Patch(types.MergePatchType).AbsPath("/apis/apps/v1/namespaces", release, "daemonsets", relayName).
			Body([]byte(away)).Do(context.Background()).Error())
		// It serves what the relay did, under the relay's labels, but signs its own certificate.
		c.create(namespacePath+"/pods", &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Name: "impostor", Labels: map[string]string{
				"app.kubernetes.io/name": release, "app.kubernetes.io/component": "relay",
			}},
			Spec: corev1.PodSpec{NodeName: node, HostNetwork: true, ServiceAccountName: relayName, Containers: []corev1.Container{{
				Name: "relay", Image: os.Getenv("IMAGE"), Args: []string{"relay", "--relay.auth=none", "--relay.node=" + node},
			}}},
		})
		lab.WaitFor(t, rollout, "the impostor to serve", lab.Client{TLS: lab.AnyServer()}.Answers("https://"+relay+"/metrics/kube-scheduler"))
		waitUntilRefused(t, prometheus, relay)
		prometheus.WaitQuery(t, fmt.Sprintf(`up{job="kube-scheduler", instance="%s:10259"} == 0`, c.address(node)))
	})
}

func (c cluster) relayProcess(node string) string {
	return strings.TrimSpace(c.shell(node, "pgrep -f '^/control-plane-exporter relay'"))
}

func (c cluster) waitForAPIServers() {
	for _, node := range c.nodes {
		client := c.via(node.Name).client
		lab.WaitFor(c.t, rollout, node.Name+"'s API server", func() error {
			return client.Get().AbsPath("/readyz").Do(context.Background()).Error()
		})
	}
}
