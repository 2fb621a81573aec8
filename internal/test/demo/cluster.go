package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const nodes = 3

// cluster is a control plane as kubeadm lays it out. No kubelet runs, so it writes its pods' statuses as one would.
type cluster struct {
	api        *lab.APIServer
	schedulers []*lab.Component
	started    map[*lab.Component]time.Time
	lastState  map[*lab.Component]string
}

func startCluster(l *lab.Lab) *cluster {
	etcd := l.StartEtcd(lab.EtcdOptions{Hosts: l.Hosts(nodes), TLS: true, MetricsPort: 2381})
	// One API server keeps the demo light. It gets no mirror pod, or the other nodes would seem to lack theirs.
	api := l.StartAPIServer(l.Host(1), etcd)
	c := &cluster{api: api, started: map[*lab.Component]time.Time{}, lastState: map[*lab.Component]string{}}
	for i, host := range l.Hosts(nodes) {
		c.schedulers = append(c.schedulers, api.StartScheduler(host))
		api.AddNode(host)
		for _, process := range []*lab.Component{etcd.Members[i].Component, c.schedulers[i], api.StartControllerManager(host)} {
			api.AddMirrorPod(process)
			c.reportRunning(process)
		}
	}
	return c
}

func (c *cluster) reportRunning(process *lab.Component) {
	c.started[process] = time.Now().UTC()
	c.report(process, true, fmt.Sprintf(`{"running": {"startedAt": %q}}`, c.started[process].Format(time.RFC3339)))
}

func (c *cluster) reportExit(process *lab.Component, code int) {
	reason := "Error"
	if code == 0 {
		reason = "Completed"
	}
	state := fmt.Sprintf(`{"terminated": {"exitCode": %d, "reason": %q, "startedAt": %q, "finishedAt": %q}}`,
		code, reason, c.started[process].Format(time.RFC3339), time.Now().UTC().Format(time.RFC3339))
	c.report(process, false, state)
	c.lastState[process] = state
}

func (c *cluster) report(process *lab.Component, ready bool, state string) {
	condition := "False"
	if ready {
		condition = "True"
	}
	c.api.Patch("/api/v1/namespaces/kube-system/pods/"+process.Name+"-"+process.Host.Name+"/status", fmt.Sprintf(
		`{"status": {"conditions": [{"type": "Ready", "status": %q}], "containerStatuses": [{"name": %q, "ready": %t, "state": %s, "lastState": %s}]}}`,
		condition, process.Name, ready, state, cmp.Or(c.lastState[process], "{}")))
}
