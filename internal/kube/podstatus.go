package kube

import (
	"cmp"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

// PodStatus is what is kept of a pod's status.
type PodStatus struct {
	UID     string
	Deleted time.Time // when its deletion was asked for, or zero
	// State follows the pod's condition. On a lost Node, its containers go on saying that they are ready.
	State    Readiness
	Finished bool
	// Eviction is the kubelet's message, if it has evicted the pod.
	Eviction   string
	Containers []Container // init containers first
}

// Container is the status of one container.
type Container struct {
	Name         string
	Init         bool
	RunningSince time.Time // zero unless it runs
	Waiting      string    // why it does not run, such as CrashLoopBackOff
	Exits        []Exit    // the last two at most, oldest first
}

// Exit is the end of one run of a container. Its times are on the Node's clock, in whole seconds.
type Exit struct {
	Code              int32
	Reason            string // such as OOMKilled, Error or Completed
	Started, Finished time.Time
}

// PodStatusOf reads a pod's status.
func PodStatusOf(p *corev1.Pod) PodStatus {
	status := PodStatus{
		UID:      string(p.UID),
		Finished: p.Status.Phase == corev1.PodSucceeded || p.Status.Phase == corev1.PodFailed,
	}
	if p.DeletionTimestamp != nil { // it holds the end of the grace period
		status.Deleted = p.DeletionTimestamp.Add(-time.Duration(ptr.Deref(p.DeletionGracePeriodSeconds, 0)) * time.Second)
	}
	if p.Status.Reason == "Evicted" {
		status.Eviction = text.Label(cmp.Or(strings.TrimSpace(p.Status.Message), "it gave no reason."))
	}
	for _, c := range p.Status.Conditions {
		if c.Type == corev1.PodReady {
			status.State = readinessOf(c.Status)
		}
	}
	for _, c := range p.Status.InitContainerStatuses {
		status.Containers = append(status.Containers, containerOf(c, true))
	}
	for _, c := range p.Status.ContainerStatuses {
		status.Containers = append(status.Containers, containerOf(c, false))
	}
	return status
}

func containerOf(c corev1.ContainerStatus, init bool) Container {
	status := Container{Name: c.Name, Init: init}
	if c.State.Running != nil {
		status.RunningSince = c.State.Running.StartedAt.Time
	}
	if c.State.Waiting != nil {
		status.Waiting = text.Label(c.State.Waiting.Reason)
	}
	for _, end := range []*corev1.ContainerStateTerminated{c.LastTerminationState.Terminated, c.State.Terminated} {
		if end != nil {
			status.Exits = append(status.Exits, Exit{end.ExitCode, text.Label(end.Reason), end.StartedAt.Time, end.FinishedAt.Time})
		}
	}
	return status
}

// Crashed reports whether the container has ended, and waits to be started again.
func (c Container) Crashed() bool { return c.Waiting == "CrashLoopBackOff" && len(c.Exits) > 0 }
