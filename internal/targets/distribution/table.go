package distribution

import "github.com/control-plane-exporter/control-plane-exporter/internal/component"

// The distributions that code refers to.
const (
	OpenShift = "openshift"
	K0s       = "k0s"
	KOps      = "kops"
	EKS       = "eks"
	Kubespray = "kubespray"
	Kubeadm   = "kubeadm"
	Unknown   = "unknown"
)

// MicroK8sControlPlane is MicroK8s' label for a control-plane Node. It sets no role.
const MicroK8sControlPlane = "node.kubernetes.io/microk8s-controlplane"

// table is tried in order, so a distribution that is built on another comes before it.
var table = []Distribution{
	{Name: OpenShift, marks: marks{keys: []string{"node.openshift.io/", "machineconfiguration.openshift.io/"}}},
	{
		Name: "rke2", marks: marks{keys: []string{"rke2.io/"}, version: "+rke2"},
		EtcdKeys: rancherKeys("/var/lib/rancher/rke2"), expose: rancherSettings("rke2"),
	},
	{
		Name: "k3s", marks: marks{keys: []string{"k3s.io/"}, version: "+k3s"}, SharedRegistry: true,
		EtcdKeys: rancherKeys("/var/lib/rancher/k3s"), expose: rancherSettings("k3s"),
	},
	{
		Name: "rke1", marks: marks{keys: []string{"rke.cattle.io/internal-ip", "node-role.kubernetes.io/controlplane"}},
		hostProcesses: func(v Versions) map[string]string {
			flags := ""
			if v.Kubelet != 0 && v.Kubelet < 22 {
				flags = "--secure-port=0" // it has one, but accepts no token there
			}
			return map[string]string{component.Scheduler: flags, component.ControllerManager: flags, component.Etcd: "--listen-client-urls=https://0.0.0.0:2379"}
		},
		EtcdKeys: KeyFiles{"/etc/kubernetes/ssl/kube-ca.pem", "/etc/kubernetes/ssl/kube-node.pem", "/etc/kubernetes/ssl/kube-node-key.pem"},
		expose: settings("set bind-address: 0.0.0.0 in services.%s.extra_args of cluster.yml", "kube-controller",
			"set listen-metrics-urls: "+PlainMetricsURL+" in services.etcd.extra_args of cluster.yml"),
	},
	{
		Name: "talos", marks: marks{osImage: "Talos"},
		hostProcesses: func(v Versions) map[string]string {
			flags := "--listen-client-urls=https://0.0.0.0:2379"
			if v.Talos >= 14 {
				flags += " --listen-client-http-urls=https://0.0.0.0:2383"
			}
			return map[string]string{component.Etcd: flags}
		},
		EtcdKeys: KeyFiles{"/system/secrets/etcd/ca.crt", "/system/secrets/etcd/admin.crt", "/system/secrets/etcd/admin.key"},
		expose:   talosSetting,
		EtcdUnreachableHint: "With cluster.etcd.advertisedSubnets or listenSubnets, etcd listens only on those subnets: " +
			"give its address there under targets: in the config file.",
	},
	{
		Name: K0s, marks: marks{keys: []string{"node.k0sproject.io/"}, version: "+k0s"}, DefaultFlagsOnly: true,
		hostProcesses: coreProcesses("--bind-address=127.0.0.1 --port=0"),
		EtcdKeys:      KeyFiles{"/var/lib/k0s/pki/etcd/ca.crt", "/var/lib/k0s/pki/apiserver-etcd-client.crt", "/var/lib/k0s/pki/apiserver-etcd-client.key"},
		expose: settings("set spec.%s.extraArgs.bind-address: 0.0.0.0 in the ClusterConfig", "controllerManager",
			"set spec.storage.etcd.extraArgs.listen-metrics-urls: "+PlainMetricsURL+" in the ClusterConfig"),
	},
	{
		Name: "microk8s", marks: marks{keys: []string{"microk8s.io/cluster", MicroK8sControlPlane}}, SharedRegistry: true,
		hostProcesses: coreProcesses(""),
		Trap:          "As installed, MicroK8s' scheduler and controller-manager answer 403 to every token.",
		TrapFix: "Run `microk8s enable observability`, or set --authentication-kubeconfig and --authorization-kubeconfig to " +
			"${SNAP_DATA}/credentials/scheduler.config in /var/snap/microk8s/current/args/kube-scheduler, and to controller.config in " +
			"args/kube-controller-manager. Then run `snap restart microk8s.daemon-kubelite`.",
	},
	{Name: KOps, marks: marks{keys: []string{"kops.k8s.io/"}}, expose: kOpsSetting},
	{
		Name: "minikube", marks: marks{keys: []string{"minikube.k8s.io/"}},
		expose: settings("run `minikube start --extra-config=%s.bind-address=0.0.0.0`", "controller-manager",
			"run `minikube start --extra-config=etcd.listen-metrics-urls="+PlainMetricsURL+"`"),
	},
	{Name: "kind", marks: marks{providerID: "kind://"}, expose: kubeadmSettings("a ClusterConfiguration under kubeadmConfigPatches")},
	{
		Name: EKS, marks: marks{keys: []string{"eks.amazonaws.com/"}, version: "-eks-"},
		ManagedHint: "From Kubernetes 1.28 EKS serves its metrics through an API. Check it with `kubectl get apiservice v1.metrics.eks.amazonaws.com`, " +
			"and that no webhook blocks it.",
	},
	{
		Name: "gke", marks: marks{keys: []string{"cloud.google.com/gke-"}, version: "-gke."},
		ManagedHint: "Its metrics are in Cloud Monitoring, after `gcloud container clusters update --monitoring=SYSTEM,API_SERVER,SCHEDULER,CONTROLLER_MANAGER`.",
	},
	{
		Name: "aks", marks: marks{keys: []string{"kubernetes.azure.com/cluster"}},
		ManagedHint: "Its metrics are in Azure Monitor: turn on controlplane-kube-scheduler and controlplane-kube-controller-manager " +
			"in ConfigMap kube-system/ama-metrics-settings-configmap.",
	},
	{
		Name: Kubespray,
		expose: settings("set kube_%s_bind_address: 0.0.0.0 in the inventory", "controller_manager",
			"set etcd_metrics_port: 2381 in the inventory (with etcd as pods, etcd_listen_metrics_urls: "+PlainMetricsURL+")"),
	},
	{Name: Kubeadm, expose: kubeadmSettings("the ClusterConfiguration, and apply it with `kubeadm upgrade node`")},
}

func coreProcesses(flags string) func(Versions) map[string]string {
	return func(Versions) map[string]string {
		return map[string]string{component.Scheduler: flags, component.ControllerManager: flags}
	}
}

func rancherKeys(dataDir string) KeyFiles {
	dir := dataDir + "/server/tls/etcd/"
	return KeyFiles{dir + "server-ca.crt", dir + "client.crt", dir + "client.key"}
}
