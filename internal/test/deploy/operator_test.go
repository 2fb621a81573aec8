//go:build operator

package deploy

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// The default scrape class names a token, which every scrape would inherit.
const stackPrometheus = `
apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata: {namespace: monitoring, name: stack}
spec:
  shards: 2
  scrapeInterval: 2s
  scrapeTimeout: 2s
  scrapeClasses: [{name: own-token, default: true, authorization: {credentialsFile: %q}}]
  serviceMonitorSelector: &release {matchLabels: {release: kube-prometheus-stack}}
  podMonitorSelector: *release
  scrapeConfigSelector: *release
  ruleSelector: *release
  serviceMonitorNamespaceSelector: {}
  podMonitorNamespaceSelector: {}
  scrapeConfigNamespaceSelector: {}
  ruleNamespaceSelector: {}
`

// TestOperator installs the chart beside the real Prometheus Operator, and runs Prometheus with the config that it writes.
func TestOperator(t *testing.T) {
	k := startControlPlane(t)
	startTokenController(k.lab, k.api)
	tokenFile := k.lab.WriteFile("token", k.api.MetricsToken())
	startOperator(k)
	k.api.Create(fmt.Sprintf(stackPrometheus, tokenFile))
	secrets := tlsSecrets(t, lab.NewCA(t, "monitoring"))
	for _, secret := range secrets {
		manifest, err := json.Marshal(secret)
		lab.Must(t, err)
		k.api.Create(string(manifest))
	}

	for i, c := range []struct {
		name, flag string
		inherited  []string // the jobs that carry the class's token
	}{
		{"with the chart's token", withRelay, nil},
		{"with a scrape class", "--set=kubePrometheusStack.scrapeClass=own-token", []string{"kube-proxy", "token"}},
		{"with TLS", withTLS, []string{release, "relay"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			k := kubelet{t: t, lab: k.lab.For(t), api: k.api.For(t)}
			// The label shows when the operator has caught up.
			mark := fmt.Sprint("install-", i)
			flags := []string{
				withStack, c.flag, withFakeKubeProxy(t), "--set=kubePrometheusStack.relabelings[0].targetLabel=cluster,kubePrometheusStack.relabelings[0].replacement=" + mark,
			}
			_, err := helm(t, append([]string{"upgrade", "--install", release, "deploy/chart", "--kubeconfig=" + k.api.Kubeconfig}, flags...)...)
			lab.Must(t, err)
			checkStoredAsRendered(k, flags)
			k.objects = append(render(t, flags...), secrets["exporter"], secrets["relay"], secrets["kube-proxy"])
			exporterAddr, _, _ := k.startPods()
			kubeProxyAddr := k.lab.FreeAddr()
			k.start(kubeProxyPod(t, k.objects), kubeProxyAddr)

			config, rules := operatorConfig(k, mark)
			var inherited []string
			for _, job := range strings.Split(config, "- job_name: ")[1:] {
				if name, _, _ := strings.Cut(job, "\n"); strings.Contains(job, tokenFile) {
					inherited = append(inherited, strings.TrimPrefix(strings.Split(name, "/")[2], release+"-"))
				}
			}
			equal(t, "jobs with Prometheus' own token", inherited, c.inherited)
			equal(t, "skips verification", strings.Contains(config, "insecure_skip_verify: true"), c.flag != withTLS)

			var shards []*lab.Prometheus
			for _, shard := range []string{"0", "1"} {
				prometheus := k.lab.StartPrometheus(lab.PrometheusOptions{Config: localize(k, config, shard, exporterAddr, kubeProxyAddr), Rules: rules})
				shards = append(shards, prometheus)
				prometheus.WaitQuery(t, `count(up{cluster="`+mark+`", job!="kube-proxy"} == 1) == 4`)
				prometheus.WaitQuery(t, `up{job="control-plane-exporter"} == 1`)
				prometheus.WaitQuery(t, `scheduler_pending_pods{job="kube-scheduler", namespace="kube-system", service="kube-prometheus-stack-kube-scheduler"}`)
				prometheus.WaitQuery(t, `etcd_server_has_leader{job="kube-etcd", namespace="kube-system", service="kube-prometheus-stack-kube-etcd"}`)
			}
			lab.Wait(t, "a shard to scrape kube-proxy", func() error {
				for _, prometheus := range shards {
					samples, err := prometheus.Query(`kubeproxy_sync_proxy_rules_last_timestamp_seconds{job="kube-proxy", node="cp1", pod="",
						namespace="kube-system", service="kube-prometheus-stack-kube-proxy"}`)
					if err != nil || len(samples) > 0 {
						return err
					}
				}
				return errors.New("neither has its series")
			})
		})
	}
}

func startOperator(k kubelet) {
	list := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/prometheus-operator/prometheus-operator")
	list.Dir = filepath.Join(lab.Root(k.t), "internal/test/tools/prometheus-operator")
	module, err := list.Output()
	lab.Must(k.t, err)
	for _, kind := range []string{"prometheuses", "servicemonitors", "podmonitors", "probes", "scrapeconfigs", "prometheusrules"} {
		k.api.Create(lab.ReadFile(k.t, strings.TrimSpace(string(module))+"/example/prometheus-operator-crd/monitoring.coreos.com_"+kind+".yaml"))
		lab.Wait(k.t, kind, k.api.Admin.Answers(k.api.URL+operatorAPI(kind)+kind))
	}
	addr := k.lab.FreeAddr()
	k.lab.Start(lab.Command{
		Path:  lab.Program(k.t, "operator"),
		Env:   []string{"KUBECONFIG=" + k.api.Kubeconfig},
		Args:  []string{"--web.listen-address=" + addr},
		Ready: lab.Client{}.Answers("http://" + addr + "/healthz"),
	})
}

func operatorAPI(resource string) string {
	if resource == "scrapeconfigs" {
		return "/apis/monitoring.coreos.com/v1alpha1/"
	}
	return "/apis/monitoring.coreos.com/v1/"
}

// checkStoredAsRendered fails if the API server adds a default, which Argo CD would report as a difference for ever.
func checkStoredAsRendered(k kubelet, flags []string) {
	manifests, err := template(k.t, flags...)
	lab.Must(k.t, err)
	decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(manifests))
	for {
		var rendered, stored unstructured.Unstructured
		err := decoder.Decode(&rendered)
		if errors.Is(err, io.EOF) {
			return
		}
		lab.Must(k.t, err)
		if resource := strings.ToLower(rendered.GetKind()) + "s"; rendered.GroupVersionKind().Group == "monitoring.coreos.com" {
			k.api.Get(operatorAPI(resource)+"namespaces/"+release+"/"+resource+"/"+rendered.GetName(), &stored)
			equal(k.t, resource+"/"+rendered.GetName(), stored.Object["spec"], rendered.Object["spec"])
		}
	}
}

// operatorConfig waits until the operator has written a job for each of the chart's objects, each with the mark.
func operatorConfig(k kubelet, mark string) (config string, rules []string) {
	const monitoring = "/api/v1/namespaces/monitoring"
	jobs := len(scrapeConfigs(k.objects)) + 2 // the monitors of the exporter and of kube-proxy
	lab.Wait(k.t, "the operator's config", func() error {
		var secret corev1.Secret
		if err := k.api.Admin.GetJSON(k.api.URL+monitoring+"/secrets/prometheus-stack", &secret); err != nil {
			return err
		}
		reader, err := gzip.NewReader(bytes.NewReader(secret.Data["prometheus.yaml.gz"]))
		lab.Must(k.t, err)
		text, err := io.ReadAll(reader)
		lab.Must(k.t, err)
		if config = string(text); strings.Count(config, mark) != jobs || strings.Count(config, "job_name:") != jobs {
			return fmt.Errorf("it has not %d jobs with %s:\n%s", jobs, mark, config)
		}
		return nil
	})
	lab.Wait(k.t, "the operator's certificates", func() error {
		var assets corev1.Secret
		err := k.api.Admin.GetJSON(k.api.URL+monitoring+"/secrets/prometheus-stack-tls-assets-0", &assets)
		for _, file := range regexp.MustCompile(`/etc/prometheus/certs/(\S+)`).FindAllStringSubmatch(config, -1) {
			if assets.Data[file[1]] == nil {
				return errors.New("it lacks " + file[1])
			}
		}
		writeSecret(k.t, filepath.Join(k.lab.Dir, "certs"), &assets)
		return err
	})
	lab.Wait(k.t, "the operator to accept the rules", func() error {
		var files corev1.ConfigMap
		k.api.Get(monitoring+"/configmaps/prometheus-stack-rulefiles-0", &files)
		if rules = slices.Collect(maps.Values(files.Data)); len(rules) != 1 {
			return fmt.Errorf("it has %d files", len(rules))
		}
		return nil
	})
	return config, rules
}

// localize does what the operator's pod would. Each monitor's job gets its one target
// from a list, since Endpoints cannot hold the loopback addresses that the pods have here.
func localize(k kubelet, config, shard, exporterAddr, kubeProxyAddr string) string {
	const prefix = "__meta_kubernetes_"
	static := func(addr, kind string, own, labels map[string]string) string {
		for name, value := range own {
			name = regexp.MustCompile(`\W`).ReplaceAllString(name, "_")
			labels[prefix+kind+"_label_"+name], labels[prefix+kind+"_labelpresent_"+name] = value, "true"
		}
		encoded, err := json.Marshal(labels)
		lab.Must(k.t, err)
		return fmt.Sprintf("  static_configs: [{targets: [%q], labels: %s}]\n", addr, encoded)
	}
	config = regexp.MustCompile(`(?m)^  kubernetes_sd_configs:\n(  [- ] .*\n)+`).ReplaceAllStringFunc(config, func(discovery string) string {
		if strings.Contains(discovery, "role: pod") {
			return static(kubeProxyAddr, "pod", kubeProxyPod(k.t, k.objects).Labels,
				map[string]string{prefix + "pod_container_port_name": "https", prefix + "pod_name": "ours", prefix + "pod_node_name": "cp1"})
		}
		return static(exporterAddr, "service", named[*corev1.Service](k.t, k.objects, release).Labels,
			map[string]string{prefix + "service_name": release, prefix + "endpoint_port_name": "http"})
	})
	config = regexp.MustCompile(`/etc/prometheus/rules/[^/]+`).ReplaceAllLiteralString(config, "rules")
	config = regexp.MustCompile(`(?m)^(- rules/\*.yaml\n)+`).ReplaceAllString(config, "$1")
	return strings.NewReplacer("$(SHARD)", shard, "$(POD_NAME)", "prometheus", serviceAddress, exporterAddr,
		"/etc/prometheus/certs", filepath.Join(k.lab.Dir, "certs")).Replace(config)
}
