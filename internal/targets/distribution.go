package targets

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// distribution is what is known of a way to install Kubernetes.
type distribution struct {
	name  string
	marks marks

	// hidden, unless empty, says that a cloud runs the control plane, and where its metrics are.
	hidden string
	// hosted gives the flags of components that run on control-plane Nodes but not as pods.
	hosted func(n *node) map[string]string
	// assumed says that those flags are only defaults, which users change unseen.
	assumed        bool
	sharedRegistry bool
	etcdKeys       keyFiles // for the relay, where no pod names any

	expose map[string]string // by component: the setting that lets other hosts scrape it
	note   Note              // a trap that discovery cannot detect
}

// marks are what a distribution leaves on its Nodes. Any one identifies it.
type marks struct {
	keys       []string // the start of a label's or annotation's key
	version    string   // part of the kubelet's version
	osImage    string   // the start of the OS image
	providerID string   // the start of the provider ID
}

type keyFiles struct{ ca, cert, key string }

const (
	plainMetrics = "http://0.0.0.0:2381"
	openShift    = "openshift"
)

// distributions are tried in order, so one built on another comes before it.
var distributions = []distribution{
	{
		name: openShift, marks: marks{keys: []string{"node.openshift.io/", "machineconfiguration.openshift.io/"}},
		expose: map[string]string{etcd: "give Prometheus the certificate in Secret openshift-etcd-operator/etcd-metric-client"},
	},
	{
		name: "rke2", marks: marks{keys: []string{"rke2.io/"}, version: "+rke2"},
		etcdKeys: rancherKeys("rke2"), expose: rancherSettings("rke2"),
	},
	{
		name: "k3s", marks: marks{keys: []string{"k3s.io/"}, version: "+k3s"}, sharedRegistry: true,
		etcdKeys: rancherKeys("k3s"), expose: rancherSettings("k3s"),
	},
	{
		name: "rke1", marks: marks{keys: []string{"rke.cattle.io/internal-ip", rolePrefix + "controlplane"}},
		hosted: func(n *node) map[string]string {
			flags := ""
			if n.minor != 0 && n.minor < 22 {
				flags = "--secure-port=0" // it has one, but accepts no token there
			}
			return map[string]string{scheduler: flags, controllerManager: flags, etcd: "--listen-client-urls=https://0.0.0.0:2379"}
		},
		etcdKeys: keyFiles{"/etc/kubernetes/ssl/kube-ca.pem", "/etc/kubernetes/ssl/kube-node.pem", "/etc/kubernetes/ssl/kube-node-key.pem"},
		expose: settings("set bind-address: 0.0.0.0 in services.%s.extra_args of cluster.yml", "kube-controller",
			"set listen-metrics-urls: "+plainMetrics+" in services.etcd.extra_args of cluster.yml"),
	},
	{
		name: "talos", marks: marks{osImage: "Talos"},
		hosted: func(n *node) map[string]string {
			flags := "--listen-client-urls=https://0.0.0.0:2379"
			if n.osMinor >= 14 {
				flags += " --listen-client-http-urls=https://0.0.0.0:2383"
			}
			return map[string]string{etcd: flags}
		},
		etcdKeys: keyFiles{"/system/secrets/etcd/ca.crt", "/system/secrets/etcd/admin.crt", "/system/secrets/etcd/admin.key"},
		expose: settings("set cluster.%s.extraArgs.bind-address: 0.0.0.0 in the machine configuration", "controllerManager",
			"set cluster.etcd.extraArgs.listen-metrics-urls: "+plainMetrics+" in the machine configuration"),
	},
	{
		name: "k0s", marks: marks{keys: []string{"node.k0sproject.io/"}, version: "+k0s"}, assumed: true,
		hosted: func(*node) map[string]string {
			return map[string]string{scheduler: "--bind-address=127.0.0.1 --port=0", controllerManager: "--bind-address=127.0.0.1 --port=0"}
		},
		etcdKeys: keyFiles{"/var/lib/k0s/pki/etcd/ca.crt", "/var/lib/k0s/pki/apiserver-etcd-client.crt", "/var/lib/k0s/pki/apiserver-etcd-client.key"},
		expose: settings("set spec.%s.extraArgs.bind-address: 0.0.0.0 in the ClusterConfig", "controllerManager",
			"set spec.storage.etcd.extraArgs.listen-metrics-urls: "+plainMetrics+" in the ClusterConfig"),
	},
	{
		name: "microk8s", marks: marks{keys: []string{"microk8s.io/cluster", microK8sControl}},
		hosted: func(*node) map[string]string { return map[string]string{scheduler: "", controllerManager: ""} },
		note: Note{
			Cause: "As installed, MicroK8s' scheduler and controller-manager answer 403 to every token.",
			Fix: "Run `microk8s enable observability`, or set --authentication-kubeconfig and --authorization-kubeconfig to " +
				"${SNAP_DATA}/credentials/scheduler.config in /var/snap/microk8s/current/args/kube-scheduler, and to controller.config in " +
				"args/kube-controller-manager. Then restart microk8s.daemon-kubelite.",
		},
	},
	{
		name: "kops", marks: marks{keys: []string{"kops.k8s.io/"}},
		expose: map[string]string{etcd: "set spec.etcdClusters[].manager.listenMetricsURLs in the Cluster spec, " +
			"to http://0.0.0.0:2382 for main and http://0.0.0.0:2384 for events"},
	},
	{
		name: "minikube", marks: marks{keys: []string{"minikube.k8s.io/"}},
		expose: settings("start minikube with --extra-config=%s.bind-address=0.0.0.0", "controller-manager",
			"start minikube with --extra-config=etcd.listen-metrics-urls="+plainMetrics),
	},
	{name: "kind", marks: marks{providerID: "kind://"}, expose: kubeadmSettings("a ClusterConfiguration under kubeadmConfigPatches")},
	{
		name: "eks", marks: marks{keys: []string{"eks.amazonaws.com/"}, version: "-eks-"},
		hidden: "From Kubernetes 1.28 EKS serves its metrics through APIService v1.metrics.eks.amazonaws.com; check that it exists and that no webhook blocks it.",
	},
	{
		name: "gke", marks: marks{keys: []string{"cloud.google.com/gke-"}, version: "-gke."},
		hidden: "Its metrics are in Cloud Monitoring, after `gcloud container clusters update --monitoring=SYSTEM,API_SERVER,SCHEDULER,CONTROLLER_MANAGER`.",
	},
	{
		name: "aks", marks: marks{keys: []string{"kubernetes.azure.com/cluster"}},
		hidden: "Its metrics are in Azure Monitor: turn on controlplane-kube-scheduler and controlplane-kube-controller-manager " +
			"in ConfigMap kube-system/ama-metrics-settings-configmap.",
	},
	{
		name: "kubespray",
		expose: settings("set kube_%s_bind_address: 0.0.0.0 in the inventory", "controller_manager",
			"set etcd_metrics_port: 2381 in the inventory (with etcd as pods, etcd_listen_metrics_urls: "+plainMetrics+")"),
	},
	{name: "kubeadm", expose: kubeadmSettings("the ClusterConfiguration, and apply it with `kubeadm upgrade node`")},
	{name: "unknown"},
}

// settings spells out a setting whose form is the same for the scheduler and the controller-manager.
func settings(form, forControllerManager, forEtcd string) map[string]string {
	return map[string]string{
		scheduler:         strings.Replace(form, "%s", "scheduler", 1),
		controllerManager: strings.Replace(form, "%s", forControllerManager, 1),
		etcd:              forEtcd,
	}
}

func kubeadmSettings(where string) map[string]string {
	return settings("set bind-address to 0.0.0.0 in %s.extraArgs of "+where, "controllerManager",
		"set listen-metrics-urls to "+plainMetrics+" in etcd.local.extraArgs of "+where)
}

func rancherSettings(product string) map[string]string {
	file := " in /etc/rancher/" + product + "/config.yaml"
	exposed := settings(`set kube-%s-arg: ["bind-address=0.0.0.0"]`+file, "controller-manager", "set etcd-expose-metrics: true"+file)
	exposed[cloudControllerManager] = `set kube-cloud-controller-manager-arg: ["bind-address=0.0.0.0"]` + file
	return exposed
}

func rancherKeys(product string) keyFiles {
	dir := "/var/lib/rancher/" + product + "/server/tls/etcd/"
	return keyFiles{dir + "server-ca.crt", dir + "client.crt", dir + "client.key"}
}

// distributionOf returns the name of the distribution that marked a Node, or "".
func distributionOf(n *corev1.Node) string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(n.Labels)), maps.Keys(n.Annotations))
	starts := func(s, prefix string) bool { return prefix != "" && strings.HasPrefix(s, prefix) }
	hasKey := func(prefix string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return starts(key, prefix) })
	}
	for _, d := range distributions {
		if slices.ContainsFunc(d.marks.keys, hasKey) ||
			(d.marks.version != "" && strings.Contains(n.Status.NodeInfo.KubeletVersion, d.marks.version)) ||
			starts(n.Status.NodeInfo.OSImage, d.marks.osImage) || starts(n.Spec.ProviderID, d.marks.providerID) {
			return d.name
		}
	}
	return ""
}
