//go:build consumers

package e2e

import (
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// No pod describes these processes. The relay dials their default ports on 127.0.0.1, so the test has a network of its own.
func TestControlPlaneUnderSystemd(t *testing.T) {
	t.Parallel()
	if lab.Binary(t); !lab.InOwnNamespaces(t) {
		return
	}
	l := lab.New(t)
	api, host := l.StartAPI(), l.Host(1)
	api.AddNode(host)
	scheduler := api.StartScheduler(host, "--bind-address=127.0.0.1")
	api.StartControllerManager(host)

	const query = "?component=kube-scheduler,kube-controller-manager"
	exporter := l.StartExporter(api.Kubeconfig, "--relay.namespace=monitoring")
	manager := target{"instance": host.Addr(10257), "node": host.Name, "route": "direct", "problem": ""}
	waitTargets(t, exporter, query, manager, target{"instance": host.Addr(10259), "route": "direct", "problem": "unreachable"})

	api.Grant("relay", "monitoring", "relay", `[
  {apiGroups: [""], resources: [nodes, pods], verbs: [list, watch]},
  {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]},
  {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]},
  {nonResourceURLs: [/metrics], verbs: [get]}]`)
	kubeconfig := l.TokenKubeconfig(api.URL, l.WriteFile("token", api.Token("monitoring", "relay")))
	l.Start(lab.Command{Path: lab.Binary(t), Args: []string{"relay", "--relay.node=" + host.Name, "--kubeconfig=" + kubeconfig, "--web.listen-address=" + host.Addr(10291)}})
	api.AddRelayPod(host)
	relayed := target{"instance": host.Addr(10259), "route": "relay", "problem": ""}
	samples, err := lab.Client{TLS: lab.AnyServer(), Token: api.MetricsToken()}.Scrape(waitTargets(t, exporter, query, manager, relayed)[0].URL())
	lab.Must(t, err)
	lab.Must(t, samples.Has(`leader_election_master_status{name="kube-scheduler"} 1`))

	scheduler.Kill()
	relayed["problem"] = "unreachable"
	waitTargets(t, exporter, query, manager, relayed)
}
