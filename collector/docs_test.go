package collector

import (
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func everyMetric(t *testing.T) string {
	return lab.ReadFile(t, goldenScrape) + lab.ReadFile(t, goldenChecks)
}

func TestDocsMatchTheGoldenScrape(t *testing.T) {
	lab.CompareWithDocs(t, everyMetric(t), func(name string) bool { return !strings.HasPrefix(name, "control_plane_relay_") })
}

func TestGoldenScrapeShowsEveryMetric(t *testing.T) {
	golden, descs := everyMetric(t), make(chan *prometheus.Desc, 100)
	New(nil).Describe(descs)
	if len(descs) == 0 {
		t.Fatal("no metric is described")
	}
	close(descs)
	for desc := range descs {
		if name := strings.Split(desc.String(), `"`)[1]; !strings.Contains(golden, "# TYPE "+name+" ") {
			t.Errorf("%s is neither in %s nor in %s", name, goldenScrape, goldenChecks)
		}
	}
}
