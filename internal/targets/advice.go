package targets

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/distribution"
)

const plainPortWarning = " That port has no authentication or encryption, so let only Prometheus and the exporter reach it."

// advise says why a target is hard to scrape and what to change, or nothing.
func (r *router) advise(m *member, t Target, c candidate) (cause, fix string) {
	who := t.Job + " on " + cmp.Or(t.Node, m.Instance.Host)
	switch {
	case t.Problem == component.ProblemMissing:
		return who + " is missing: the Node lacks " + t.Evidence + ".",
			"On that Node, restore its static pod's manifest and read the kubelet's log. If it was removed on purpose, " +
				"name it under exclude_targets: in the config file, or remove the Node's role label."
	case t.Problem == component.ProblemUnreachable:
		return r.adviseUnreachable(who, m, t, c)
	case t.Problem == component.ProblemLoopback && len(m.Listeners) > 0:
		return fmt.Sprintf("%s listens only on %s.", who, m.Listeners[0].LocalURL().Endpoint), r.relayOrExpose(m)
	case t.Problem == component.ProblemLoopback:
		return who + " is known only through a relay that no longer serves it.", r.relayOrExpose(m)
	case t.Auth != component.AuthClientCert || t.Route == component.RouteRelay || m.Component != component.Etcd:
		return "", ""
	case r.Distribution.Name == distribution.OpenShift:
		return who + " needs a client certificate.", "Give Prometheus the certificate in Secret openshift-etcd-operator/etcd-metric-client."
	default:
		return who + " needs a client certificate, which is also a key to all of the cluster's data.",
			"Turn on the relay with the chart's values `relay.enabled=true` and, where etcd is no pod, `relay.etcdCerts.enabled=true`. " +
				"Or open its metrics port: " + r.exposeSetting(m)
	}
}

// adviseUnreachable knows only the route. The status shows it unless a dead Node or pod explains the silence.
func (r *router) adviseUnreachable(who string, m *member, t Target, c candidate) (cause, fix string) {
	cause = fmt.Sprintf("%s does not answer at %s: %v.", who, t.Address, c.err)
	const network = "Check that it runs, and that no firewall or NetworkPolicy closes that port to the exporter and Prometheus."
	switch {
	case errors.Is(c.err, errRelayUpstream):
		return fmt.Sprintf("%s does not answer the relay at %s.", who, t.Address), "Check that it runs. A scrape of " + t.URL() + " names the cause."
	case c.relayDown:
		return fmt.Sprintf("%s is scraped through the relay at %s, which does not answer: %v.", who, t.Address, c.err),
			"Check that relay, and that the exporter may reach its port."
	case m.Component == component.Relay && strings.Contains(c.err.Error(), "x509:"): // a probe keeps only its error's text
		return fmt.Sprintf("%s is refused at %s: %v.", who, t.Address, c.err),
			"Check what listens on that port, and that the relay's certificate has the CA and the name that the exporter is given."
	case m.Component == component.Etcd && r.Distribution.EtcdUnreachableHint != "":
		return cause, r.Distribution.EtcdUnreachableHint + " " + network
	case m.PortsAssumed && m.Component != component.Etcd:
		return cause, "Check that it runs. Its flags cannot be seen, so this is its default port, and it may listen only on loopback. " + r.relayOrExpose(m)
	default:
		return cause, network
	}
}

// relayOrExpose returns the two fixes for a member that listens only on loopback.
func (r *router) relayOrExpose(m *member) string {
	setting := r.exposeSetting(m)
	switch {
	case m.Replica && !m.Node.Owns(m.Instance.Host):
		return strings.ToUpper(setting[:1]) + setting[1:] // a relay cannot enter a pod's network
	case m.Node == nil:
		return "Run a relay on that host and name it under relays: in the config file, or " + setting
	case r.relayOn(m.Node) == nil:
		return "Turn on the relay with the chart's value `relay.enabled=true`, or " + setting
	case !r.Probing:
		return "A relay runs on that Node. Turn probes on, so that it is asked what it serves."
	default:
		return "The relay on that Node does not serve it. Check that relay and read its log, or " + setting
	}
}

// exposeSetting returns the end of a sentence: the setting that opens a member's listener on this distribution.
func (r *router) exposeSetting(m *member) string {
	instance := distribution.Instance{Component: m.Component, Job: m.Job, IsPod: m.Source == SourcePod, BindFlag: "bind-address", HasJob: r.HasJob}
	// Before Kubernetes 1.22 a component may have only its plain port, as on k3s, and --bind-address does not move that.
	plain := component.IsCore(m.Component) && len(m.Listeners) > 0 && m.Listeners[0].Scheme == netaddr.HTTP
	if plain {
		instance.BindFlag = "address"
	}
	if m.Node != nil {
		instance.Versions = m.Node.Versions
	}
	setting := r.Distribution.ExposeSetting(instance)
	switch {
	case setting != "" && !m.Replica:
	case m.Job == component.EtcdJob:
		setting = "start it with --listen-metrics-urls=" + distribution.PlainMetricsURL
	case m.Component == component.Etcd:
		setting = "start it with --listen-metrics-urls on a port of its own, and list that under targets: in the config file with the label job: " + m.Job
	case m.Component == component.ClusterAutoscaler:
		setting = "start it with --address=:8085"
	default:
		setting = "start it with --" + instance.BindFlag + "=0.0.0.0"
	}
	if plain || m.Component == component.Etcd {
		return setting + "." + plainPortWarning
	}
	return setting + "."
}
