package deploy

import (
	"crypto/tls"
	"crypto/x509"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const withScriptsSecrets = "--values=deploy/examples/tls/values.yaml"

// runSecretsScript returns the Secrets that the shipped script prints.
func runSecretsScript(t *testing.T, caDir string) []*corev1.Secret {
	t.Helper()
	var stderr strings.Builder
	script := exec.CommandContext(t.Context(), filepath.Join(lab.Root(t), "deploy/examples/tls/secrets.sh"), caDir, scraperNamespace)
	script.Stderr = &stderr
	manifests, err := script.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	return all[*corev1.Secret](decode(t, strings.TrimPrefix(string(manifests), "---\n")))
}

func TestTheScriptMakesTheSecretsThatTheChartNames(t *testing.T) {
	caDir := filepath.Join(t.TempDir(), "ca")
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(runSecretsScript(t, caDir)[0].Data["ca.crt"])

	// The second run is a renewal, so the first one's CA must verify it.
	got := map[string][]string{}
	for _, secret := range runSecretsScript(t, caDir) {
		pair, err := tls.X509KeyPair(secret.Data["tls.crt"], secret.Data["tls.key"])
		lab.Must(t, err)
		key := secret.Namespace + "/" + secret.Name
		for role, usage := range map[string]x509.ExtKeyUsage{"server": x509.ExtKeyUsageServerAuth, "client": x509.ExtKeyUsageClientAuth} {
			if _, err := pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, KeyUsages: []x509.ExtKeyUsage{usage}}); err == nil {
				got[key] = append(append(got[key], role), pair.Leaf.DNSNames...)
			}
		}
	}

	objects := render(t, withStack, withKubeProxy, withScriptsSecrets)
	mounted := func(pod corev1.PodTemplateSpec) string {
		return release + "/" + pod.Spec.Volumes[len(pod.Spec.Volumes)-1].Projected.Sources[0].Secret.Name
	}
	scraper := scrapeConfig(t, objects, "relay").TLSConfig.KeySecret.Name
	equal(t, "certificates", got, map[string][]string{
		mounted(exporterPod(t, objects)):  {"server", "control-plane-exporter"},
		mounted(relayPod(t, objects)):     {"server", "control-plane-relay"},
		mounted(kubeProxyPod(t, objects)): {"server", "control-plane-kube-proxy"},
		release + "/" + scraper:           {"client", "control-plane-scraper"},
		scraperNamespace + "/" + scraper:  {"client", "control-plane-scraper"},
	})
}
