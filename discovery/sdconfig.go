package discovery

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	promconfig "github.com/prometheus/common/config"
	promdiscovery "github.com/prometheus/prometheus/discovery"
	"github.com/prometheus/prometheus/discovery/targetgroup"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

// SDConfig is a mechanism for Prometheus' discovery manager. Its targets have the labels that /sd gives them.
// To read it from YAML, as control_plane_sd_configs, pass one to Prometheus' RegisterConfig.
type SDConfig struct {
	// KubeConfig is the path of a kubeconfig. If it is empty, the pod's own cluster is used, else kubectl's.
	KubeConfig string `yaml:"kubeconfig_file,omitempty"`
	// Components selects components. The default is the scheduler, the controller-manager and etcd.
	Components []string `yaml:"components,omitempty"`
	// Auth keeps only the targets that these credentials can scrape. The default is all targets.
	Auth []string `yaml:"auth,omitempty"`

	Options `yaml:",inline"`
}

// Name returns the mechanism's name.
func (*SDConfig) Name() string { return "control_plane" }

// SetDirectory makes relative paths start at the folder of Prometheus' config file.
func (c *SDConfig) SetDirectory(dir string) {
	c.KubeConfig, c.File = promconfig.JoinDir(dir, c.KubeConfig), promconfig.JoinDir(dir, c.File)
}

// NewDiscovererMetrics returns the mechanism's metrics. It has none.
func (*SDConfig) NewDiscovererMetrics(prometheus.Registerer, promdiscovery.RefreshMetricsInstantiator) promdiscovery.DiscovererMetrics {
	return &promdiscovery.NoopDiscovererMetrics{}
}

// NewDiscoverer checks the config and loads the kubeconfig. The discoverer sends nothing
// before the first full list, and afterwards an empty group for each target that has gone.
func (c *SDConfig) NewDiscoverer(opts promdiscovery.DiscovererOptions) (promdiscovery.Discoverer, error) {
	filter := targets.Filter{Components: c.Components, Auths: c.Auth}
	if err := filter.Validate(); err != nil {
		return nil, err
	}
	if slices.Contains(c.Components, ComponentKubelet) && !c.Kubelets {
		return nil, errors.New("component kubelet needs the option Kubelets")
	}
	cfg, namespace, err := kube.LoadConfig(kube.Options{Kubeconfig: c.KubeConfig})
	if err != nil {
		return nil, err
	}
	options := c.Options
	options.RelayNamespace = cmp.Or(options.RelayNamespace, namespace)
	d, err := NewForConfig(cfg, options, opts.Logger)
	if err != nil {
		return nil, err
	}
	return groupSender{d, filter}, nil
}

// groupSender is Prometheus' Discoverer.
type groupSender struct {
	*Discoverer
	filter targets.Filter
}

func (s groupSender) Run(ctx context.Context, up chan<- []*targetgroup.Group) {
	go s.inner.Run(ctx)
	var sent map[string]*targetgroup.Group // nil before the first list
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.news:
		}
		snapshot := s.inner.Snapshot()
		if !snapshot.Synced && !snapshot.Saved {
			continue
		}
		update, current := s.groups(snapshot, sent)
		if reflect.DeepEqual(current, sent) {
			continue
		}
		select {
		case <-ctx.Done():
			return
		case up <- update:
			sent = current
		}
	}
}

// groups returns what to send, and what the receiver then holds, by source.
func (s groupSender) groups(snapshot *targets.Snapshot, sent map[string]*targetgroup.Group) (update []*targetgroup.Group, current map[string]*targetgroup.Group) {
	current = map[string]*targetgroup.Group{}
	for _, t := range snapshot.Targets {
		if s.filter.Keeps(t) {
			group := t.Group()
			update, current[group.Source] = append(update, group), t.Group() // a copy, since the receiver may change its own
		}
	}
	for source := range sent {
		if current[source] == nil {
			update = append(update, &targetgroup.Group{Source: source})
		}
	}
	return update, current
}
