package distribution

import (
	"fmt"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
)

// PlainMetricsURL is etcd's usual metrics listener, opened to other hosts.
const PlainMetricsURL = "http://0.0.0.0:2381"

// settings spells out a setting whose form is the same for the scheduler and the controller-manager.
// That of etcd reaches only the main cluster.
func settings(form, controllerManager, etcd string) func(Instance) string {
	return func(i Instance) string {
		switch i.Job {
		case component.Scheduler:
			return fmt.Sprintf(form, "scheduler")
		case component.ControllerManager:
			return fmt.Sprintf(form, controllerManager)
		case component.EtcdJob:
			return etcd
		default:
			return ""
		}
	}
}

func kubeadmSettings(where string) func(Instance) string {
	setting := settings("set bind-address to 0.0.0.0 in %s.extraArgs of "+where, "controllerManager",
		"set listen-metrics-urls to "+PlainMetricsURL+" in etcd.local.extraArgs of "+where)
	return func(i Instance) string {
		if !i.IsPod { // kubeadm did not start it
			return ""
		}
		return setting(i)
	}
}

func rancherSettings(product string) func(Instance) string {
	file := " in /etc/rancher/" + product + "/config.yaml"
	return func(i Instance) string {
		form := `set kube-%s-arg: ["` + i.BindFlag + `=0.0.0.0"]` + file
		if i.Component == component.CloudControllerManager {
			return fmt.Sprintf(form, i.Component)
		}
		return settings(form, "controller-manager", "set etcd-expose-metrics: true"+file)(i)
	}
}

func talosSetting(i Instance) string {
	older := settings("set cluster.%s.extraArgs.bind-address: 0.0.0.0 in the machine configuration", "controllerManager",
		"set cluster.etcd.extraArgs.listen-metrics-urls: "+PlainMetricsURL+" in the machine configuration")(i)
	document := map[string]string{component.Scheduler: "KubeSchedulerConfig", component.ControllerManager: "KubeControllerManagerConfig"}[i.Job]
	if document == "" || i.Versions.Talos < 14 {
		return older
	}
	// Talos refuses the older key beside the document.
	return "set extraArgs.bind-address: 0.0.0.0 in the machine configuration's " + document +
		" document (or, if an upgraded configuration has no such document, in that component's section)"
}

// kOpsSetting avoids 2380 to 2383, which are the peer ports of the clusters main, events, cilium and leases.
func kOpsSetting(i Instance) string {
	if i.Component != component.Etcd {
		return ""
	}
	name := strings.TrimPrefix(i.Job, component.EtcdJob+"-")
	if i.Job == component.EtcdJob {
		name = "main"
	}
	port := map[string]int{"main": 8081, "events": 2384, "cilium": 8083, "leases": 8084}[name]
	if name == "main" && !i.HasJob(component.EtcdJob+"-cilium") {
		port = 2382 // on GCE, kOps opens this one and 2384 to workers
	}
	if port == 0 {
		return ""
	}
	return fmt.Sprintf("set manager.listenMetricsURLs to http://0.0.0.0:%d for %s, under spec.etcdClusters in the Cluster spec", port, name)
}
