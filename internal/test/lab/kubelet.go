package lab

import (
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"path"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Kubelet runs the test operator for each pod of one namespace, with the pod's arguments and host name, and writes its status.
// It acts only in Sync, and never restarts a container, so a pod that ends is in a crash loop.
type Kubelet struct {
	api       *APIServer
	namespace string
	processes map[string]*Process
	ended     map[string]bool
}

// Kubelet returns one for a namespace.
func (a *APIServer) Kubelet(namespace string) *Kubelet {
	a.lab.t.Helper()
	if !HostnamesWork() {
		a.lab.t.Fatalf("an operator takes its identity from its host name, so this test needs user namespaces; allow them with sysctl")
	}
	return &Kubelet{a, namespace, map[string]*Process{}, map[string]bool{}}
}

// Process returns a pod's process, or nil.
func (k *Kubelet) Process(pod string) *Process { return k.processes[pod] }

// Sync starts new pods and stops deleted ones, and returns those that are left.
func (k *Kubelet) Sync() []corev1.Pod {
	k.api.lab.t.Helper()
	var pods corev1.PodList
	k.api.Get(k.path(""), &pods)
	return slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool {
		switch process := k.processes[pod.Name]; {
		case pod.DeletionTimestamp != nil:
			if process != nil && process.Running() {
				process.Stop()
			}
			k.request(http.MethodDelete, k.path(pod.Name)+"?gracePeriodSeconds=0", nil)
			return true
		case process == nil:
			k.start(pod)
		case !process.Running() && !k.ended[pod.Name]:
			k.End(pod.Name, "Error", int32(process.Wait()))
		}
		return false
	})
}

func (k *Kubelet) start(pod corev1.Pod) {
	l := k.api.lab
	ip := reserve(l.t, "pod", func() (string, bool) { return l.Host(100 + rand.IntN(100)).IP, true })
	started := metav1.NewTime(time.Now())
	k.processes[pod.Name] = l.Start(Command{
		Path:     Program(l.t, "sample-operator"),
		Args:     append([]string{"-kubeconfig=" + k.api.Kubeconfig, "-namespace=" + k.namespace, "-metrics=" + ip + ":8080"}, pod.Spec.Containers[0].Args...),
		Hostname: pod.Name,
		Ready:    Client{}.Answers("http://" + ip + ":8080/metrics"),
	})
	k.setStatus(pod.Name, corev1.PodStatus{
		Phase: corev1.PodRunning, PodIP: ip,
		Conditions:        []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: started}},
		ContainerStatuses: []corev1.ContainerStatus{{Name: "manager", Ready: true, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: started}}}},
	})
}

// End kills a pod's process, and reports that it ended for a reason.
func (k *Kubelet) End(pod, reason string, code int32) {
	k.api.lab.t.Helper()
	k.processes[pod].Kill()
	k.ended[pod] = true
	k.setStatus(pod, corev1.PodStatus{
		Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionFalse}},
		ContainerStatuses: []corev1.ContainerStatus{{
			Name: "manager", RestartCount: 1,
			State:                corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"}},
			LastTerminationState: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Reason: reason, ExitCode: code, FinishedAt: metav1.Now()}},
		}},
	})
}

func (k *Kubelet) setStatus(pod string, status corev1.PodStatus) {
	k.api.lab.t.Helper()
	patch, err := json.Marshal(map[string]corev1.PodStatus{"status": status})
	Must(k.api.lab.t, err)
	k.request(http.MethodPatch, k.path(pod)+"/status", patch)
}

// request allows for a pod that has just gone.
func (k *Kubelet) request(method, path string, body []byte) {
	k.api.lab.t.Helper()
	if _, err := k.api.Admin.Do(method, k.api.URL+path, body); !HasStatus(err, http.StatusNotFound) {
		Must(k.api.lab.t, err)
	}
}

func (k *Kubelet) path(pod string) string {
	return path.Join("/api/v1/namespaces", k.namespace, "pods", pod)
}
