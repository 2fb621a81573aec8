package election

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

// The components with a name of their own. The first two are core.
const (
	scheduler              = "kube-scheduler"
	controllerManager      = "kube-controller-manager"
	cloudControllerManager = "cloud-controller-manager"
	clusterAutoscaler      = "cluster-autoscaler"
)

const (
	kubeSystem = "kube-system"
	openShift  = "openshift"

	defaultMaxLocks             = 5000
	defaultMaxLocksPerNamespace = 500
)

var openShiftScheduler = kube.Key{Namespace: "openshift-kube-scheduler", Name: scheduler}

var wellKnown = map[kube.Key]string{
	{Namespace: kubeSystem, Name: scheduler}:                        scheduler,
	{Namespace: kubeSystem, Name: controllerManager}:                controllerManager,
	{Namespace: kubeSystem, Name: cloudControllerManager}:           cloudControllerManager,
	{Namespace: kubeSystem, Name: "k3s-" + cloudControllerManager}:  cloudControllerManager,
	{Namespace: kubeSystem, Name: "rke2-" + cloudControllerManager}: cloudControllerManager,
	{Namespace: kubeSystem, Name: clusterAutoscaler}:                clusterAutoscaler,
}

// wellKnownOnOpenShift is in namespaces that a tenant of any other distribution could make.
var wellKnownOnOpenShift = map[kube.Key]string{
	openShiftScheduler: scheduler,
	{Namespace: "openshift-kube-controller-manager", Name: controllerManager}:       controllerManager,
	{Namespace: "openshift-cloud-controller-manager", Name: cloudControllerManager}: cloudControllerManager,
	{Namespace: "openshift-machine-api", Name: clusterAutoscaler}:                   clusterAutoscaler,
}

// IsCore reports whether a cluster cannot work without the component's leader.
func IsCore(component string) bool { return component == scheduler || component == controllerManager }

// Selection decide which locks are tracked, and as what component.
type Selection struct {
	include, exclude []*regexp.Regexp
	names            map[kube.Key]string
	expected         map[kube.Key]bool
	scanned          []string
	distribution     string // empty until discovery has told

	maxLocks, maxLocksPerNamespace int
}

// NewSelection takes a config that has been validated.
func NewSelection(cfg config.Elections, distribution string) Selection {
	r := Selection{
		distribution:         distribution,
		names:                map[kube.Key]string{},
		expected:             map[kube.Key]bool{},
		maxLocks:             cmp.Or(int(cfg.MaxLocks), defaultMaxLocks),
		maxLocksPerNamespace: cmp.Or(int(cfg.MaxLocksPerNamespace), defaultMaxLocksPerNamespace),
	}
	for _, pattern := range cfg.Include {
		r.include = append(r.include, regexp.MustCompile(string(pattern)))
	}
	for _, pattern := range cfg.Exclude {
		r.exclude = append(r.exclude, regexp.MustCompile(string(pattern)))
	}
	for lock, name := range cfg.Names {
		r.names[keyOf(lock)] = name
	}
	for _, lock := range cfg.Expect {
		r.expected[keyOf(lock)] = true
	}
	for _, namespace := range cfg.LegacyNamespaces {
		r.scanned = append(r.scanned, string(namespace))
	}
	return r
}

func keyOf(lock config.LockName) kube.Key {
	namespace, name := config.ObjectName(lock).Split()
	return kube.Key{Namespace: namespace, Name: name}
}

func (r Selection) component(key kube.Key) string {
	if name := cmp.Or(r.names[key], r.wellKnown(key)); name != "" {
		return name
	}
	return text.Label(key.String())
}

func (r Selection) wellKnown(key kube.Key) string {
	if slices.Contains([]string{"", "unknown", openShift}, r.distribution) {
		return cmp.Or(wellKnown[key], wellKnownOnOpenShift[key])
	}
	return wellKnown[key]
}

// privileged reports whether a lock is spared by patterns and limits.
func (r Selection) privileged(key kube.Key) bool {
	return r.wellKnown(key) != "" || r.expected[key] || IsCore(r.names[key])
}

func (r Selection) wants(lock Lock) bool {
	if lock.OnlyIfExpected {
		return r.expected[lock.Key]
	}
	matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString(lock.Key.String()) }
	return r.privileged(lock.Key) ||
		(len(r.include) == 0 || slices.ContainsFunc(r.include, matches)) && !slices.ContainsFunc(r.exclude, matches)
}

// leases selects all but the Nodes' heartbeats, which the server then never sends.
var leases = kube.Query{Resource: kube.Leases, Fields: "metadata.namespace!=kube-node-lease"}

// queries returns what to watch. No object is selected twice.
func (r Selection) queries() map[kube.Query]bool {
	queries := map[kube.Query]bool{leases: true}
	add := func(key kube.Key, resources ...kube.Resource) {
		if slices.Contains(r.scanned, key.Namespace) {
			key.Name = ""
		}
		for _, resource := range resources {
			queries[kube.Query{Resource: resource, Namespace: key.Namespace, Name: key.Name}] = true
		}
	}
	for _, name := range []string{scheduler, controllerManager, cloudControllerManager, clusterAutoscaler} {
		add(kube.Key{Namespace: kubeSystem, Name: name}, kube.Endpoints, kube.ConfigMaps)
	}
	for key := range r.expected {
		add(key, kube.Endpoints, kube.ConfigMaps)
	}
	for _, namespace := range r.scanned {
		add(kube.Key{Namespace: namespace}, kube.Endpoints, kube.ConfigMaps)
	}
	if r.distribution == openShift {
		add(openShiftScheduler, kube.ConfigMaps)
	}
	return queries
}
