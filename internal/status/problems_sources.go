package status

import (
	"errors"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// localFixes are for the sources that do not depend on the API server.
var localFixes = map[string]string{
	"sd-file":        "Make the folder of --sd.file writable, and free some space in it.",
	"history-file":   "Unless that names another fix, make the folder of --history.file writable, and free some space in it.",
	"config-targets": "Check the files and DNS names under targets: in the config file.",
}

func severityOf(s view.Source) Severity {
	if s.Vital() {
		return Critical
	}
	return Warning
}

func (p *problems) ofSources(v view.View) {
	polls := func(s view.Source) bool { return errors.Is(errors.Join(s.Errs...), kube.ErrPolling) }
	if i := slices.IndexFunc(v.Sources, polls); i >= 0 {
		p.add(Warning, Subject{Source: v.Sources[i].Name}, "The watches fail at once, so the objects are listed again and again.",
			"To spare the API server that load, check any proxy before the API server.")
	}
	if v.HistoryDamaged > 0 {
		p.add(Info, Subject{}, Plural(v.HistoryDamaged, "line", "lines")+" of the saved history could not be read. All others were kept.",
			"No action is needed, unless it happens again. Then find out what else writes to the history's file or ConfigMap.")
	}
	outage := v.Sources.APIFails() // then every watch fails for the one reason
	for _, s := range v.Sources {
		if s.Up() || slices.ContainsFunc(s.Errs, kube.IsRefusal) || s.Name == "relays" { // each relay is a target with a problem of its own
			continue
		}
		about, why := Subject{Source: s.Name}, "it has not answered"
		if len(s.Errs) > 0 {
			why = slices.MinFunc(convert(s.Errs, PlainError), strings.Compare)
		}
		cause := "The source " + s.Name + " cannot be read: " + why + "."
		switch {
		case s.Name == election.LeasesSource && slices.ContainsFunc(s.Errs, apierrors.IsUnauthorized):
			p.add(Critical, about, "The API server rejected this program's token or client certificate (401 Unauthorized).",
				"Log in again, or renew the credentials in the kubeconfig. In a pod, check that its ServiceAccount still exists.")
		case s.Name == election.LeasesSource:
			effect := "leaders are unknown"
			if len(v.Discovery.Targets) > 0 {
				effect += " and targets are as last seen"
			}
			p.add(Critical, about, "The API server cannot be read, so "+effect+": "+why+".", "Check the API servers and etcd, then the network between this program and the API server.")
		case localFixes[s.Name] != "":
			p.add(Warning, about, cause, localFixes[s.Name])
		case outage:
		case s.Name == history.ConfigMapSource:
			p.add(Warning, about, "The history will not outlast this pod: "+why+".", "Do what that says, or check the API servers. Until then the history is kept in memory, and nothing is lost.")
		case s.Name == "autoscaler-status":
			p.add(Warning, about, cause, "Check autoscaler.status_configmap in the config file. If that is right, this autoscaler's format is not supported.")
		default:
			p.add(severityOf(s), about, cause, "No action is needed if this passes: the exporter keeps what it last read, and tries again.")
		}
	}
}
