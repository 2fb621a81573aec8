package targets

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cmdline"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/readiness"
)

const (
	sourcePod  = "pod"
	kubeSystem = "kube-system"
)

// podKind is what a pod's label says that it runs.
type podKind struct{ component, job string }

// podKinds is keyed by the value of the label `component` or `k8s-app`.
var podKinds = map[string]podKind{
	scheduler:              {component: scheduler},
	controllerManager:      {component: controllerManager},
	apiServer:              {component: apiServer},
	clusterAutoscaler:      {component: clusterAutoscaler},
	cloudControllerManager: {component: cloudControllerManager},

	"aws-" + cloudControllerManager:       {component: cloudControllerManager},
	"openstack-" + cloudControllerManager: {component: cloudControllerManager},
	"vsphere-" + cloudControllerManager:   {component: cloudControllerManager},

	etcd:                  {component: etcd},
	"etcd-events":         {etcd, etcdJob + "-events"},
	"etcd-manager-main":   {component: etcd},
	"etcd-manager-events": {etcd, etcdJob + "-events"},
	"etcd-manager-cilium": {etcd, etcdJob + "-cilium"},
	"etcd-manager-leases": {etcd, etcdJob + "-leases"},
}

// openShiftPods gives each of OpenShift's namespaces its component and the value of its pods' label `app`.
var openShiftPods = map[string]struct{ component, app string }{
	"openshift-kube-scheduler":          {scheduler, "openshift-kube-scheduler"},
	"openshift-kube-controller-manager": {controllerManager, controllerManager},
	"openshift-kube-apiserver":          {apiServer, "openshift-kube-apiserver"},
	"openshift-etcd":                    {etcd, etcd},
}

// podQueries selects by label, since kube-system can hold thousands of other pods. A selector has no "or".
func podQueries(onOpenShift bool) []kube.Query {
	values := " in (" + strings.Join(slices.Sorted(maps.Keys(podKinds)), ",") + ")"
	queries := []kube.Query{
		{Resource: kube.Pods, Namespace: kubeSystem, Labels: "component" + values},
		{Resource: kube.Pods, Namespace: kubeSystem, Labels: "k8s-app" + values},
		{Resource: kube.Pods, Namespace: kubeSystem, Labels: "app=" + clusterAutoscaler},
	}
	if onOpenShift {
		for _, namespace := range slices.Sorted(maps.Keys(openShiftPods)) {
			queries = append(queries, kube.Query{Resource: kube.Pods, Namespace: namespace, Labels: "app=" + openShiftPods[namespace].app})
		}
	}
	return queries
}

func kindOf(p *corev1.Pod) podKind {
	if known, ok := openShiftPods[p.Namespace]; ok && p.Labels["app"] == known.app {
		return podKind{component: known.component}
	}
	if p.Namespace != kubeSystem {
		return podKind{}
	}
	if p.Labels["app"] == clusterAutoscaler {
		return podKinds[clusterAutoscaler]
	}
	return cmp.Or(podKinds[p.Labels["component"]], podKinds[p.Labels["k8s-app"]])
}

// pod is what discovery keeps of a control-plane pod.
type pod struct {
	podKind
	key         kube.Key
	nodeName    string
	ips         []string
	hostNetwork bool
	mirror      bool
	command     cmdline.Command
	minor       int // of the image's tag
	probePort   int // where the kubelet checks its health
	status      readiness.Pod

	etcdManager  bool
	metricsProxy bool // OpenShift's, in front of etcd's metrics
	kubeadmTier  bool
}

func reducePod(p *corev1.Pod) (*pod, bool) {
	reduced := &pod{
		podKind:     kindOf(p),
		key:         kube.Key{Namespace: p.Namespace, Name: p.Name},
		nodeName:    p.Spec.NodeName,
		ips:         podIPs(p),
		hostNetwork: p.Spec.HostNetwork,
		kubeadmTier: p.Labels["tier"] == "control-plane",
		status:      readiness.OfPod(p),
	}
	if reduced.component == "" || len(reduced.ips) == 0 || len(p.Spec.Containers) == 0 {
		return nil, false
	}
	_, reduced.mirror = p.Annotations[corev1.MirrorPodAnnotationKey]
	reduced.job = cmp.Or(reduced.job, config.DefaultJob(reduced.component))
	container := reduced.readContainer(p)
	image, _, _ := strings.Cut(container.Image, "@")
	reduced.minor = minorOf(image[strings.LastIndex(image, ":")+1:])
	if probe := container.LivenessProbe; probe != nil && probe.HTTPGet != nil {
		reduced.probePort = int(probe.HTTPGet.Port.IntVal)
	}
	// kOps' etcd-manager starts etcd on every address, at the port of its own flag.
	for _, u := range parseURLs(reduced.command.List("client-urls")) {
		reduced.etcdManager = true
		reduced.command.Args = []string{"--listen-client-urls=" + webURL{u.scheme, endpoint{"0.0.0.0", u.port}}.String()}
	}
	reduced.metricsProxy = p.Namespace == "openshift-etcd" &&
		slices.ContainsFunc(p.Spec.Containers, func(c corev1.Container) bool { return c.Name == "etcd-metrics" })
	return reduced, true
}

// podIPs returns none for a pod that has finished.
func podIPs(p *corev1.Pod) (ips []string) {
	if p.Status.Phase == corev1.PodSucceeded || p.Status.Phase == corev1.PodFailed {
		return nil
	}
	for _, ip := range append([]corev1.PodIP{{IP: p.Status.PodIP}}, p.Status.PodIPs...) {
		if ip.IP != "" {
			ips = append(ips, canonical(ip.IP))
		}
	}
	return ips
}

// readContainer picks the container named for the component, else the first that runs it, else the first.
func (p *pod) readContainer(full *corev1.Pod) (picked *corev1.Container) {
	programs := []string{p.component, strings.TrimPrefix(p.component, "kube-")} // the second as hyperkube calls it
	if p.component == etcd {
		programs = []string{etcd, "etcd-manager"}
	}
	best := -1
	for i := range full.Spec.Containers {
		container := &full.Spec.Containers[i]
		command, runsIt := cmdline.FromContainer(full, container, programs...)
		if score := 2*btoi(slices.Contains(programs, container.Name)) + btoi(runsIt); score > best {
			picked, p.command, best = container, command, score
		}
	}
	return picked
}

func (p *pod) fromKubespray() bool {
	return strings.HasPrefix(p.command.Value("etcd-cafile"), kubesprayEtcdDir) ||
		p.command.Value("config") == "/etc/kubernetes/kubescheduler-config.yaml"
}

func (s *survey) fromPods() {
	for _, p := range s.pods {
		if !s.trustsPod(p) {
			continue
		}
		n := cmp.Or(findNode(s.nodes, p.nodeName), findNode(s.others, p.nodeName), &node{name: p.nodeName})
		m := &member{
			component: p.component, job: p.job, node: n, pod: p.key.Name, namespace: p.key.Namespace, command: s.readableCommand(p),
			source: sourcePod, evidence: "pod " + p.key.String(),
			static: p.mirror, replica: !p.mirror, described: true,
		}
		at := place{host: pickIP(p.ips, s.family)}
		if p.hostNetwork {
			at = place{cmp.Or(pickIP(n.internalIPs, s.family), at.host), n}
		}
		if !m.readFlags(at, cmp.Or(p.minor, n.minor)) {
			s.note(fmt.Sprintf("%s on %s has no listener, so it is not listed.", p.job, p.nodeName),
				"Remove --secure-port=0, or give it a TCP listener, in pod "+p.key.String()+".")
			m.silent = true
		}
		if p.metricsProxy { // the client certificate that OpenShift hands out is for this port
			m.listeners = slices.Insert(m.listeners, 0, at.listen(schemeHTTPS, authClientCert, "", 9979))
		}
		if m.component == etcd {
			m.job = s.etcdJobOf(m)
		}
		if m.replica || s.first(func(o *member) bool { return o.static && o.job == m.job && o.node == n }) == nil {
			s.add(m)
		}
	}
}

// readableCommand replaces a port that comes from a ConfigMap, a Secret or a script with the best guess.
func (s *survey) readableCommand(p *pod) cmdline.Command {
	command := p.command
	if written := command.Value("secure-port"); written != "" {
		if _, ok := parsePort(written); !ok && p.probePort != 0 {
			command.Args = append(slices.Clone(command.Args), "--secure-port="+strconv.Itoa(p.probePort))
		} else if !ok {
			s.note("The value of --secure-port in pod "+p.key.String()+" cannot be seen, so the default is listed.",
				"If that is wrong, give the address under targets: in the config file.")
		}
	}
	return command
}
