//go:build cluster

package deploy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// TestCluster installs the chart and scrapes the cluster with the shipped config.
func TestCluster(t *testing.T) {
	c := connect(t)
	staticPods, secrets := c.staticPods(), c.secrets()
	local := c.installForScraper()
	prometheus := lab.New(t).StartPrometheus(lab.PrometheusOptions{Config: local.Replace(exampleConfig(t, "prometheus.yml", "apiservers.yml"))})
	c.waitUntilAllAreUp(prometheus)
	prometheus.WaitQuery(t, fmt.Sprintf(`sum(up{job="apiserver"}) == %d`, len(c.nodes)))

	equal(t, "static pods", c.staticPods(), staticPods)
	for name, secret := range c.secrets() {
		for key, value := range secret.Data {
			if bytes.Contains(value, []byte("PRIVATE KEY")) && !bytes.Equal(value, secrets[name].Data[key]) {
				t.Errorf("Secret %s has gained a private key", name)
			}
		}
	}
}

// installForScraper installs as the README does. What it returns points a shipped config at the exporter and at the token's Secret.
func (c cluster) installForScraper() *strings.Replacer {
	c.t.Helper()
	c.create("/api/v1/namespaces", &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: scraperNamespace}})
	c.install(withScraper)
	var secret corev1.Secret
	lab.Wait(c.t, "the token", func() error {
		if c.get("/api/v1/namespaces/"+scraperNamespace+"/secrets/"+scraperName, &secret); len(secret.Data["token"]) == 0 {
			return errors.New("the Secret is empty")
		}
		return nil
	})
	mount := c.t.TempDir()
	writeSecret(c.t, mount, &secret)
	return strings.NewReplacer(serviceAddress, c.exporterAddress(), path.Dir(lab.ScraperTokenFile), mount)
}

func (c cluster) waitUntilAllAreUp(prometheus *lab.Prometheus) {
	t := c.t
	t.Helper()
	want, _ := c.expectedTargets()
	var up lab.Samples
	lab.WaitFor(t, rollout, "every target to be up", func() (err error) {
		if up, err = prometheus.Query(`up{job=~"kube-.*"}`); err != nil {
			return err
		}
		got := map[string]int{}
		for _, sample := range up {
			if sample.Value != 1 {
				return fmt.Errorf("%v is down", sample.Labels)
			}
			got[sample.Labels["job"]]++
		}
		for job, count := range want {
			if got[job] != count {
				return fmt.Errorf("up: %v, but the cluster has %v", got, want)
			}
		}
		return nil
	})
	for _, target := range prometheus.WaitQuery(t, "control_plane_target_info") {
		t.Logf("%s %s by route %s", target.Labels["target_job"], target.Labels["target_instance"], target.Labels["route"])
	}
	t.Logf("%[1]d of %[1]d targets are up", len(up))

	// Each target must be the member that it is named for, and the leaders must be those that say so themselves.
	prometheus.WaitQuery(t, fmt.Sprintf(`count(count by (server_id) (etcd_server_id{job="kube-etcd"})) == %d`, want["kube-etcd"]))
	prometheus.WaitQuery(t, `count(leader_election_master_status == 1 and on (instance)
		label_replace(control_plane_leader_info{component=~"kube-(scheduler|controller-manager)"}, "instance", "$1", "holder_instance", "(.*)")) == 2`)
}

// expectedTargets counts what there is to scrape, without asking the exporter.
func (c cluster) expectedTargets() (count map[string]int, etcdIsPods bool) {
	var pods corev1.PodList
	c.get("/api/v1/namespaces/kube-system/pods?labelSelector=component", &pods)
	members, servers := 0, 0
	for _, pod := range pods.Items {
		if pod.Labels["component"] == "etcd" {
			members++
		}
		for _, arg := range slices.Concat(pod.Spec.Containers[0].Command, pod.Spec.Containers[0].Args) {
			if strings.HasPrefix(arg, "--etcd-servers=") && !strings.Contains(arg, "127.0.0.1") {
				servers = strings.Count(arg, ",") + 1
			}
		}
	}
	n := len(c.nodes)
	return map[string]int{"kube-scheduler": n, "kube-controller-manager": n, "kube-etcd": cmp.Or(members, servers, n)}, members > 0
}

// staticPods returns the hash of each static pod's manifest.
func (c cluster) staticPods() map[string]string {
	var pods corev1.PodList
	c.get("/api/v1/namespaces/kube-system/pods", &pods)
	hashes := map[string]string{}
	for _, pod := range pods.Items {
		if hash, ok := pod.Annotations[corev1.MirrorPodAnnotationKey]; ok {
			hashes[pod.Name] = hash
		}
	}
	return hashes
}

func (c cluster) secrets() map[string]corev1.Secret {
	var list corev1.SecretList
	c.get("/api/v1/secrets", &list)
	secrets := map[string]corev1.Secret{}
	for _, secret := range list.Items {
		secrets[secret.Namespace+"/"+secret.Name] = secret
	}
	return secrets
}

// metricsToken returns a token that can get /metrics and nothing else.
func (c cluster) metricsToken() string {
	const rbac = "/apis/rbac.authorization.k8s.io/v1/"
	meta := metav1.ObjectMeta{Name: release + "-test"}
	c.create(namespacePath+"/serviceaccounts", &corev1.ServiceAccount{ObjectMeta: meta})
	c.create(rbac+"clusterroles", &rbacv1.ClusterRole{
		ObjectMeta: meta, Rules: []rbacv1.PolicyRule{{NonResourceURLs: []string{"/metrics"}, Verbs: []string{"get"}}},
	})
	c.create(rbac+"clusterrolebindings", &rbacv1.ClusterRoleBinding{
		ObjectMeta: meta,
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: meta.Name},
		Subjects:   []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: release, Name: meta.Name}},
	})
	var request authenticationv1.TokenRequest
	lab.Must(c.t, json.Unmarshal(c.do(http.MethodPost, namespacePath+"/serviceaccounts/"+meta.Name+"/token", []byte("{}")), &request))
	return request.Status.Token
}

func waitLong(t *testing.T, prometheus *lab.Prometheus, expression string) {
	t.Helper()
	lab.WaitFor(t, rollout, expression, func() error {
		samples, err := prometheus.Query(expression)
		if err == nil && len(samples) == 0 {
			err = errors.New("no result")
		}
		return err
	})
}
