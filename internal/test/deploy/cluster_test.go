//go:build cluster

package deploy

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const namespacePath = "/api/v1/namespaces/" + release

// TestCluster installs the chart on the cluster of $KUBECONFIG and scrapes it with the shipped config.
func TestCluster(t *testing.T) {
	kubeconfig, image := os.Getenv("KUBECONFIG"), os.Getenv("IMAGE")
	colon := strings.LastIndex(image, ":")
	if kubeconfig == "" || colon <= strings.LastIndex(image, "/") {
		t.Fatal("name a test cluster and an image that it can run: make test-cluster KUBECONFIG=FILE IMAGE=NAME:TAG")
	}
	c := connect(t, kubeconfig)
	want, etcdIsPods := c.expectedTargets()
	staticPods, secrets := c.staticPods(), c.secrets()

	c.create("/api/v1/namespaces", &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: release, Labels: map[string]string{"pod-security.kubernetes.io/enforce": "privileged"},
	}})
	args := []string{
		"install", release, "deploy/chart", "--kubeconfig=" + kubeconfig, "--wait", "--timeout=3m", withRelay,
		fmt.Sprint("--set=relay.etcdCerts.enabled=", !etcdIsPods),
		"--set-string=image.repository=" + image[:colon] + ",image.tag=" + image[colon+1:],
	}
	if values := os.Getenv("VALUES"); values != "" {
		args = append(args, "--values="+values)
	}
	t.Cleanup(func() {
		if t.Failed() {
			c.logPods()
		}
		_, err := helm(t, "uninstall", release, "--kubeconfig="+kubeconfig, "--ignore-not-found")
		lab.Must(t, err)
	})
	_, err := helm(t, args...)
	lab.Must(t, err)

	var service corev1.Service
	c.get(namespacePath+"/services/"+release, &service)
	l := lab.New(t)
	prometheus := l.StartPrometheus(lab.PrometheusOptions{
		Config: l.ExampleConfig(net.JoinHostPort(service.Spec.ClusterIP, "10290"), c.metricsToken(), "15s"),
	})
	var up lab.Samples
	lab.WaitFor(t, 3*time.Minute, "every target to be up", func() (err error) {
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

	equal(t, "static pods", c.staticPods(), staticPods)
	for name, secret := range c.secrets() {
		for key, value := range secret.Data {
			if bytes.Contains(value, []byte("PRIVATE KEY")) && !bytes.Equal(value, secrets[name].Data[key]) {
				t.Errorf("Secret %s has gained a private key", name)
			}
		}
	}
}

type cluster struct {
	t      *testing.T
	client *rest.RESTClient
}

func connect(t *testing.T, kubeconfig string) cluster {
	t.Helper()
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	lab.Must(t, err)
	config.NegotiatedSerializer = serializer.NewCodecFactory(runtime.NewScheme()).WithoutConversion()
	config.Timeout = time.Minute
	client, err := rest.UnversionedRESTClientFor(config)
	lab.Must(t, err)
	return cluster{t, client}
}

// expectedTargets counts what there is to scrape, without asking the exporter.
func (c cluster) expectedTargets() (count map[string]int, etcdIsPods bool) {
	var nodes corev1.NodeList
	c.get("/api/v1/nodes?labelSelector=node-role.kubernetes.io/control-plane", &nodes)
	if len(nodes.Items) == 0 {
		c.t.Fatal("the cluster shows no control-plane Node, so there is nothing to relay")
	}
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
	n := len(nodes.Items)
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

func (c cluster) logPods() {
	var pods corev1.PodList
	c.get(namespacePath+"/pods", &pods)
	for _, pod := range pods.Items {
		log, err := c.client.Get().AbsPath(namespacePath, "pods", pod.Name, "log").DoRaw(context.Background())
		c.t.Logf("%s: %v %v\n%s", pod.Name, &pod.Status, err, log)
	}
}

// create makes an object that lasts until the test ends. One that exists already is an error, and is left alone.
func (c cluster) create(collection string, object metav1.Object) {
	c.t.Helper()
	body, err := json.Marshal(object)
	lab.Must(c.t, err)
	c.do(http.MethodPost, collection, body)
	path := collection + "/" + object.GetName()
	c.t.Cleanup(func() {
		c.do(http.MethodDelete, path, nil)
		lab.WaitFor(c.t, 3*time.Minute, path+" to go", func() error {
			if _, err := c.client.Get().AbsPath(path).DoRaw(context.Background()); !apierrors.IsNotFound(err) {
				return cmp.Or(err, errors.New("it is still there"))
			}
			return nil
		})
	})
}

func (c cluster) get(uri string, into runtime.Object) {
	c.t.Helper()
	lab.Must(c.t, json.Unmarshal(c.do(http.MethodGet, uri, nil), into))
}

func (c cluster) do(method, uri string, body []byte) []byte {
	c.t.Helper()
	answer, err := c.client.Verb(method).RequestURI(uri).SetHeader("Content-Type", "application/json").Body(body).DoRaw(context.Background())
	if err != nil {
		c.t.Fatalf("%s %s: %v\n%s", method, uri, err, answer)
	}
	return answer
}
