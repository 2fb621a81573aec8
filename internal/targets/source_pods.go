package targets

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cmdline"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/distribution"
)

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
	status      kube.PodStatus

	etcdManager  bool
	metricsProxy bool // OpenShift's, in front of etcd's metrics
	kubeadmTier  bool
}

func readPods(r *readers, c *cluster) {
	for _, q := range podQueries(c.distribution().Name == distribution.OpenShift) {
		for _, p := range watch(r, q, reducePod) {
			c.addPod(p)
		}
	}
}

// addPod takes each pod once. Of a static pod that has stopped, only the status counts.
func (c *cluster) addPod(p *pod) {
	if seen := c.podStatus[podName{p.component, p.key.Name}]; seen.namespace != p.key.Namespace && len(p.ips) > 0 {
		c.pods = append(c.pods, p)
	}
	c.keepPodStatus(p.component, p.key, p.status)
}

func reducePod(p *corev1.Pod) (*pod, bool) {
	reduced := &pod{
		podKind:     kindOf(p),
		key:         kube.Key{Namespace: p.Namespace, Name: p.Name},
		nodeName:    p.Spec.NodeName,
		ips:         podIPs(p),
		hostNetwork: p.Spec.HostNetwork,
		kubeadmTier: p.Labels["tier"] == "control-plane",
		status:      kube.PodStatusOf(p),
	}
	_, reduced.mirror = p.Annotations[corev1.MirrorPodAnnotationKey]
	if reduced.component == "" || (len(reduced.ips) == 0 && !reduced.mirror) || len(p.Spec.Containers) == 0 {
		return nil, false
	}
	reduced.job = cmp.Or(reduced.job, component.Job(reduced.component))
	container := reduced.readContainer(p)
	image, _, _ := strings.Cut(container.Image, "@")
	reduced.minor = distribution.Minor(image[strings.LastIndex(image, ":")+1:])
	if check := container.LivenessProbe; check != nil && check.HTTPGet != nil {
		reduced.probePort = int(check.HTTPGet.Port.IntVal)
	}
	// kOps' etcd-manager starts etcd on every address, at the port of its own flag.
	metrics := reduced.command.Value("listen-metrics-urls")
	for _, u := range netaddr.ParseURLs(reduced.command.List("client-urls")) {
		reduced.etcdManager = true
		reduced.command.Args = []string{"--listen-client-urls=" + netaddr.Endpoint{Host: "0.0.0.0", Port: u.Port}.URL(u.Scheme).String()}
		if metrics != "" {
			reduced.command.Args = append(reduced.command.Args, "--listen-metrics-urls="+metrics)
		}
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
			ips = append(ips, netaddr.Canonical(ip.IP))
		}
	}
	return ips
}

// readContainer picks the container named for the component, else the first that runs it, else the first.
func (p *pod) readContainer(full *corev1.Pod) (picked *corev1.Container) {
	programs := []string{p.component, strings.TrimPrefix(p.component, "kube-")} // the second as hyperkube calls it
	if p.component == component.Etcd {
		programs = []string{"etcd", "etcd-manager"}
	}
	var pickedIsNamed, pickedRunsIt bool
	for i := range full.Spec.Containers {
		container := &full.Spec.Containers[i]
		command, runsIt := cmdline.FromContainer(full, container, programs...)
		isNamed := slices.Contains(programs, container.Name)
		if picked == nil || cmp.Or(order.TrueFirst(isNamed, pickedIsNamed), order.TrueFirst(runsIt, pickedRunsIt)) < 0 {
			picked, p.command, pickedIsNamed, pickedRunsIt = container, command, isNamed, runsIt
		}
	}
	return picked
}

// addPods lists every replica of a Deployment, and one static pod for each job and Node.
func addPods(b *builder) {
	var members []*member
	for _, p := range b.pods {
		if b.trustsPod(p) {
			members = append(members, b.podMember(p))
		}
	}
	slices.SortStableFunc(members, mostUsualFirst)
	for _, m := range members {
		isRival := func(o *member) bool { return o.Static && o.Job == m.Job && o.NodeName() == m.NodeName() }
		if m.Static && (b.First(isRival) != nil || b.isCopy(m)) {
			b.note(m.Evidence+" has the label of "+m.Job+", but seems to be a second one, so it is not listed.",
				"To scrape it, list it under targets: in the config file, with a job label of its own.")
			continue
		}
		if m.NoListener {
			b.note(m.Job+" on "+m.NodeName()+" has no listener, so it is not listed.", "Remove --secure-port=0, or give it a TCP listener, in "+m.Evidence+".")
		}
		b.Add(m)
	}
}

func (b *builder) podMember(p *pod) *member {
	n := cmp.Or(b.Nodes.AnyNamed(p.nodeName), &node{Name: p.nodeName})
	m := &member{
		Component: p.component, Job: p.job, Node: n, Pod: p.key.Name, Command: b.readableCommand(p),
		Source: SourcePod, Evidence: "pod " + p.key.String(),
		Static: p.mirror, Replica: !p.mirror, MembershipKnown: true,
	}
	at := machine{Address: netaddr.PickIP(p.ips, b.Family)}
	if p.hostNetwork {
		at = machine{Address: cmp.Or(netaddr.PickIP(n.InternalIPs, b.Family), at.Address), Node: n}
	}
	m.ReadFlags(at, cmp.Or(p.minor, n.Versions.Kubelet))
	if p.metricsProxy { // the client certificate that OpenShift hands out is for this port
		m.PreferListener(at.Listen(netaddr.HTTPS, component.AuthClientCert, "", 9979))
	}
	if m.Component == component.Etcd {
		m.Job = b.etcdJobOf(m)
	}
	return m
}

// readableCommand replaces a port that comes from a ConfigMap, a Secret or a script with the best guess.
func (b *builder) readableCommand(p *pod) cmdline.Command {
	command := p.command
	if written := command.Value("secure-port"); written != "" {
		if _, ok := netaddr.ParsePort(written); !ok && p.probePort != 0 {
			command.Args = append(slices.Clone(command.Args), "--secure-port="+strconv.Itoa(p.probePort))
		} else if !ok {
			b.note("The value of --secure-port in pod "+p.key.String()+" cannot be seen, so the default is listed.",
				"If that is wrong, give the address under targets: in the config file.")
		}
	}
	return command
}
