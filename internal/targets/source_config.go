package targets

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/common/model"
	promdiscovery "github.com/prometheus/prometheus/discovery"
	"github.com/prometheus/prometheus/discovery/targetgroup"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

const sourceConfig = "config"

// configuredTarget is an address from the config file's targets, with Prometheus' labels for it.
type configuredTarget struct {
	from   config.Targets
	labels model.LabelSet
}

func staticGroups(entry config.Targets) (groups []*targetgroup.Group) {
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

func mechanisms(entry config.Targets) (all []promdiscovery.Config) {
	for i := range entry.Files {
		all = append(all, &entry.Files[i])
	}
	for i := range entry.DNS {
		all = append(all, &entry.DNS[i])
	}
	return all
}

// runMechanism runs one of Prometheus' discoverers. Its manager would hide whether each has answered.
func runMechanism(ctx context.Context, mechanism promdiscovery.Config, logger *slog.Logger, cache *kube.Cache[*targetgroup.Group]) {
	registry, failures := prometheus.NewRegistry(), make(chan error, 1)
	discoverer, err := mechanism.NewDiscoverer(promdiscovery.DiscovererOptions{
		Logger:  slog.New(failureHandler{logger.Handler(), failures}),
		Metrics: mechanism.NewDiscovererMetrics(registry, promdiscovery.NewRefreshMetrics(registry)),
	})
	if err != nil {
		cache.Apply(kube.Update[*targetgroup.Group]{Health: kube.Health{Err: err}})
		return
	}
	updates := make(chan []*targetgroup.Group)
	go discoverer.Run(ctx, updates)
	var health kube.Health
	var failedAt time.Time
	for {
		var changes []kube.Change[*targetgroup.Group]
		select {
		case <-ctx.Done():
			return
		case health.Err = <-failures:
			failedAt, health.ValidUntil = time.Now(), time.Time{}
		case groups := <-updates:
			for _, group := range groups {
				changes = append(changes, kube.Change[*targetgroup.Group]{Key: kube.Key{Name: group.Source}, Value: group})
			}
			if now := time.Now(); now.Sub(failedAt) > time.Second { // else it is the rest of the refresh that failed
				health = kube.Health{LastCheck: now, ValidUntil: now.AddDate(1, 0, 0)}
			}
		}
		cache.Apply(kube.Update[*targetgroup.Group]{Changes: changes, Health: health})
	}
}

// failureHandler learns of a discoverer's failures from its log, the only place where it gives their cause.
type failureHandler struct {
	slog.Handler
	failures chan<- error
}

func (h failureHandler) Handle(ctx context.Context, record slog.Record) error {
	if record.Level >= slog.LevelError {
		message := record.Message
		record.Attrs(func(a slog.Attr) bool { message += " " + a.String(); return true })
		select {
		case h.failures <- errors.New(message):
		default:
		}
	}
	return h.Handler.Handle(ctx, record)
}

// fromConfig adds the user's targets. One that the cluster shows too keeps its instance, and is scraped as the user says.
func (s *survey) fromConfig() {
	for _, target := range s.configured {
		label := func(name model.LabelName) string { return text.Label(string(target.labels[name])) }
		address, ok := parseEndpoint(label(model.AddressLabel))
		if !ok {
			s.note("The configured target "+label(model.AddressLabel)+" is not listed: it is not host:port.", "Add the port, and no scheme or path.")
			continue
		}
		l := listener{endpoint: address, auth: cmp.Or(target.from.Auth, authNone), path: label(model.MetricsPathLabel)}
		l.scheme = cmp.Or(label(model.SchemeLabel), target.from.Scheme, map[bool]string{true: schemeHTTP, false: schemeHTTPS}[l.auth == authNone])
		job := cmp.Or(label(model.JobLabel), config.DefaultJob(target.from.Component))
		m := s.withListener(job, address)
		if m == nil {
			at := s.placeOf(address.host)
			m = s.add(&member{
				component: target.from.Component, job: job, instance: endpoint{at.host, address.port}, node: at.node,
				source: sourceConfig, evidence: "the config file's targets",
			})
			if instance, ok := parseEndpoint(label(model.InstanceLabel)); ok {
				m.instance = instance
			}
		}
		m.listeners, m.userLabels = slices.Insert(slices.Clone(m.listeners), 0, l), userLabels(target.labels)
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
