package deploy

import (
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const (
	withTLS = "--set=tls.enabled=true," +
		"tls.existingSecrets.exporter=exporter,tls.existingSecrets.relay=relay,tls.existingSecrets.kubeProxy=kube-proxy,tls.existingSecrets.scraper=scraper"
	withCertManager = "--set=tls.enabled=true,tls.certManager.issuerRef.name=internal,tls.certManager.issuerRef.kind=ClusterIssuer"
)

// TestVerifiedScrapes runs the chart's pods with tls.enabled, and Prometheus with the shipped config for that.
func TestVerifiedScrapes(t *testing.T) {
	t.Parallel()
	k := startControlPlane(t)
	manifests, err := template(t, withRelay, withTLS)
	lab.Must(t, err)
	k.api.Create(manifests)
	issue := func(ca *lab.CA) map[string]*corev1.Secret {
		secrets := tlsSecrets(t, ca)
		k.objects = append([]runtime.Object{secrets["exporter"], secrets["relay"]}, decode(t, manifests)...)
		return secrets
	}
	ca := lab.NewCA(t, "monitoring")
	secrets := issue(ca)
	exporterAddr, relayAddr, relay := k.startPods()
	config, prometheusFiles := tlsExampleConfig(t, exporterAddr, secrets)
	prometheus := k.lab.StartPrometheus(lab.PrometheusOptions{Config: strings.ReplaceAll(config, "interval: 15s", "interval: 2s")})
	waitUntilUp := func() {
		t.Helper()
		prometheus.WaitQuery(t, fmt.Sprintf(`count(up == 1 and timestamp(up) > %d) == 4`, time.Now().Unix()+1))
		// etcd's plain port answers too, but nothing could verify it.
		prometheus.WaitQuery(t, `count(control_plane_target_info{route="relay", component=~"etcd|kube-scheduler", problem=""}) == 2`)
	}
	waitUntilUp()

	// The CA may be one that signs for much else.
	for name, client := range map[string]lab.Client{
		"a token":                 {TLS: ca.TLSConfig(), Token: k.api.MetricsToken()},
		"another name of this CA": {TLS: ca.TLSConfig(ca.Issue(lab.Subject{Hosts: []string{"shop"}}))},
	} {
		client.TLS.ServerName = "control-plane-relay"
		_, err := client.Get("https://" + relayAddr + "/metrics/kube-etcd")
		if !lab.HasStatus(err, http.StatusUnauthorized) && !strings.Contains(fmt.Sprint(err), "remote error: tls") {
			t.Errorf("the relay did not refuse %s: %v", name, err)
		}
	}

	ca = lab.NewCA(t, "next")
	writeSecret(t, prometheusFiles, issue(ca)["scraper"])
	k.mount(exporterPod(t, k.objects))
	k.mount(relayPod(t, k.objects))
	for name, addr := range map[string]string{"control-plane-exporter": exporterAddr, "control-plane-relay": relayAddr} {
		client := lab.Client{TLS: ca.TLSConfig()}
		client.TLS.ServerName = name
		lab.Wait(t, name+" to show its new certificate", client.Answers("https://"+addr+"/-/healthy"))
	}
	waitUntilUp()

	relay.Kill()
	k.lab.Start(lab.Command{Path: lab.Binary(t), Args: []string{
		"relay", "--relay.auth=none", "--relay.node=cp1", "--kubeconfig=" + k.api.Kubeconfig, "--web.listen-address=" + relayAddr,
	}})
	waitUntilRefused(t, prometheus, relayAddr)
}

func TestCertManagerIssuesWhatThePodsAndScrapesName(t *testing.T) {
	objects := render(t, withStack, withCertManager, "--set=tls.existingSecrets.relay=own")
	names := map[string][]string{}
	for _, certificate := range all[*unstructured.Unstructured](objects) {
		issuer, _, _ := unstructured.NestedStringMap(certificate.Object, "spec", "issuerRef")
		equal(t, "issuer", issuer, map[string]string{"name": "internal", "kind": "ClusterIssuer"})
		secret, _, _ := unstructured.NestedString(certificate.Object, "spec", "secretName")
		names[secret], _, _ = unstructured.NestedStringSlice(certificate.Object, "spec", "dnsNames")
	}
	secretOf := func(pod corev1.PodTemplateSpec) string {
		i := slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == "tls" })
		return pod.Spec.Volumes[i].Projected.Sources[0].Secret.Name
	}
	equal(t, "the relay's Secret", secretOf(relayPod(t, objects)), "own")
	equal(t, "certificates", names, map[string][]string{
		secretOf(exporterPod(t, objects)):                          {"control-plane-exporter", release + "." + release + ".svc"},
		scrapeConfig(t, objects, "relay").TLSConfig.KeySecret.Name: {"control-plane-scraper"},
	})
	equal(t, "appProtocol", named[*corev1.Service](t, objects, release).Spec.Ports[0].AppProtocol, new("https"))
}

func TestCertManagersKeysAndNamespaces(t *testing.T) {
	for flag, want := range map[string][]string{
		withRelay: {"exporter ECDSA", "relay ECDSA", "scraper ECDSA", "scraper/scraper ECDSA"},
		withKubeProxy + ",tls.certManager.privateKey.algorithm=RSA,tls.certManager.issuerRef.kind=Issuer": {"exporter RSA", "kube-proxy RSA", "scraper RSA"},
	} {
		var got []string
		for _, certificate := range all[*unstructured.Unstructured](render(t, withCertManager, withScraper, flag)) {
			algorithm, _, _ := unstructured.NestedString(certificate.Object, "spec", "privateKey", "algorithm")
			got = append(got, strings.NewReplacer(release+"/", "", release+"-", "").Replace(certificate.GetNamespace()+"/"+certificate.GetName())+" "+algorithm)
		}
		equal(t, flag, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
	}
}

// tlsSecrets returns the Secrets that withTLS names.
func tlsSecrets(t *testing.T, ca *lab.CA) map[string]*corev1.Secret {
	t.Helper()
	secrets := map[string]*corev1.Secret{}
	for _, role := range []string{"exporter", "relay", "kube-proxy", "scraper"} {
		pair := ca.Issue(lab.Subject{Name: role, Hosts: []string{"control-plane-" + role}})
		secrets[role] = &corev1.Secret{
			TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
			ObjectMeta: metav1.ObjectMeta{Namespace: release, Name: role},
			Data:       map[string][]byte{},
		}
		for key, file := range map[string]string{"ca.crt": ca.CertFile, "tls.crt": pair.CertFile, "tls.key": pair.KeyFile} {
			secrets[role].Data[key] = []byte(lab.ReadFile(t, file))
		}
	}
	return secrets
}

func writeSecret(t *testing.T, dir string, secret *corev1.Secret) {
	t.Helper()
	for key, content := range secret.Data {
		lab.Replace(t, filepath.Join(dir, key), string(content))
	}
}

// tlsExampleConfig returns the shipped config with only the exporter's address and the folder of the certificate replaced.
func tlsExampleConfig(t *testing.T, exporterAddr string, secrets map[string]*corev1.Secret) (config, dir string) {
	t.Helper()
	dir = t.TempDir()
	writeSecret(t, dir, secrets["scraper"])
	return strings.NewReplacer(serviceAddress, exporterAddr, "/etc/prometheus/control-plane-tls", dir).
		Replace(lab.ReadFile(t, "deploy/examples/prometheus/prometheus-tls.yml")), dir
}

// waitUntilRefused waits until Prometheus has targets at addr, and rejects the certificate at each of them.
func waitUntilRefused(t *testing.T, prometheus *lab.Prometheus, addr string) {
	t.Helper()
	waitForScrapeErrors(t, prometheus, addr, "x509")
}

// waitForScrapeErrors waits until Prometheus has targets at addr, and the last error of each holds the text.
func waitForScrapeErrors(t *testing.T, prometheus *lab.Prometheus, addr, text string) {
	t.Helper()
	lab.Wait(t, "the scrapes of "+addr+" to fail with "+text, func() error {
		var answer struct {
			Data struct {
				ActiveTargets []struct{ ScrapeURL, LastError string }
			}
		}
		if err := (lab.Client{}).GetJSON(prometheus.URL+"/api/v1/targets", &answer); err != nil {
			return err
		}
		err := errors.New("it has no target there")
		for _, target := range answer.Data.ActiveTargets {
			if !strings.HasPrefix(target.ScrapeURL, "https://"+addr) {
				continue
			}
			if !strings.Contains(target.LastError, text) {
				return fmt.Errorf("%s: the last error is %q", target.ScrapeURL, target.LastError)
			}
			err = nil
		}
		return err
	})
}
