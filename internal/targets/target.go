package targets

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	promconfig "github.com/prometheus/common/config"
	"github.com/prometheus/common/model"
	"github.com/prometheus/prometheus/discovery/targetgroup"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

// metricsPath is the usual one.
const metricsPath = "/metrics"

// The values of Target.Source.
const (
	SourcePod          = "pod"
	SourceNode         = "node"
	SourceEtcdMembers  = "etcd-members"
	SourceRelay        = "relay"
	SourceEtcdServers  = "etcd-servers"
	SourceKubeadm      = "kubeadm-config"
	SourceFlagz        = "flagz"
	SourceEtcdMetrics  = "etcd-metrics"
	SourceAPIEndpoints = "api-endpoints"
	SourceEKS          = "eks-metrics"
	SourceConfig       = "config"
	SourceCandidate    = "candidate" // an operator's pod
)

// Target is one instance of a component, and the route to its metrics.
type Target struct {
	Component string
	Job       string
	Instance  string // host:port of the component itself, whatever the route
	Node, Pod string
	Namespace string   // of its pod
	Hostnames []string // what its host calls itself
	Aliases   []string // the other names and addresses at which it is reached

	PodStatus  kube.PodStatus  // zero if it has no pod
	NodeStatus kube.NodeStatus // zero if it has no Node
	// Answers says that the last probe of it, or a relay's, was answered.
	Answers bool
	// RelayTLS is how to dial its relay, on that route.
	RelayTLS promconfig.TLSConfig
	// RelayOutdated says why the relay that it is, or is scraped through, cannot be asked about it.
	RelayOutdated error

	Scheme, Address, Path string // where to scrape
	Route, Auth, Problem  string

	Source     string // the kind of evidence, as in the source label
	Evidence   string // the evidence itself, in words
	Cause, Fix string // why it is hard to scrape, if it is

	Distribution   string
	SharedRegistry bool // its port also has the series of other components
	UserLabels     map[string]string

	election     electionMode
	failingSince time.Time
}

// URL returns where Prometheus is told to scrape.
func (t Target) URL() string { return t.Scheme + "://" + t.Address + t.Path }

// Default reports whether /sd lists the target when no component is asked for.
func (t Target) Default() bool { return slices.Contains(component.Default, t.Component) }

// OfControlPlane reports whether the verdicts on the control plane rest on the instance.
func (t Target) OfControlPlane() bool { return component.IsControlPlane(t.Component) }

// Unelected reports whether the instance acts without holding a lock.
func (t Target) Unelected() bool { return t.election == unelected }

// Elects reports whether the instance is known to contend for its component's usual lock.
func (t Target) Elects() bool { return t.election == elects }

// Key is what tells one target's series from another's.
type Key struct{ Job, Instance string }

// Key returns the target's key.
func (t Target) Key() Key { return Key{t.Job, t.Instance} }

// keyOf returns the key that a member's target has.
func keyOf(m *member) Key { return Key{text.Label(m.Job), text.Label(m.Instance.String())} }

// compareTargets is the order of the list.
func compareTargets(a, b Target) int {
	if a.Component != b.Component {
		return cmp.Compare(slices.Index(component.All, a.Component), slices.Index(component.All, b.Component))
	}
	return cmp.Or(cmp.Compare(a.Job, b.Job), cmp.Compare(a.Instance, b.Instance))
}

const (
	meta            = component.MetaPrefix
	userLabelPrefix = meta + "label_"
)

// Group returns the target as Prometheus takes it.
func (t Target) Group() *targetgroup.Group {
	labels := model.LabelSet{
		model.JobLabel:           model.LabelValue(t.Job),
		model.InstanceLabel:      model.LabelValue(t.Instance),
		model.SchemeLabel:        model.LabelValue(t.Scheme),
		model.MetricsPathLabel:   model.LabelValue(t.Path),
		meta + "component":       model.LabelValue(t.Component),
		meta + "node":            model.LabelValue(t.Node),
		meta + "pod":             model.LabelValue(t.Pod),
		meta + "source":          model.LabelValue(t.Source),
		meta + "distribution":    model.LabelValue(t.Distribution),
		meta + "shared_registry": model.LabelValue(strconv.FormatBool(t.SharedRegistry)),
		meta + "route":           model.LabelValue(t.Route),
		meta + "auth":            model.LabelValue(t.Auth),
		meta + "problem":         model.LabelValue(t.Problem),
	}
	if t.Source == SourceCandidate {
		labels[meta+"namespace"] = model.LabelValue(t.Namespace)
	}
	for name, value := range t.UserLabels {
		labels[model.LabelName(userLabelPrefix+name)] = model.LabelValue(value)
	}
	return &targetgroup.Group{
		Source: t.Job + "/" + t.Instance, Labels: labels,
		Targets: []model.LabelSet{{model.AddressLabel: model.LabelValue(t.Address)}},
	}
}

// fromGroup is the reverse of Group. It checks nothing.
func fromGroup(group *targetgroup.Group) Target {
	label := func(name model.LabelName) string { return text.Label(string(group.Labels[name])) }
	t := Target{
		Job:            label(model.JobLabel),
		Instance:       label(model.InstanceLabel),
		Scheme:         label(model.SchemeLabel),
		Path:           label(model.MetricsPathLabel),
		Component:      label(meta + "component"),
		Node:           label(meta + "node"),
		Pod:            label(meta + "pod"),
		Source:         label(meta + "source"),
		Distribution:   label(meta + "distribution"),
		SharedRegistry: label(meta+"shared_registry") == "true",
		Route:          label(meta + "route"),
		Auth:           label(meta + "auth"),
		Problem:        label(meta + "problem"),
		UserLabels:     map[string]string{},
	}
	for name := range group.Labels {
		if own, ok := strings.CutPrefix(string(name), userLabelPrefix); ok {
			t.UserLabels[own] = label(name)
		}
	}
	if len(group.Targets) == 1 {
		t.Address = string(group.Targets[0][model.AddressLabel])
	}
	return t
}

// Validate holds what every target of the control plane must satisfy, whichever source it came from.
func (t Target) Validate() error {
	if !component.IsKnown(t.Component) || !slices.Contains(component.Routes, t.Route) || !slices.Contains(component.Auths, t.Auth) || t.Job == "" || t.Instance == "" {
		return errors.New("it lacks this program's labels")
	}
	return t.ValidateURL()
}

// ValidateURL checks that the target may be scraped, and that no credential would travel in the clear.
func (t Target) ValidateURL() error {
	switch {
	case t.Scheme != netaddr.HTTPS && (t.Scheme != netaddr.HTTP || t.Auth != component.AuthNone):
		return fmt.Errorf("auth %s cannot go with scheme %q", t.Auth, t.Scheme)
	case !strings.HasPrefix(t.Path, "/"):
		return fmt.Errorf("path %q does not start with a slash", t.Path)
	default:
		return config.Address(t.Address).Validate()
	}
}
