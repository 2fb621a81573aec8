// Package distribution holds what is known of each way to install Kubernetes: how to recognise it,
// what it runs outside pods, and which setting opens a component to other hosts. The data is in table.go.
package distribution

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Distribution is a way to install Kubernetes.
type Distribution struct {
	Name  string
	marks marks

	// ManagedHint, unless empty, says that a cloud runs the control plane, and where its metrics are.
	ManagedHint string
	// hostProcesses gives, by component, the flags of what runs on control-plane Nodes but not as a pod.
	hostProcesses func(Versions) map[string]string
	// DefaultFlagsOnly says that users often change those flags, which the API does not show.
	DefaultFlagsOnly bool
	// SharedRegistry says that the components are one process, so that every port repeats every series.
	SharedRegistry bool
	// EtcdKeys are for the relay, where no pod names any.
	EtcdKeys KeyFiles

	// expose returns the setting that lets other hosts scrape an instance, or "".
	expose func(Instance) string
	// EtcdUnreachableHint is a usual reason why its etcd does not answer.
	EtcdUnreachableHint string
	// Trap and TrapFix describe a fault of a default install that discovery cannot detect.
	Trap, TrapFix string
}

// marks are what a distribution leaves on its Nodes. Any one identifies it.
type marks struct {
	keys       []string // the start of a label's or annotation's key
	version    string   // part of the kubelet's version
	osImage    string   // the start of the OS image
	providerID string   // the start of the provider ID
}

// KeyFiles are the paths of a CA, a client certificate and its key.
type KeyFiles struct{ CA, Cert, Key string }

// Versions are the minor versions on a Node. Each is 0 if unknown.
type Versions struct{ Kubelet, Talos int }

// Instance is what decides which setting exposes a component.
type Instance struct {
	Component, Job string
	IsPod          bool
	BindFlag       string // the flag that moves a Kubernetes component's listener
	Versions       Versions
	HasJob         func(job string) bool // whether the cluster has that job too
}

// Of returns the name of the distribution that marked a Node, or "".
func Of(n *corev1.Node) string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(n.Labels)), maps.Keys(n.Annotations))
	starts := func(s, prefix string) bool { return prefix != "" && strings.HasPrefix(s, prefix) }
	hasKey := func(prefix string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return starts(key, prefix) })
	}
	for _, d := range table {
		if slices.ContainsFunc(d.marks.keys, hasKey) ||
			(d.marks.version != "" && strings.Contains(n.Status.NodeInfo.KubeletVersion, d.marks.version)) ||
			starts(n.Status.NodeInfo.OSImage, d.marks.osImage) || starts(n.Spec.ProviderID, d.marks.providerID) {
			return d.Name
		}
	}
	return ""
}

// Pick returns the most specific distribution of which there is evidence. A cloud's marks also
// occur on clusters that users run themselves, on its machines or its builds, so selfRun rules the clouds out.
func Pick(evidence map[string]bool, selfRun bool) Distribution {
	for _, d := range table {
		if evidence[d.Name] && (!d.Managed() || !selfRun) {
			return d
		}
	}
	return Distribution{Name: Unknown}
}

// Managed reports whether a cloud runs the control plane.
func (d Distribution) Managed() bool { return d.ManagedHint != "" }

// HostProcess returns the default flags of a component, if it runs on control-plane Nodes but not as a pod.
func (d Distribution) HostProcess(component string, versions Versions) (flags string, ok bool) {
	if d.hostProcesses != nil {
		flags, ok = d.hostProcesses(versions)[component]
	}
	return flags, ok
}

// ExposeSetting returns the setting that lets other hosts scrape an instance, or "" if the distribution has none.
func (d Distribution) ExposeSetting(i Instance) string {
	if d.expose == nil {
		return ""
	}
	return d.expose(i)
}

// VersionsOf reads a Node's versions.
func VersionsOf(n *corev1.Node) Versions {
	info := n.Status.NodeInfo
	return Versions{Kubelet: Minor(info.KubeletVersion), Talos: Minor(strings.TrimPrefix(info.OSImage, "Talos ("))}
}

var versionOne = regexp.MustCompile(`^v?1\.(\d{1,3})\b`)

// Minor returns 34 for v1.34.2, and 0 for what is no such version.
func Minor(version string) int {
	match := versionOne.FindStringSubmatch(version)
	if match == nil {
		return 0
	}
	minor, _ := strconv.Atoi(match[1])
	return minor
}
