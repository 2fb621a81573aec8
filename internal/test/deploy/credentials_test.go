package deploy

import (
	"fmt"
	"html"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// These tests hold every config to one rule: the only token that it sends to another host opens nothing but metrics.

const ownTokenFile = "/var/run/secrets/kubernetes.io/serviceaccount/token"

// The patterns read text, since configs come in several languages, and nested in one another's strings.
var (
	tokenFile = regexp.MustCompile(`(?i)(?:credentials_?file|bearer_?token_?(?:file|path)|reader\W+(?:type\W+file\W+)?path)\W*?[:=][\s"'\\]*([^\s"'\\,}]+)|(\S*serviceaccount/token)`)
	// A Datadog check that names no path sends the Agent's own token.
	datadogToken     = regexp.MustCompile(`bearer_token_auth\W+(?:true|tls_only)`)
	datadogTokenPath = regexp.MustCompile(`bearer_token_path\W`)
	codeBlock        = regexp.MustCompile("(?s)```.*?```")
)

// wideTokens lists the tokens that a config sends, other than the chart's.
func wideTokens(config string) (found []string) {
	for _, match := range tokenFile.FindAllStringSubmatch(config, -1) {
		if file := match[1] + match[2]; file != lab.ScraperTokenFile {
			found = append(found, file)
		}
	}
	if len(datadogToken.FindAllString(config, -1)) > len(datadogTokenPath.FindAllString(config, -1)) {
		found = append(found, "the Datadog Agent's own")
	}
	return found
}

// shippedConfigs returns every file that a user may copy, and the manual's code blocks, by name.
func shippedConfigs(t *testing.T) map[string]string {
	t.Helper()
	configs := map[string]string{}
	root := os.DirFS(lab.Root(t))
	for _, top := range []string{"deploy/examples", "deploy/manifests", "deploy/chart/generated", "docs", "README.md"} {
		lab.Must(t, fs.WalkDir(root, top, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text := lab.ReadFile(t, name)
			if path.Ext(name) == ".md" {
				// In a scrape class the user names the token.
				blocks := slices.DeleteFunc(codeBlock.FindAllString(text, -1), func(block string) bool { return strings.Contains(block, "scrapeClasses:") })
				text = strings.Join(blocks, "\n")
			}
			configs[name] = text
			return nil
		}))
	}
	return configs
}

func TestShippedConfigsSendOnlyTheChartsToken(t *testing.T) {
	senders := 0
	for name, config := range shippedConfigs(t) {
		equal(t, name, wideTokens(config), nil)
		if !strings.Contains(config, lab.ScraperTokenFile) {
			continue
		}
		senders++
		if wideTokens(strings.Replace(config, lab.ScraperTokenFile, ownTokenFile, 1)) == nil {
			t.Errorf("%s would pass with the scraper's own token", name)
		}
	}
	if senders == 0 {
		t.Error("no file that sends a token was found")
	}
}

func TestAConfigThatBreaksTheRuleIsFound(t *testing.T) {
	for _, config := range []string{
		"authorization:\n  credentials_file: " + ownTokenFile,
		"authorization: {credentialsFile: /etc/admin.token}",
		`bearer_token_file = "/etc/admin.token"`,
		"bearer_token_auth: true",
		`[{\"bearer_token_auth\": true, \"bearer_token_path\": \"` + lab.ScraperTokenFile + `\"}, {\"bearer_token_auth\": true}]`,
		"auth_token: {reader: {type: file, path: /etc/admin.token}}",
	} {
		if wideTokens(config) == nil {
			t.Errorf("this passes:\n%s", config)
		}
	}

	for fault, spoil := range map[string]func([]runtime.Object) []runtime.Object{
		"a token with more rights": func(objects []runtime.Object) []runtime.Object {
			return append(objects, decode(t, `{"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRoleBinding",
				"roleRef": {"name": "`+release+`"}, "subjects": [{"name": "`+scraperName+`"}]}`)...)
		},
		"a scrape that would inherit a token": func(objects []runtime.Object) []runtime.Object {
			scrapeConfigs(objects)[0].Spec.Authorization = nil
			return objects
		},
	} {
		if wideTokensOfChart(t, spoil(render(t, withStack))) == nil {
			t.Errorf("%s passes", fault)
		}
	}
}

func TestTheChartSendsOnlyItsToken(t *testing.T) {
	t.Parallel()
	everything := []string{withStack, withKubeProxy, "--set=kubePrometheusStack.clientCertSecret=etcd,datadog.enabled=true"}
	for _, tls := range [][]string{nil, {withTLS}, {withTLS, "--set=tls.acceptTokens=true"}} {
		for _, more := range [][]string{
			{"--set=datadog.externalEtcd={192.0.2.21:2379}"},
			{"--set=datadog.externalEtcd={192.0.2.21:2379}", withScraper},
			{"--set=relay.enabled=false", "--api-versions=metrics.eks.amazonaws.com/v1"},
		} {
			flags := slices.Concat(everything, tls, more)
			equal(t, fmt.Sprint(flags), wideTokensOfChart(t, render(t, flags...)), nil)
		}
	}
}

// wideTokensOfChart adds the operator's objects to wideTokens. They name a Secret, whose account's rights decide.
func wideTokensOfChart(t *testing.T, objects []runtime.Object) (found []string) {
	t.Helper()
	hasToken := slices.ContainsFunc(all[*corev1.Secret](objects), func(s *corev1.Secret) bool { return s.Namespace == scraperNamespace })
	for _, object := range objects {
		// A pod's Datadog checks run on its own node, so the Agent's token may stand in for the chart's.
		if _, onOwnNode := object.(*appsv1.DaemonSet); !onOwnNode || hasToken {
			text, err := yaml.Marshal(object)
			lab.Must(t, err)
			found = append(found, wideTokens(string(text))...)
		}
	}

	check := func(scrape string, authorization *monitoringv1.SafeAuthorization, verifies bool) {
		if authorization == nil {
			if !verifies {
				found = append(found, "a default scrape class's, in "+scrape)
			}
			return
		}
		account := named[*corev1.Secret](t, objects, authorization.Credentials.Name).Annotations[corev1.ServiceAccountNameKey]
		for r := range rights(objects) {
			if r.Account == account && (r.Verb != "get" || path.Base(r.Path+r.Resource) != "metrics") {
				found = append(found, fmt.Sprintf("%+v, in %s", r, scrape))
			}
		}
	}
	for _, config := range scrapeConfigs(objects) {
		check(config.Name, config.Spec.Authorization, config.Spec.TLSConfig != nil && config.Spec.TLSConfig.InsecureSkipVerify == nil)
	}
	for _, monitor := range all[*monitoringv1.ServiceMonitor](objects) {
		for _, endpoint := range monitor.Spec.Endpoints {
			check(monitor.Name, endpoint.Authorization, endpoint.TLSConfig != nil && endpoint.TLSConfig.InsecureSkipVerify == nil)
		}
	}
	for _, monitor := range all[*monitoringv1.PodMonitor](objects) {
		for _, endpoint := range monitor.Spec.PodMetricsEndpoints {
			check(monitor.Name, endpoint.Authorization, false) // any worker has that certificate
		}
	}
	return found
}

func TestGeneratedConfigsSendOnlyTheChartsToken(t *testing.T) {
	for _, scheme := range []string{"http", "https"} {
		for _, inPod := range []bool{false, true} {
			for _, route := range component.Routes {
				for _, auth := range component.Auths {
					found := &targets.Snapshot{Targets: []targets.Target{{Component: component.Scheduler, Route: route, Auth: auth}}}
					config := status.ScrapeConfig(found, status.Location{Scheme: scheme, Address: serviceAddress, InPod: inPod})
					equal(t, config, wideTokens(config), nil)
				}
			}
		}
	}
}

// checkServedConfigs reads the config as a running exporter shows it.
func checkServedConfigs(t *testing.T, exporterAddr string) {
	t.Helper()
	for _, uri := range []string{"/", "/api/v1/status"} {
		lab.Wait(t, uri+" to name the chart's token", func() error {
			body, err := lab.Client{}.Get("http://" + exporterAddr + uri)
			config := html.UnescapeString(string(body))
			equal(t, uri, wideTokens(config), nil)
			if err == nil && !strings.Contains(config, lab.ScraperTokenFile) {
				err = fmt.Errorf("it has only:\n%s", config)
			}
			return err
		})
	}
}
