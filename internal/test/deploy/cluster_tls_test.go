//go:build cluster

package deploy

import (
	"fmt"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestClusterTLS(t *testing.T) {
	c := connect(t)
	c.installWithTLS()
	c.waitMetrics(`control_plane_has_leader{component="kube-scheduler"} 1`)
}

// installWithTLS returns a Prometheus with the shipped config, once all its targets are up.
func (c cluster) installWithTLS(flags ...string) *lab.Prometheus {
	t := c.t
	secrets := tlsSecrets(t, lab.NewCA(t, "monitoring"))
	for _, secret := range secrets {
		c.create(namespacePath+"/secrets", secret)
	}
	c.install(append(flags, withTLS)...)

	l := lab.New(t)
	config, _ := tlsExampleConfig(t, c.exporterAddress(), secrets)
	prometheus := l.StartPrometheus(lab.PrometheusOptions{Config: config})
	c.waitUntilAllAreUp(prometheus)
	prometheus.WaitQuery(t, fmt.Sprintf(`sum(up{job="control-plane-relay"}) == %d`, len(c.nodes)))

	loaded, err := lab.Client{}.Get(prometheus.URL + "/api/v1/status/config")
	lab.Must(t, err)
	for _, setting := range []string{"insecure_skip_verify: true", "authorization", "bearer_token"} {
		if strings.Contains(string(loaded), setting) {
			t.Errorf("Prometheus' config has %s", setting)
		}
	}
	return prometheus
}
