package deploy

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	monitoringv1alpha1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// relabeling is a step in Prometheus' own spelling.
type relabeling struct {
	Action       string                   `json:"action"`
	SourceLabels []monitoringv1.LabelName `json:"source_labels"`
	Regex        string                   `json:"regex"`
	TargetLabel  string                   `json:"target_label"`
	Replacement  *string                  `json:"replacement"`
}

func respell(steps []monitoringv1.RelabelConfig) (respelled []relabeling) {
	for _, step := range steps {
		respelled = append(respelled, relabeling{step.Action, step.SourceLabels, step.Regex, step.TargetLabel, step.Replacement})
	}
	return respelled
}

func scrapeConfigs(objects []runtime.Object) []*monitoringv1alpha1.ScrapeConfig {
	return all[*monitoringv1alpha1.ScrapeConfig](objects)
}

func scrapeConfig(t *testing.T, objects []runtime.Object, job string) monitoringv1alpha1.ScrapeConfigSpec {
	t.Helper()
	return named[*monitoringv1alpha1.ScrapeConfig](t, objects, release+"-"+job).Spec
}

func TestScrapeConfigsFollowThePrometheusExamples(t *testing.T) {
	for file, flag := range map[string]string{
		"prometheus.yml":     "--set=kubePrometheusStack.clientCertSecret=etcd-client",
		"prometheus-tls.yml": withTLS,
	} {
		var example struct {
			Jobs []struct {
				Name              string                 `json:"job_name"`
				SD                []struct{ URL string } `json:"http_sd_configs"`
				Relabelings       []relabeling           `json:"relabel_configs"`
				MetricRelabelings []relabeling           `json:"metric_relabel_configs"`
			} `json:"scrape_configs"`
		}
		lab.Must(t, yaml.Unmarshal([]byte(lab.ReadFile(t, "deploy/examples/prometheus/"+file)), &example))
		objects := render(t, withStack, "--namespace=other", flag)
		equal(t, file+": jobs", len(scrapeConfigs(objects)), len(example.Jobs[1:]))
		for _, job := range example.Jobs[1:] {
			t.Run(file+"/"+job.Name, func(t *testing.T) {
				spec := scrapeConfig(t, objects, strings.TrimPrefix(job.Name, "control-plane-"))
				equal(t, "jobName, which would replace the stack's job names", spec.JobName, nil)
				equal(t, "relabelings", respell(spec.RelabelConfigs)[:len(job.Relabelings)], job.Relabelings)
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
			})
		}
	}
}

// A job that names no credential inherits a default scrape class's, so only one that verifies its server may.
func TestWhichCredentialEachJobCarries(t *testing.T) {
	const empty, withCert = release + "-no-token", "--set=kubePrometheusStack.clientCertSecret=etcd-client"
	for name, c := range map[string]struct {
		flags []string
		want  map[string]string
	}{
		"by default":          {nil, map[string]string{"token": scraperName, "none": empty}},
		"a new generation":    {[]string{"--set=kubePrometheusStack.scraperGeneration=2"}, map[string]string{"token": scraperName + "-2", "none": empty}},
		"a scrape class":      {[]string{"--set=kubePrometheusStack.scrapeClass=own"}, map[string]string{"token": "class own", "none": empty}},
		"a certificate":       {[]string{withCert}, map[string]string{"token": scraperName, "none": empty, "client-cert": empty}},
		"TLS":                 {[]string{withTLS, withCert}, map[string]string{"relay": "", "none": empty, "client-cert": ""}},
		"TLS, with no relays": {[]string{withTLS, "--set=relay.enabled=false"}, map[string]string{"relay": "", "none": empty, "token": scraperName, "apiserver": scraperName}},
	} {
		t.Run(name, func(t *testing.T) {
			objects := render(t, append(c.flags, withStack)...)
			got, used := map[string]string{}, map[string]bool{}
			for _, config := range scrapeConfigs(objects) {
				job, spec := strings.TrimPrefix(config.Name, release+"-"), config.Spec
				got[job] = ""
				if spec.ScrapeClassName != nil {
					got[job] = "class " + *spec.ScrapeClassName
				}
				if spec.Authorization != nil {
					got[job], used[spec.Authorization.Credentials.Name] = spec.Authorization.Credentials.Name, true
				}
				skips := spec.TLSConfig != nil && spec.TLSConfig.InsecureSkipVerify != nil
				equal(t, job+" skips verification", skips, !slices.Contains(c.flags, withTLS))
			}
			equal(t, "credentials", got, c.want)
			equal(t, "Secrets", len(all[*corev1.Secret](objects)), len(used))
			equal(t, "the empty token", named[*corev1.Secret](t, objects, empty).Data, map[string][]byte{"token": {}})
		})
	}
	monitor := named[*monitoringv1.ServiceMonitor](t, render(t, "--set=serviceMonitor.enabled=true"), release)
	equal(t, "the ServiceMonitor's credential", monitor.Spec.Endpoints[0].Authorization.Credentials.Name, empty)
}

func TestScrapeValuesReachEveryObject(t *testing.T) {
	objects := render(t, withValues(t, `
kubePrometheusStack:
  enabled: true
  release: kps
  labels: {prometheus: main}
  interval: 1m
  relabelings: [{targetLabel: cluster, replacement: blue}]
  metricRelabelings: [{action: drop, source_labels: [__name__], regex: .*_bucket}]
serviceMonitor: {interval: 10s}
`))
	cluster := relabeling{Action: "replace", TargetLabel: "cluster", Replacement: new("blue")}
	drop := relabeling{Action: "drop", SourceLabels: []monitoringv1.LabelName{"__name__"}, Regex: ".*_bucket"}
	everyShard := relabeling{Action: "replace", TargetLabel: "__tmp_disable_sharding", Replacement: new("true")}
	check := func(meta metav1.ObjectMeta, relabelings, metricRelabelings []monitoringv1.RelabelConfig, more ...relabeling) {
		t.Helper()
		equal(t, meta.Name+": labels", []string{meta.Labels["release"], meta.Labels["prometheus"]}, []string{"kps", "main"})
		equal(t, meta.Name+": last relabeling", respell(relabelings)[len(relabelings)-1], cluster)
		equal(t, meta.Name+": last metric relabeling", respell(metricRelabelings)[len(metricRelabelings)-1], drop)
		for _, want := range append(more, everyShard) {
			if !slices.ContainsFunc(respell(relabelings), func(got relabeling) bool { return cmp.Equal(got, want) }) {
				t.Errorf("%s does not set %s to %s", meta.Name, want.TargetLabel, *want.Replacement)
			}
		}
	}
	monitor := named[*monitoringv1.ServiceMonitor](t, objects, release)
	endpoint := monitor.Spec.Endpoints[0]
	check(monitor.ObjectMeta, endpoint.RelabelConfigs, endpoint.MetricRelabelConfigs)
	equal(t, "the ServiceMonitor's interval", endpoint.Interval, "10s")
	for _, config := range scrapeConfigs(objects) {
		check(config.ObjectMeta, config.Spec.RelabelConfigs, config.Spec.MetricRelabelConfigs,
			relabeling{Action: "replace", TargetLabel: "namespace", Replacement: new("kube-system")},
			relabeling{Action: "replace", TargetLabel: "service", SourceLabels: []monitoringv1.LabelName{"job"}, Replacement: new("kps-kube-prometheus-stack-$1")})
		equal(t, config.Name+": interval", *config.Spec.ScrapeInterval, "1m")
	}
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
	service.Labels["app.kubernetes.io/instance"] = "as-argo-cd-rewrites-it"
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

	objects = render(t, withStack, withoutHistory, "--set=kubePrometheusStack.rules=false,kubePrometheusStack.dashboards=false")
	equal(t, "rules and dashboards when off", len(all[*monitoringv1.PrometheusRule](objects))+len(all[*corev1.ConfigMap](objects)), 0)
}

func TestAlertsCanBeChanged(t *testing.T) {
	rules := func(flags ...string) map[string][]monitoringv1.Rule {
		byName := map[string][]monitoringv1.Rule{}
		for _, group := range named[*monitoringv1.PrometheusRule](t, render(t, append(flags, withStack)...), release).Spec.Groups {
			for _, rule := range group.Rules {
				byName[rule.Alert+rule.Record] = append(byName[rule.Alert+rule.Record], rule)
			}
		}
		return byName
	}
	shipped := rules()
	changeAll, disableAll := "", ""
	for name, variants := range shipped {
		if variants[0].Alert != "" {
			changeAll += fmt.Sprintf("    %s: {for: 77m, severity: page, labels: {team: platform}}\n", name)
		}
		if name != "ControlPlaneNoLeader" {
			disableAll += fmt.Sprintf("    %q: {enabled: false}\n", name)
		}
	}

	const values = "kubePrometheusStack:\n  alertLabels: {team: all, site: blue}\n  runbookUrl: https://wiki.example.com/alerts\n  alerts:\n"
	for name, variants := range rules(withValues(t, values+changeAll)) {
		for i, rule := range variants {
			was := shipped[name][i]
			if rule.Record != "" {
				equal(t, name, rule, was)
				continue
			}
			equal(t, name+": for", *rule.For, "77m")
			equal(t, name+": labels", []string{rule.Labels["severity"], rule.Labels["team"], rule.Labels["site"]}, []string{"page", "platform", "blue"})
			equal(t, name+": runbook", rule.Annotations["runbook_url"], "https://wiki.example.com/alerts#"+strings.ToLower(name))
			if strings.Contains(rule.Expr.String(), fmt.Sprintf("severity=%q", was.Labels["severity"])) {
				t.Errorf("%s looks for its own alerts by the old severity:\n%s", name, rule.Expr.String())
			}
			if was.For != nil && regexp.MustCompile(`for (over )?`+string(*was.For)).MatchString(rule.Annotations["description"]) {
				t.Errorf("%s still says %q", name, rule.Annotations["description"])
			}
		}
	}

	left := rules(withValues(t, values+disableAll+"    ControlPlaneNoLeader: {runbookUrl: 'https://example.com/own'}"))
	equal(t, "rules left", len(left), 1)
	equal(t, "own runbook", left["ControlPlaneNoLeader"][0].Annotations["runbook_url"], "https://example.com/own")
}

func TestNotesAndManualGiveTheStacksValues(t *testing.T) {
	const handOver, turnOff = ": {service: {enabled: false}, serviceMonitor: {enabled: false}}\n", ": {enabled: false}\n"
	for source, text := range map[string]string{"notes": notes(t, withStack), "manual": lab.ReadFile(t, "docs/prometheus.md")} {
		for _, component := range []string{"kubeScheduler", "kubeControllerManager", "kubeEtcd"} {
			for _, line := range []string{component + handOver, component + turnOff} {
				if !strings.Contains(text, line) {
					t.Errorf("%q is not in the %s", line, source)
				}
			}
		}
	}
	if strings.Contains(notes(t, withStack, "--set=relay.enabled=false"), handOver) {
		t.Error("with no relay the notes end the stack's scrapes, which raises KubeSchedulerDown")
	}
}
