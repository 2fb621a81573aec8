package election

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

const (
	kubeSystem = "kube-system"
	openShift  = "openshift"

	defaultMaxLocks             = 5000
	defaultMaxLocksPerNamespace = 500
)

var openShiftScheduler = kube.Key{Namespace: "openshift-kube-scheduler", Name: component.Scheduler}

var wellKnown = map[kube.Key]string{
	{Namespace: kubeSystem, Name: component.Scheduler}:                        component.Scheduler,
	{Namespace: kubeSystem, Name: component.ControllerManager}:                component.ControllerManager,
	{Namespace: kubeSystem, Name: component.CloudControllerManager}:           component.CloudControllerManager,
	{Namespace: kubeSystem, Name: "k3s-" + component.CloudControllerManager}:  component.CloudControllerManager,
	{Namespace: kubeSystem, Name: "rke2-" + component.CloudControllerManager}: component.CloudControllerManager,
	{Namespace: kubeSystem, Name: component.ClusterAutoscaler}:                component.ClusterAutoscaler,
}

// wellKnownOnOpenShift is in namespaces that a tenant of any other distribution could make.
var wellKnownOnOpenShift = map[kube.Key]string{
	openShiftScheduler: component.Scheduler,
	{Namespace: "openshift-kube-controller-manager", Name: component.ControllerManager}:       component.ControllerManager,
	{Namespace: "openshift-cloud-controller-manager", Name: component.CloudControllerManager}: component.CloudControllerManager,
	{Namespace: "openshift-machine-api", Name: component.ClusterAutoscaler}:                   component.ClusterAutoscaler,
}

// Selection decides which locks are tracked, and as what component.
type Selection struct {
	include, exclude []*regexp.Regexp
	names            map[kube.Key]string
	expected         map[kube.Key]bool
	scanned          []string
	distribution     string // empty until discovery has detected it

	maxLocks, maxLocksPerNamespace int
}

// NewSelection takes a config that has been validated.
func NewSelection(cfg config.Elections, distribution string) Selection {
	s := Selection{
		distribution:         distribution,
		names:                map[kube.Key]string{},
		expected:             map[kube.Key]bool{},
		maxLocks:             cmp.Or(int(cfg.MaxLocks), defaultMaxLocks),
		maxLocksPerNamespace: cmp.Or(int(cfg.MaxLocksPerNamespace), defaultMaxLocksPerNamespace),
	}
	for _, pattern := range cfg.Include {
		s.include = append(s.include, regexp.MustCompile(string(pattern)))
	}
	for _, pattern := range cfg.Exclude {
		s.exclude = append(s.exclude, regexp.MustCompile(string(pattern)))
	}
	for lock, name := range cfg.Names {
		s.names[keyOf(lock)] = name
	}
	for _, lock := range cfg.Expect {
		s.expected[keyOf(lock)] = true
	}
	for _, namespace := range cfg.LegacyNamespaces {
		s.scanned = append(s.scanned, string(namespace))
	}
	return s
}

func keyOf(lock config.LockName) kube.Key {
	namespace, name := config.ObjectName(lock).Split()
	return kube.Key{Namespace: namespace, Name: name}
}

func (s Selection) component(key kube.Key) string {
	if name := cmp.Or(s.names[key], s.wellKnown(key)); name != "" {
		return name
	}
	return text.Label(key.String())
}

func (s Selection) wellKnown(key kube.Key) string {
	if slices.Contains([]string{"", "unknown", openShift}, s.distribution) {
		return cmp.Or(wellKnown[key], wellKnownOnOpenShift[key])
	}
	return wellKnown[key]
}

// privileged reports whether a lock is tracked whatever the patterns and limits say.
func (s Selection) privileged(key kube.Key) bool {
	return s.wellKnown(key) != "" || s.expected[key] || component.IsCore(s.names[key])
}

func (s Selection) wants(key kube.Key, onlyIfExpected bool) bool {
	if onlyIfExpected {
		return s.expected[key]
	}
	matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString(key.String()) }
	return s.privileged(key) ||
		(len(s.include) == 0 || slices.ContainsFunc(s.include, matches)) && !slices.ContainsFunc(s.exclude, matches)
}
