package deploy

import (
	"maps"
	"os"
	"strings"
	"testing"

	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	monitoringv1alpha1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const scraperName = release + "-scraper"

// relabeling is a step in Prometheus' own spelling.
type relabeling struct {
	Action       string                   `json:"action"`
	SourceLabels []monitoringv1.LabelName `json:"source_labels"`
	Regex        string                   `json:"regex"`
	TargetLabel  string                   `json:"target_label"`
}

func respell(steps []monitoringv1.RelabelConfig) (respelled []relabeling) {
	for _, step := range steps {
		respelled = append(respelled, relabeling{step.Action, step.SourceLabels, step.Regex, step.TargetLabel})
	}
	return respelled
}

func TestScrapeConfigsFollowThePrometheusExample(t *testing.T) {
	var example struct {
		Jobs []struct {
			Name              string                 `json:"job_name"`
			SD                []struct{ URL string } `json:"http_sd_configs"`
			Relabelings       []relabeling           `json:"relabel_configs"`
			MetricRelabelings []relabeling           `json:"metric_relabel_configs"`
		} `json:"scrape_configs"`
	}
	lab.Must(t, yaml.Unmarshal([]byte(lab.ReadFile(t, "deploy/examples/prometheus/prometheus.yml")), &example))
	equal(t, "jobs in the example", len(example.Jobs), 4)

	objects := render(t, withStack, "--namespace=other", "--set=kubePrometheusStack.clientCertSecret=etcd-client")
	for _, job := range example.Jobs[1:] {
		auth := strings.TrimPrefix(job.Name, "control-plane-")
		t.Run(auth, func(t *testing.T) {
			config := named[*monitoringv1alpha1.ScrapeConfig](t, objects, release+"-"+auth)
			spec := config.Spec
			equal(t, "release", config.Labels["release"], "kube-prometheus-stack")
			equal(t, "jobName, which would replace the stack's job names", spec.JobName, nil)
			equal(t, "relabelings", respell(spec.RelabelConfigs), job.Relabelings)
			equal(t, "metric relabelings", respell(spec.MetricRelabelConfigs), job.MetricRelabelings)

			var got, want []string
			for _, sd := range spec.HTTPSDConfigs {
				got = append(got, string(sd.URL))
			}
			for _, sd := range job.SD {
				want = append(want, strings.Replace(sd.URL, "."+release+".svc", ".other.svc", 1))
			}
			equal(t, "URLs", got, want)

			lab.Must(t, spec.TLSConfig.Validate())
			lab.Must(t, spec.Authorization.Validate())
			equal(t, "has a key", spec.TLSConfig.KeySecret != nil, auth == "client-cert")
			equal(t, "has a token", spec.Authorization != nil, auth == "token")
		})
	}
	equal(t, "ScrapeConfigs without a certificate", len(all[*monitoringv1alpha1.ScrapeConfig](render(t, withStack))), 2)
}

func TestStackTokenOpensOnlyMetrics(t *testing.T) {
	scraperRights := func(flags ...string) map[right]bool {
		granted := rights(render(t, flags...))
		maps.DeleteFunc(granted, func(r right, _ bool) bool { return r.Account != scraperName })
		return granted
	}
	want := map[right]bool{{Account: scraperName, Verb: "get", Path: "/metrics"}: true}
	equal(t, "rights", scraperRights(withStack), want)
	for _, resource := range []string{"ksh/metrics", "kcm/metrics", "etcd/metrics"} {
		want[right{Account: scraperName, Verb: "get", Group: "metrics.eks.amazonaws.com", Resource: resource}] = true
	}
	equal(t, "rights on EKS", scraperRights(withStack, "--api-versions=metrics.eks.amazonaws.com/v1"), want)

	objects := render(t, withStack)
	credentials := named[*monitoringv1alpha1.ScrapeConfig](t, objects, release+"-token").Spec.Authorization.Credentials
	secret := named[*corev1.Secret](t, objects, credentials.Name)
	equal(t, "key", credentials.Key, corev1.ServiceAccountTokenKey)
	equal(t, "type", secret.Type, corev1.SecretTypeServiceAccountToken)
	equal(t, "account", secret.Annotations[corev1.ServiceAccountNameKey], named[*corev1.ServiceAccount](t, objects, scraperName).Name)
}

func TestServiceMonitorGivesTheMixinsJob(t *testing.T) {
	manifests, err := helm(t, "template", "other", "deploy/chart", withStack, "--set=kubePrometheusStack.release=kps")
	lab.Must(t, err)
	objects := decode(t, manifests)
	monitor := named[*monitoringv1.ServiceMonitor](t, objects, "other-"+release)
	service := named[*corev1.Service](t, objects, "other-"+release)
	equal(t, "release", monitor.Labels["release"], "kps")
	equal(t, "selected", labels.SelectorFromSet(monitor.Spec.Selector.MatchLabels).Matches(labels.Set(service.Labels)), true)
	equal(t, "port", monitor.Spec.Endpoints[0].Port, service.Spec.Ports[0].Name)
	equal(t, "job", service.Labels[monitor.Spec.JobLabel], "control-plane-exporter")
}

func TestRulesAndDashboardsArriveWhole(t *testing.T) {
	objects := render(t, withStack)
	var want monitoringv1.PrometheusRuleSpec
	lab.Must(t, yaml.UnmarshalStrict([]byte(lab.ReadFile(t, "mixin/generated/alerts.yaml")), &want))
	rule := named[*monitoringv1.PrometheusRule](t, objects, release)
	equal(t, "rules", rule.Spec, want)
	equal(t, "release", rule.Labels["release"], "kube-prometheus-stack")

	for _, name := range []string{"leaders", "targets"} {
		file, configMap := "control-plane-"+name+".json", named[*corev1.ConfigMap](t, objects, release+"-"+name)
		equal(t, "label", configMap.Labels["grafana_dashboard"], "1")
		equal(t, file, strings.TrimSpace(configMap.Data[file]), strings.TrimSpace(lab.ReadFile(t, "mixin/generated/dashboards/"+file)))
	}

	objects = render(t, withStack, "--set=kubePrometheusStack.rules=false,kubePrometheusStack.dashboards=false")
	equal(t, "rules and dashboards when off", len(all[*monitoringv1.PrometheusRule](objects))+len(all[*corev1.ConfigMap](objects)), 0)
}

func TestNotesAndManualGiveTheStacksValues(t *testing.T) {
	notes, err := helm(t, "install", release, "deploy/chart", "--dry-run=client", "--kubeconfig="+os.DevNull, withStack)
	lab.Must(t, err)
	for source, text := range map[string]string{"notes": notes, "manual": lab.ReadFile(t, "docs/kube-prometheus-stack.md")} {
		for _, component := range []string{"kubeScheduler", "kubeControllerManager", "kubeEtcd"} {
			for _, values := range []string{"{service: {enabled: false}, serviceMonitor: {enabled: false}}", "{enabled: false}"} {
				if line := component + ": " + values + "\n"; !strings.Contains(text, line) {
					t.Errorf("%q is not in the %s", line, source)
				}
			}
		}
	}
}
