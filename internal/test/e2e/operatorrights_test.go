package e2e

import (
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestRefusedOperatorRightsAreNoFault(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	api := l.StartAPI()
	token := api.Token("monitoring", "exporter")
	api.Grant("released", "monitoring", "exporter", `[{apiGroups: ["", coordination.k8s.io], resources: [leases, nodes, endpoints, configmaps], verbs: [get, list, watch]},
  {apiGroups: [""], resources: [pods], verbs: [list, watch]}, {nonResourceURLs: [/flagz], verbs: [get]}]`)
	api.Hold(lab.Lease{Namespace: "shop", Name: "lock", Identity: "operator-6d5f7c9b8-x2k4q", Duration: lab.Timeout})
	exporter := l.StartExporter(l.TokenKubeconfig(api.URL, l.WriteFile("token", token)), "--no-probe")
	exporter.WaitSynced()

	samples := exporter.WaitMetrics(`control_plane_leader_info{component="shop/lock",holder_pod=""} 1`, `control_plane_leader_wanted{component="shop/lock"} 1`)
	for _, source := range samples.Select("control_plane_exporter_source_up") {
		if source.Value != 1 {
			t.Errorf("source %s is down, which would alert", source.Labels["source_name"])
		}
	}
}
