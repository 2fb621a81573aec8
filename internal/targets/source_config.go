package targets

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/common/model"
	"github.com/prometheus/prometheus/discovery/targetgroup"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

// configuredTarget is an address from the config file's targets, with Prometheus' labels for it.
type configuredTarget struct {
	from   *config.Targets
	labels model.LabelSet
}

// groupCache holds target groups by the file or DNS name that they came from.
type groupCache = kube.Cache[[]*targetgroup.Group]

// configSourceOf names the part of the config's targets that is about one component.
func configSourceOf(name string) string { return configSource + "/" + name }

func readConfigured(r *readers, c *cluster) {
	for i := range c.config.Targets {
		entry := &c.config.Targets[i]
		groups := staticGroups(entry)
		// A reader is keyed by its settings, so that a reload keeps what has not changed.
		follow := func(settings string, run func(context.Context, *groupCache)) {
			key := readerKey{name: settings}
			cache := cacheOf(r, key, run)
			found, freshness := cache.Read()
			groups = append(groups, slices.Concat(found...)...)
			r.reported = append(r.reported, reportedReader{r.source.name, cache.Freshness})
			if !freshness.Synced() {
				r.unread[configSourceOf(entry.Component)] = true
			}
			if !freshness.Synced() && freshness.Err == nil {
				r.await(key, r.source.deadline)
			}
		}
		for _, files := range entry.Files {
			for _, pattern := range files.Files {
				interval := min(time.Duration(files.RefreshInterval), fileInterval)
				follow(fmt.Sprintln("file", pattern, interval), func(ctx context.Context, cache *groupCache) { followFiles(ctx, pattern, interval, cache, r.logger) })
			}
		}
		for _, lookup := range entry.DNS {
			for _, name := range lookup.Names {
				one := lookup
				one.Names = []string{name}
				follow(fmt.Sprintln("dns", one), func(ctx context.Context, cache *groupCache) { followDNS(ctx, one, cache, r.logger) })
			}
		}
		for _, group := range groups {
			for _, labels := range group.Targets {
				c.configured = append(c.configured, configuredTarget{entry, group.Labels.Merge(labels)})
			}
		}
	}
}

func staticGroups(entry *config.Targets) (groups []*targetgroup.Group) {
	for _, static := range entry.Static {
		group := &targetgroup.Group{Labels: model.LabelSet{}}
		for name, value := range static.Labels {
			group.Labels[model.LabelName(name)] = model.LabelValue(value)
		}
		for _, address := range static.Targets {
			group.Targets = append(group.Targets, model.LabelSet{model.AddressLabel: model.LabelValue(address)})
		}
		groups = append(groups, group)
	}
	return groups
}

// freshnessAfter returns a reader's freshness after an attempt. Unlike a lost connection to the API, a failure counts at once.
func freshnessAfter(cache *groupCache, interval time.Duration, err error) kube.Freshness {
	if err != nil {
		return kube.Freshness{LastCheck: cache.Freshness().LastCheck, Err: err}
	}
	return kube.Freshness{}.Succeeded(time.Now(), max(interval, time.Minute))
}

// addConfigured adds the user's targets. One that the cluster shows too keeps its instance, and is scraped as the user says.
func addConfigured(b *builder) {
	for _, target := range b.configured {
		label := func(name model.LabelName) string { return text.Label(string(target.labels[name])) }
		address, ok := netaddr.ParseEndpoint(label(model.AddressLabel))
		if !ok {
			b.note("The configured target "+label(model.AddressLabel)+" is not listed: it is not host:port.", "Add the port, and no scheme or path.")
			continue
		}
		l := listener{Endpoint: address, Scheme: netaddr.HTTPS, Auth: cmp.Or(target.from.Auth, component.AuthNone), Path: label(model.MetricsPathLabel)}
		if l.Auth == component.AuthNone {
			l.Scheme = netaddr.HTTP
		}
		l.Scheme = cmp.Or(label(model.SchemeLabel), target.from.Scheme, l.Scheme)
		job := cmp.Or(label(model.JobLabel), component.Job(target.from.Component))
		m := b.WithListener(job, address, SourceConfig)
		if m == nil {
			at := b.HostOf(address.Host)
			instance, ok := netaddr.ParseEndpoint(label(model.InstanceLabel))
			if !ok {
				instance = netaddr.Endpoint{Host: at.Address, Port: address.Port}
			}
			m = b.Add(&member{
				Component: target.from.Component, Job: job, Instance: instance, Node: at.Node, Source: SourceConfig, Evidence: "the config file's targets",
			})
		}
		m.PreferListener(l)
		m.UserLabels = userLabels(target.labels)
	}
}

// userLabels become meta labels: on a series, one that differs between members would break etcd's quorum alerts.
func userLabels(labels model.LabelSet) map[string]string {
	own := map[string]string{}
	for name, value := range labels {
		if !strings.HasPrefix(string(name), "__") && name != model.JobLabel && model.LegacyValidation.IsValidLabelName(string(name)) {
			own[string(name)] = text.Label(string(value))
		}
	}
	return own
}
