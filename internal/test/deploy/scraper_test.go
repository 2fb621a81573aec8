package deploy

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// TestTheScrapersToken follows a newcomer, who forgets the mount at first, up to a leak of the token and its end.
func TestTheScrapersToken(t *testing.T) {
	t.Parallel()
	k := startControlPlane(t)
	startTokenController(k.lab, k.api)
	k.api.Create(`{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "` + scraperNamespace + `"}}`)
	mount := t.TempDir()
	install := func(flags ...string) {
		flags = append(flags, withRelay, withScraper)
		_, err := helm(t, append([]string{"upgrade", "--install", release, "deploy/chart", "--kubeconfig=" + k.api.Kubeconfig}, flags...)...)
		lab.Must(t, err)
		k.objects = render(t, flags...)
	}
	mountToken := func(name string) {
		lab.Wait(t, "the token", func() error {
			var secret corev1.Secret
			if k.api.Get("/api/v1/namespaces/"+scraperNamespace+"/secrets/"+name, &secret); len(secret.Data["token"]) == 0 {
				return errors.New("the Secret is empty")
			}
			writeSecret(t, mount, &secret)
			return nil
		})
	}
	install()
	exporterAddr, relayAddr, relay := k.startPods()
	checkServedConfigs(t, exporterAddr)

	// Only the root of the path differs, so the message is the one that a user reads.
	folder := path.Dir(lab.ScraperTokenFile)
	local := strings.NewReplacer(serviceAddress, exporterAddr, folder, mount+folder, "interval: 15s", "interval: 2s")
	mount += folder
	prometheus := k.lab.StartPrometheus(lab.PrometheusOptions{Config: local.Replace(exampleConfig(t, "prometheus.yml"))})
	waitForScrapeErrors(t, prometheus, relayAddr, "/mount-secret/"+scraperName+"/token: no such file or directory")
	mountToken(scraperName)
	prometheus.WaitQuery(t, `up{job="kube-scheduler"} == 1`)

	relay.Kill()
	stolen := lab.Client{TLS: k.lab.CA.TLSConfig(), Token: tokenSentTo(t, relayAddr)}
	lab.Must(t, stolen.Answers(k.api.URL+"/metrics")())
	for _, uri := range []string{"pods", "nodes", "namespaces/" + scraperNamespace + "/pods", "namespaces/" + scraperNamespace + "/secrets"} {
		if _, err := stolen.Get(k.api.URL + "/api/v1/" + uri); !lab.HasStatus(err, http.StatusForbidden) {
			t.Errorf("the stolen token was not forbidden to list %s: %v", uri, err)
		}
	}

	install("--set=scraper.generation=1")
	mountToken(scraperName + "-1")
	lab.Wait(t, "the stolen token to be refused", func() error {
		if _, err := stolen.Get(k.api.URL + "/metrics"); !lab.HasStatus(err, http.StatusUnauthorized) {
			return errors.Join(errors.New("it is not unauthorized"), err)
		}
		return nil
	})
	renewed := lab.Client{TLS: stolen.TLS, Token: lab.ReadFile(t, filepath.Join(mount, "token"))}
	lab.Wait(t, "the new token to work", renewed.Answers(k.api.URL+"/metrics"))
}

// tokenSentTo listens at addr with a certificate of its own, until a caller brings a token.
func tokenSentTo(t *testing.T, addr string) string {
	t.Helper()
	var received atomic.Pointer[string]
	impostor := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok {
			received.Store(&token)
		}
	}))
	lab.Must(t, impostor.Listener.Close())
	var err error
	impostor.Listener, err = new(net.ListenConfig).Listen(t.Context(), "tcp", addr)
	lab.Must(t, err)
	impostor.StartTLS()
	defer impostor.Close()
	lab.Wait(t, "a token at "+addr, func() error {
		if received.Load() == nil {
			return errors.New("none has come")
		}
		return nil
	})
	return *received.Load()
}

func TestTheTokenIsMadeOnceInEachNamespaceThatNeedsIt(t *testing.T) {
	for _, c := range []struct {
		flags, want []string
	}{
		{nil, nil},
		{[]string{withScraper}, []string{"scraper/" + scraperName}},
		{[]string{withScraper, withStack}, []string{"scraper/" + scraperName, release + "/" + scraperName}},
		{[]string{withStack, "--set=scraper.namespace=" + release}, []string{release + "/" + scraperName}},
		{[]string{withStack, "--set=scraper.generation=1,kubePrometheusStack.scraperGeneration=2"}, []string{release + "/" + scraperName + "-3"}},
		{[]string{withStack, withTLS}, nil},
		{[]string{withStack, withTLS, "--set=tls.acceptTokens=true"}, []string{release + "/" + scraperName}},
	} {
		objects := render(t, c.flags...)
		var secrets, bound []string
		for _, secret := range all[*corev1.Secret](objects) {
			if secret.Type == corev1.SecretTypeServiceAccountToken {
				secrets = append(secrets, secret.Namespace+"/"+secret.Name)
			}
		}
		for _, binding := range all[*rbacv1.ClusterRoleBinding](objects) {
			for _, subject := range binding.Subjects {
				if binding.Name == scraperName {
					bound = append(bound, subject.Namespace+"/"+subject.Name)
				}
			}
		}
		equal(t, fmt.Sprint("Secrets with ", c.flags), secrets, c.want)
		equal(t, fmt.Sprint("bound accounts with ", c.flags), bound, c.want)
	}
}

func TestNotesLeadToTheRightScrapeConfig(t *testing.T) {
	for want, flags := range map[string][]string{
		"set\nscraper.namespace to":             {withRelay},
		"Secret scraper/" + scraperName:         {withScraper},
		path.Dir(lab.ScraperTokenFile):          {withScraper},
		"set tls.acceptTokens=true":             {withRelay, withTLS},
		"prometheus-tls.yml, then turn it off":  {withRelay, withTLS, "--set=tls.acceptTokens=true"},
		"prometheus/kube-proxy.yml":             {withKubeProxy},
		"kubeProxy: {service: {enabled: false}": {withKubeProxy, withStack},
	} {
		if got := notes(t, flags...); !strings.Contains(got, want) {
			t.Errorf("the notes with %v lack %q:\n%s", flags, want, got)
		}
	}
}

func TestThePrometheusChartsValuesMountWhatTheirJobsRead(t *testing.T) {
	var values struct {
		Server struct {
			ExtraSecretMounts []struct{ SecretName, MountPath string }
		}
		ExtraScrapeConfigs string
	}
	lab.Must(t, yaml.Unmarshal([]byte(lab.ReadFile(t, "deploy/examples/prometheus-chart/values.yaml")), &values))
	mount := values.Server.ExtraSecretMounts[0]
	equal(t, "the Secret", mount.SecretName, all[*corev1.Secret](render(t, withScraper))[0].Name)
	equal(t, "the token's file", mount.MountPath+"/token", lab.ScraperTokenFile)
	equal(t, "has a template, which that chart would run", strings.Contains(values.ExtraScrapeConfigs, "{{"), false)

	var got, want struct {
		Jobs []struct {
			Name string `json:"job_name"`
		} `json:"scrape_configs"`
	}
	lab.Must(t, yaml.Unmarshal([]byte("scrape_configs:\n- job_name: its-own\n"+values.ExtraScrapeConfigs), &got))
	lab.Must(t, yaml.Unmarshal([]byte(exampleConfig(t, "prometheus.yml", "kube-proxy.yml")), &want))
	equal(t, "jobs", got.Jobs[1:], want.Jobs)
}

// exampleConfig returns a file of deploy/examples/prometheus, with the jobs of others added as a user would.
func exampleConfig(t *testing.T, file string, others ...string) string {
	t.Helper()
	const folder = "deploy/examples/prometheus/"
	parts := []string{lab.ReadFile(t, folder+file)}
	for _, other := range others {
		_, jobs, _ := strings.Cut(lab.ReadFile(t, folder+other), "\nscrape_configs:\n")
		parts = append(parts, jobs)
	}
	return strings.Join(parts, "")
}
