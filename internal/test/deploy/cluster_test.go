//go:build cluster

package deploy

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// rollout is how long a real cluster may take to start, replace or remove pods.
const rollout = 3 * time.Minute

// cluster is the real cluster of $KUBECONFIG, seen through one API server.
type cluster struct {
	t          *testing.T
	kubeconfig string
	client     *rest.RESTClient
	nodes      []corev1.Node // of the control plane
}

// connect also makes the release's namespace, which lasts until the test ends.
func connect(t *testing.T) cluster {
	t.Helper()
	if os.Getenv("KUBECONFIG") == "" || !strings.Contains(filepath.Base(os.Getenv("IMAGE")), ":") {
		t.Fatal("name a test cluster and an image that it can run: make test-cluster KUBECONFIG=FILE IMAGE=NAME:TAG")
	}
	c := cluster{t: t}.using(os.Getenv("KUBECONFIG"))
	var nodes corev1.NodeList
	c.get("/api/v1/nodes?labelSelector=node-role.kubernetes.io/control-plane", &nodes)
	if c.nodes = nodes.Items; len(c.nodes) == 0 {
		t.Fatal("the cluster shows no control-plane Node, so there is nothing to relay")
	}
	c.create("/api/v1/namespaces", &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: release, Labels: map[string]string{"pod-security.kubernetes.io/enforce": "privileged"},
	}})
	return c
}

func (c cluster) using(kubeconfig string) cluster {
	c.t.Helper()
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	lab.Must(c.t, err)
	config.NegotiatedSerializer = serializer.NewCodecFactory(runtime.NewScheme()).WithoutConversion()
	config.Timeout, config.QPS = 20*time.Second, -1
	c.kubeconfig = kubeconfig
	c.client, err = rest.UnversionedRESTClientFor(config)
	lab.Must(c.t, err)
	return c
}

// in returns the cluster for a subtest.
func (c cluster) in(t *testing.T) cluster {
	c.t = t
	return c
}

// via returns the cluster as seen through a node's own API server.
func (c cluster) via(node string) cluster {
	c.t.Helper()
	config, err := clientcmd.LoadFromFile(c.kubeconfig)
	lab.Must(c.t, err)
	lab.Must(c.t, clientcmd.ResolveLocalPaths(config))
	server := config.Clusters[config.Contexts[config.CurrentContext].Cluster]
	address, err := url.Parse(server.Server)
	lab.Must(c.t, err)
	server.Server = "https://" + net.JoinHostPort(c.address(node), cmp.Or(address.Port(), "443"))
	path := filepath.Join(c.t.TempDir(), "kubeconfig")
	lab.Must(c.t, clientcmd.WriteToFile(*config, path))
	return c.using(path)
}

func (c cluster) address(node string) string {
	c.t.Helper()
	for _, n := range c.nodes {
		for _, address := range n.Status.Addresses {
			if n.Name == node && address.Type == corev1.NodeInternalIP {
				return address.Address
			}
		}
	}
	c.t.Fatalf("no control-plane Node %s has an internal address", node)
	return ""
}

// install installs the chart with the relay until the test ends, and waits for its pods.
// It mounts etcd's key only where etcd is no pod. With $UPGRADE_FROM, it upgrades from that chart.
func (c cluster) install(flags ...string) {
	c.t.Helper()
	c.t.Cleanup(func() {
		if c.t.Failed() {
			c.logPods()
		}
		_, err := helm(c.t, "uninstall", release, "--kubeconfig="+c.kubeconfig, "--ignore-not-found")
		lab.Must(c.t, err)
	})
	image := os.Getenv("IMAGE")
	colon := strings.LastIndex(image, ":")
	_, etcdIsPods := c.expectedTargets()
	values := []string{
		withRelay, fmt.Sprint("--set=relay.etcdCerts.enabled=", !etcdIsPods),
		"--set-string=image.repository=" + image[:colon] + ",image.tag=" + image[colon+1:],
	}
	if file := os.Getenv("VALUES"); file != "" {
		values = append(values, "--values="+file)
	}
	if chart := os.Getenv("UPGRADE_FROM"); chart != "" {
		c.upgrade(chart, values...)
	}
	c.upgrade("deploy/chart", slices.Concat(values, flags)...)
}

func (c cluster) upgrade(chart string, flags ...string) {
	c.t.Helper()
	args := []string{"upgrade", "--install", release, chart, "--kubeconfig=" + c.kubeconfig, "--wait", "--timeout=" + rollout.String()}
	_, err := helm(c.t, append(args, flags...)...)
	lab.Must(c.t, err)
}

// readExporter gets a path and query from the exporter, through the API server's proxy.
func (c cluster) readExporter(uri string) ([]byte, error) {
	var service corev1.Service
	body, err := c.client.Get().AbsPath(namespacePath, "services", release).DoRaw(context.Background())
	if err = cmp.Or(err, json.Unmarshal(body, &service)); err != nil {
		return nil, err
	}
	scheme := cmp.Or(service.Spec.Ports[0].AppProtocol, new("http"))
	// A time-out would be passed on as a parameter, which the exporter refuses.
	return c.client.Get().Timeout(0).RequestURI(fmt.Sprintf("%s/services/%s:%s:http/proxy%s", namespacePath, *scheme, release, uri)).DoRaw(context.Background())
}

// waitMetrics waits for a scrape of the exporter that passes Samples.Has.
func (c cluster) waitMetrics(lines ...string) {
	c.t.Helper()
	lab.WaitFor(c.t, rollout, "the exporter's metrics", func() error {
		var samples lab.Samples
		scrape, err := c.readExporter("/metrics")
		if err == nil {
			samples, err = lab.ParseMetrics(string(scrape))
		}
		return cmp.Or(err, samples.Has(lines...))
	})
}

// exporterAddress is the Service's, which only the cluster's own hosts reach.
func (c cluster) exporterAddress() string {
	var service corev1.Service
	c.get(namespacePath+"/services/"+release, &service)
	return net.JoinHostPort(service.Spec.ClusterIP, fmt.Sprint(service.Spec.Ports[0].Port))
}

func (c cluster) logPods() {
	var pods corev1.PodList
	c.get(namespacePath+"/pods", &pods)
	for _, pod := range pods.Items {
		log, err := c.client.Get().AbsPath(namespacePath, "pods", pod.Name, "log").DoRaw(context.Background())
		c.t.Logf("%s: %+v %v\n%s", pod.Name, kube.PodStatusOf(&pod), err, log)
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
		lab.WaitFor(c.t, rollout, path+" to go", func() error {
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
