// Package targets finds every scheduler, controller-manager and etcd member,
// chooses how each can be scraped, and serves the result as Prometheus HTTP SD.
//
// Each source_ file turns one kind of evidence into members. survey merges
// them, and route makes a Target of each. Those steps do no I/O.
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

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/readiness"
	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

const (
	scheduler              = "kube-scheduler"
	controllerManager      = "kube-controller-manager"
	etcd                   = "etcd"
	apiServer              = "kube-apiserver"
	cloudControllerManager = "cloud-controller-manager"
	clusterAutoscaler      = "cluster-autoscaler"
	relay                  = "relay"
	kubelet                = "kubelet"

	etcdJob         = "kube-etcd"
	sourceCandidate = "candidate"

	routeDirect    = "direct"
	routeRelay     = "relay"
	routeAPIServer = "apiserver"
	routeNone      = "none"

	authToken      = "token"
	authNone       = "none"
	authClientCert = "client-cert"

	problemLoopback    = "loopback"
	problemUnreachable = "unreachable"
	problemMissing     = "missing"

	schemeHTTP  = "http"
	schemeHTTPS = "https"
	metricsPath = "/metrics"
	metaPrefix  = "__meta_control_plane_"
)

var (
	// components is in the order of the list.
	components        = []string{scheduler, controllerManager, etcd, apiServer, cloudControllerManager, clusterAutoscaler, relay, kubelet}
	defaultComponents = components[:3]
	auths             = []string{authToken, authNone, authClientCert}
	routes            = []string{routeDirect, routeRelay, routeAPIServer, routeNone}
)

// Target is one instance of a component, and the way to its metrics.
type Target struct {
	Component string
	Job       string
	Instance  string // host:port of the component itself, whatever the route
	Node, Pod string
	Namespace string // of its pod

	PodStatus  readiness.Pod  // zero if it has no pod
	NodeStatus readiness.Node // zero if it has no Node
	// Answers says that the last probe of it, or a relay's, was answered.
	Answers bool
	// RelayTLS is how to dial its relay, on that route.
	RelayTLS promconfig.TLSConfig

	Scheme, Address, Path string // where to scrape
	Route, Auth, Problem  string

	Source     string // the kind of evidence, as in the source label
	Evidence   string // the evidence itself, in words
	Cause, Fix string // why it is hard to scrape, if it is

	election       electionMode
	hostnames      []string
	distribution   string
	sharedRegistry bool
	userLabels     map[string]string
	failingSince   time.Time
}

// URL returns where Prometheus is told to scrape.
func (t Target) URL() string { return t.Scheme + "://" + t.Address + t.Path }

// Default reports whether /sd lists the target when no component is asked for.
func (t Target) Default() bool { return slices.Contains(defaultComponents, t.Component) }

// Unelected reports whether the instance acts without holding a lock.
func (t Target) Unelected() bool { return t.election == unelected }

// Elects reports whether the instance is known to contend for its component's usual lock.
func (t Target) Elects() bool { return t.election == elects }

// series is what tells one target's samples from another's.
type series struct{ job, instance string }

func (t Target) series() series { return series{t.Job, t.Instance} }

func compareTargets(a, b Target) int {
	if a.Component != b.Component {
		return cmp.Compare(slices.Index(components, a.Component), slices.Index(components, b.Component))
	}
	return cmp.Or(cmp.Compare(a.Job, b.Job), cmp.Compare(a.Instance, b.Instance))
}

// Group returns the target as Prometheus takes it.
func (t Target) Group() *targetgroup.Group {
	labels := model.LabelSet{
		model.JobLabel:                 model.LabelValue(t.Job),
		model.InstanceLabel:            model.LabelValue(t.Instance),
		model.SchemeLabel:              model.LabelValue(t.Scheme),
		model.MetricsPathLabel:         model.LabelValue(t.Path),
		metaPrefix + "component":       model.LabelValue(t.Component),
		metaPrefix + "node":            model.LabelValue(t.Node),
		metaPrefix + "pod":             model.LabelValue(t.Pod),
		metaPrefix + "source":          model.LabelValue(t.Source),
		metaPrefix + "distribution":    model.LabelValue(t.distribution),
		metaPrefix + "shared_registry": model.LabelValue(strconv.FormatBool(t.sharedRegistry)),
		metaPrefix + "route":           model.LabelValue(t.Route),
		metaPrefix + "auth":            model.LabelValue(t.Auth),
		metaPrefix + "problem":         model.LabelValue(t.Problem),
	}
	if t.Source == sourceCandidate {
		labels[metaPrefix+"namespace"] = model.LabelValue(t.Namespace)
	}
	for name, value := range t.userLabels {
		labels[model.LabelName(metaPrefix+"label_"+name)] = model.LabelValue(value)
	}
	return &targetgroup.Group{Source: t.Job + "/" + t.Instance, Targets: []model.LabelSet{{model.AddressLabel: model.LabelValue(t.Address)}}, Labels: labels}
}

// fromGroup is the reverse of group. It checks nothing.
func fromGroup(group *targetgroup.Group) Target {
	label := func(name model.LabelName) string { return text.Label(string(group.Labels[name])) }
	t := Target{
		Job:            label(model.JobLabel),
		Instance:       label(model.InstanceLabel),
		Scheme:         label(model.SchemeLabel),
		Path:           label(model.MetricsPathLabel),
		Component:      label(metaPrefix + "component"),
		Node:           label(metaPrefix + "node"),
		Pod:            label(metaPrefix + "pod"),
		Source:         label(metaPrefix + "source"),
		distribution:   label(metaPrefix + "distribution"),
		sharedRegistry: label(metaPrefix+"shared_registry") == "true",
		Route:          label(metaPrefix + "route"),
		Auth:           label(metaPrefix + "auth"),
		Problem:        label(metaPrefix + "problem"),
		userLabels:     map[string]string{},
	}
	for name := range group.Labels {
		if own, ok := strings.CutPrefix(string(name), metaPrefix+"label_"); ok {
			t.userLabels[own] = label(name)
		}
	}
	if len(group.Targets) == 1 {
		t.Address = string(group.Targets[0][model.AddressLabel])
	}
	return t
}

// validate holds what every listed target must satisfy, whichever source it came from.
func (t Target) validate() error {
	switch {
	case !slices.Contains(components, t.Component) || !slices.Contains(routes, t.Route) || !slices.Contains(auths, t.Auth) || t.Job == "" || t.Instance == "":
		return errors.New("it lacks this program's labels")
	default:
		return t.validateURL()
	}
}

func (t Target) validateURL() error {
	switch {
	case t.Scheme != schemeHTTPS && (t.Scheme != schemeHTTP || t.Auth != authNone):
		return fmt.Errorf("auth %s cannot go with scheme %q", t.Auth, t.Scheme)
	case !strings.HasPrefix(t.Path, "/"):
		return fmt.Errorf("path %q does not start with a slash", t.Path)
	default:
		return config.Address(t.Address).Validate()
	}
}
