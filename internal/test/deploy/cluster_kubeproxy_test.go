//go:build cluster

package deploy

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/common/model"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// TestClusterKubeProxy adds kube-proxy to the usual install, and then follows the manual's steps to TLS.
func TestClusterKubeProxy(t *testing.T) {
	c := connect(t)
	local := c.installForScraper()
	config := func(file, kubeProxyJob string) string {
		discovery := "      - role: pod\n        kubeconfig_file: " + c.kubeconfig + "\n        namespaces:"
		return strings.Replace(local.Replace(exampleConfig(t, file, kubeProxyJob)), "      - role: pod\n        namespaces:", discovery, 1)
	}
	prometheus := lab.New(t).StartPrometheus(lab.PrometheusOptions{Path: lab.Program(t, "prometheus-full"), Config: config("prometheus.yml", "kube-proxy.yml")})

	var nodes corev1.NodeList
	c.get("/api/v1/nodes?labelSelector=kubernetes.io/os=linux", &nodes)
	components, _ := c.expectedTargets()
	want := len(nodes.Items)
	for _, count := range components {
		want += count
	}
	waitForScrapes := func(after string) {
		t.Helper()
		waitLong(t, prometheus, fmt.Sprintf(`count(up{job=~"kube-.*"} == 1 and timestamp(up) > %d) == %d`, time.Now().Unix(), want))
		t.Logf("%[1]d of %[1]d targets are up after %s", want, after)
	}

	c.upgrade("deploy/chart", "--reuse-values", withKubeProxy)
	waitForScrapes("kubeProxy.enabled")
	prometheus.WaitQuery(t, fmt.Sprintf(`count(count by (node) (kubeproxy_sync_proxy_rules_duration_seconds_count{job="kube-proxy"})) == %d`, len(nodes.Items)))
	list, err := c.readExporter("/sd?component=relay")
	lab.Must(t, err)
	equal(t, "relays", strings.Count(string(list), `"targets"`), len(c.nodes))

	began, certificate := time.Now(), t.TempDir()
	for _, secret := range runSecretsScript(t, filepath.Join(t.TempDir(), "ca")) {
		c.create("/api/v1/namespaces/"+secret.Namespace+"/secrets", secret)
		if secret.Namespace == scraperNamespace {
			writeSecret(t, certificate, secret)
		}
	}
	c.upgrade("deploy/chart", "--reuse-values", withScriptsSecrets, "--set=tls.acceptTokens=true")
	c.waitForRollouts()
	waitLong(t, prometheus, `up{job="control-plane-exporter"} == 0`)
	waitForScrapes("tls.enabled, with the old config")

	verified := strings.ReplaceAll(config("prometheus-tls.yml", "kube-proxy-tls.yml"), "/etc/prometheus/control-plane-tls", certificate)
	lab.Replace(t, strings.TrimPrefix(prometheus.Args[0], "--config.file="), verified)
	prometheus.Signal(syscall.SIGHUP)
	waitLong(t, prometheus, `up{job="control-plane-exporter"} == 1`)
	waitForScrapes("the new config")

	c.upgrade("deploy/chart", "--reuse-values", "--set=tls.acceptTokens=false")
	c.waitForRollouts()
	waitForScrapes("the end of tls.acceptTokens")
	checkNoGap(t, prometheus, time.Since(began))
}

// waitForRollouts waits for the last pod of each DaemonSet, which Helm does not.
func (c cluster) waitForRollouts() {
	c.t.Helper()
	lab.WaitFor(c.t, rollout, "the DaemonSets", func() error {
		var list appsv1.DaemonSetList
		c.get("/apis/apps/v1/namespaces/"+release+"/daemonsets", &list)
		for _, set := range list.Items {
			if s := set.Status; s.ObservedGeneration != set.Generation || min(s.UpdatedNumberScheduled, s.NumberReady) != s.DesiredNumberScheduled {
				return fmt.Errorf("%s: %+v", set.Name, s)
			}
		}
		return nil
	})
}

// checkNoGap allows a single failed scrape, which any restart of a relay can cost, but not two in a row.
func checkNoGap(t *testing.T, prometheus *lab.Prometheus, period time.Duration) {
	t.Helper()
	var answer struct{ Data struct{ Result model.Matrix } }
	query := fmt.Sprintf(`up{job=~"kube-.*"}[%ds]`, int(period.Seconds()))
	lab.Must(t, lab.Client{}.GetJSON(prometheus.URL+"/api/v1/query?query="+url.QueryEscape(query), &answer))
	scrapes, failed := 0, 0
	for _, series := range answer.Data.Result {
		for i, sample := range series.Values {
			if scrapes++; sample.Value == 1 {
				continue
			}
			if failed++; i > 0 && series.Values[i-1].Value == 0 {
				t.Errorf("two scrapes in a row failed: %v", series)
			}
		}
	}
	t.Logf("%d of %d scrapes failed in %s", failed, scrapes, period.Round(time.Second))
}
