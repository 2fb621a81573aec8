package config

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

// Exporter is the config of serve and status. The zero value is the default.
type Exporter struct {
	Elections  Elections  `yaml:"elections"`
	Autoscaler Autoscaler `yaml:"autoscaler"`
	Etcd       Etcd       `yaml:"etcd"`
	Targets    []Targets  `yaml:"targets"`
	Relays     []Relay    `yaml:"relays"`

	ExcludeTargets Exclusions `yaml:"exclude_targets"`
}

// SetDirectory makes relative paths start at the config file's folder, as they do in Prometheus.
func (e *Exporter) SetDirectory(dir string) {
	for _, targets := range e.Targets {
		for i := range targets.Files {
			targets.Files[i].SetDirectory(dir)
		}
	}
	for i := range e.Relays {
		e.Relays[i].TLS.SetDirectory(dir)
	}
}

// Elections chooses and names the locks.
type Elections struct {
	Include              []Pattern   `yaml:"include"`
	Exclude              []Pattern   `yaml:"exclude"`
	Names                Names       `yaml:"names"`
	Expect               []LockName  `yaml:"expect"`
	LegacyNamespaces     []Namespace `yaml:"legacy_namespaces"`
	MaxLocks             Limit       `yaml:"max_locks"`
	MaxLocksPerNamespace Limit       `yaml:"max_locks_per_namespace"`
	MaxWorkloads         Limit       `yaml:"max_workloads"`
	MaxCandidates        Limit       `yaml:"max_candidates"`
}

// Autoscaler says where the cluster-autoscaler reports.
type Autoscaler struct {
	StatusConfigMap ObjectName `yaml:"status_configmap"`
}

// Etcd tunes the search for etcd's metrics listener.
type Etcd struct {
	// MetricsPorts is nil for the default, and empty for no search.
	MetricsPorts []Port `yaml:"metrics_ports"`
}

// Pattern is an unanchored regular expression.
type Pattern string

// Validate checks the syntax.
func (p Pattern) Validate() error {
	_, err := regexp.Compile(string(p))
	return err
}

// Namespace is the name of one.
type Namespace string

// Validate checks the spelling.
func (n Namespace) Validate() error {
	if len(content.IsDNS1123Label(string(n))) > 0 {
		return fmt.Errorf("%q is no namespace; use lower-case letters, digits and hyphens, and no pattern", n)
	}
	return nil
}

// ObjectName is namespace/name.
type ObjectName string

// Split returns the two parts.
func (o ObjectName) Split() (namespace, name string) {
	namespace, name, _ = strings.Cut(string(o), "/")
	return namespace, name
}

// Validate checks both parts.
func (o ObjectName) Validate() error {
	namespace, name := o.Split()
	if len(content.IsDNS1123Subdomain(name)) > 0 {
		return fmt.Errorf("%q is not namespace/name; write it as in shop/shop-lock", o)
	}
	return Namespace(namespace).Validate()
}

// LockName is the ObjectName of a lock.
type LockName ObjectName

// Validate also refuses the namespace that is never read.
func (l LockName) Validate() error {
	if strings.HasPrefix(string(l), "kube-node-lease/") {
		return errors.New("kube-node-lease holds heartbeats and is never read; remove this entry")
	}
	return ObjectName(l).Validate()
}

// Names gives locks a component name.
type Names map[LockName]string

// Validate checks that no name could be taken for another.
func (n Names) Validate() error {
	owners := map[string]LockName{}
	for _, lock := range slices.Sorted(maps.Keys(n)) {
		name := n[lock]
		if name == "" || strings.Contains(name, "/") || name != text.Label(name) {
			return KeyError{string(lock), fmt.Errorf("%q cannot name %s; use 1 to 256 bytes with no slash", name, lock)}
		}
		if other, taken := owners[name]; taken {
			return KeyError{string(lock), fmt.Errorf("%q names both %s and %s; give each its own name", name, other, lock)}
		}
		owners[name] = lock
	}
	return nil
}

// Limit is a count. Left out, it is 0, which means the default.
type Limit int

// Validate checks the range.
func (l Limit) Validate() error {
	if l < 1 {
		return errors.New("must be 1 or more; leave the key out for the default")
	}
	return nil
}

// Port is a TCP port.
type Port int

// Validate checks the range.
func (p Port) Validate() error {
	if p < 1 || p > 65535 {
		return fmt.Errorf("%d is no port; use 1 to 65535", p)
	}
	return nil
}
