package deploy

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// kubelet runs the chart's pods as processes, with their arguments, volumes and accounts.
type kubelet struct {
	t       *testing.T
	lab     *lab.Lab
	api     *lab.APIServer
	objects []runtime.Object // that the pods' volumes name
}

// start runs a pod on cp1, listening at addr, and waits until its readiness probe passes.
func (k kubelet) start(pod corev1.PodTemplateSpec, addr string) *lab.Process {
	k.t.Helper()
	container := pod.Spec.Containers[0]
	root := k.mount(pod)
	var args []string
	for _, arg := range container.Args {
		if !strings.HasPrefix(arg, "--web.listen-address") {
			args = append(args, strings.Replace(arg, "=/", "="+root+"/", 1))
		}
	}
	if container.Name == "exporter" {
		args = append(args, "--relay.namespace="+release) // only a pod knows its own
	}
	var env []string
	if slices.ContainsFunc(container.Env, func(v corev1.EnvVar) bool { return v.Name == "NODE_NAME" }) {
		env = []string{"NODE_NAME=cp1"}
	}
	kubeconfig := k.lab.TokenKubeconfig(k.api.URL, k.lab.WriteFile("token", k.api.Token(release, pod.Spec.ServiceAccountName)))
	probe := container.ReadinessProbe.HTTPGet
	return k.lab.Start(lab.Command{
		Path:  lab.Binary(k.t),
		Env:   env,
		Args:  append(args, "--kubeconfig="+kubeconfig, "--web.listen-address="+addr),
		Ready: lab.Client{TLS: lab.AnyServer()}.Answers(strings.ToLower(string(probe.Scheme)) + "://" + addr + probe.Path),
	})
}

// mount writes or updates the files of a pod's volumes, and returns the folder that stands for its root.
func (k kubelet) mount(pod corev1.PodTemplateSpec) string {
	k.t.Helper()
	container := pod.Spec.Containers[0]
	root := filepath.Join(k.lab.Dir, container.Name)
	for _, volume := range pod.Spec.Volumes {
		for _, mount := range container.VolumeMounts {
			if mount.Name != volume.Name {
				continue
			}
			for name, content := range k.files(volume) {
				lab.Replace(k.t, filepath.Join(root, mount.MountPath, name), content)
			}
		}
	}
	return root
}

func (k kubelet) files(volume corev1.Volume) map[string]string {
	k.t.Helper()
	if volume.ConfigMap != nil {
		return named[*corev1.ConfigMap](k.t, k.objects, volume.ConfigMap.Name).Data
	}
	files := map[string]string{".mounted": ""}
	if volume.Projected == nil {
		return files
	}
	for _, source := range volume.Projected.Sources {
		if from := source.Secret; from != nil {
			for _, item := range from.Items {
				files[item.Path] = string(named[*corev1.Secret](k.t, k.objects, from.Name).Data[item.Key])
			}
		}
		if from := source.ConfigMap; from != nil {
			for _, item := range from.Items {
				files[item.Path] = named[*corev1.ConfigMap](k.t, k.objects, from.Name).Data[item.Key]
			}
		}
	}
	return files
}

// startControlPlane starts a scheduler on loopback and an etcd with a metrics port, and announces a relay on cp1.
func startControlPlane(t *testing.T, apiFlags ...string) kubelet {
	t.Helper()
	l := lab.New(t)
	host := l.Host(1)
	etcd := l.StartEtcd(lab.EtcdOptions{MetricsPort: 2381})
	api := l.StartAPIServer(host, etcd, apiFlags...)
	api.AddNode(host)
	api.AddMirrorPod(etcd.Members[0].Component)
	api.AddMirrorPod(api.StartScheduler(host, "--bind-address=127.0.0.1", fmt.Sprint("--secure-port=", lab.FreePort(t))))
	api.Create(fmt.Sprintf(`
apiVersion: v1
kind: Pod
metadata:
  namespace: %[1]s
  name: relay
  labels: {app.kubernetes.io/name: %[1]s, app.kubernetes.io/component: relay}
spec: {nodeName: cp1, hostNetwork: true, containers: [{name: relay, image: example.invalid/relay}]}
status: {phase: Running, hostIP: %[2]q, podIP: %[2]q}
`, release, host.IP))
	return kubelet{t: t, lab: l, api: api}
}

// startPods starts the relay and the exporter of k.objects.
func (k kubelet) startPods() (exporterAddr, relayAddr string, relay *lab.Process) {
	k.t.Helper()
	exporterAddr, relayAddr = k.lab.FreeAddr(), k.lab.Host(1).Addr(10291)
	relay = k.start(relayPod(k.t, k.objects), relayAddr)
	k.start(exporterPod(k.t, k.objects), exporterAddr)
	return exporterAddr, relayAddr, relay
}
