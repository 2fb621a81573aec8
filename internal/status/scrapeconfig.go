package status

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

//go:embed scrapeconfig.yml.tmpl
var scrapeTemplate string

var configTemplate = sync.OnceValue(func() *template.Template {
	indent := func(by int, lines []string) string {
		newline := "\n" + strings.Repeat(" ", by)
		return strings.Join(append([]string{""}, lines...), newline)
	}
	return template.Must(template.New("").Funcs(template.FuncMap{"indent": indent}).Parse(scrapeTemplate))
})

// job is a scrape job. Prometheus shows one credential to all of a job's targets, and trusts them alike.
type job struct {
	Name    string
	Queries []string // of /sd
	Token   bool
	TLS     []string // the lines of tls_config
}

const (
	chartCA    = "ca_file: /etc/prometheus/control-plane-tls/ca.crt"
	chartCert  = "cert_file: /etc/prometheus/control-plane-tls/tls.crt"
	chartKey   = "key_file: /etc/prometheus/control-plane-tls/tls.key"
	clusterCA  = "ca_file: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt"
	skipVerify = "insecure_skip_verify: true"
)

var etcdKeyPair = []string{
	"# FILL IN: these targets are down until you name a certificate that they trust.",
	"# cert_file: /etc/prometheus/etcd/client.crt",
	"# key_file: /etc/prometheus/etcd/client.key",
}

// ScrapeConfig returns the Prometheus jobs that this cluster needs, now or once its relay is on. Its comments say what to fill in.
func ScrapeConfig(found *targets.Snapshot, exporter Location) string {
	jobs := jobsByCredential(found.Targets)
	tokenRelay := slices.ContainsFunc(found.Targets, func(t targets.Target) bool { return viaRelay(t) && t.Auth == component.AuthToken })
	if exporter.Scheme == "https" && exporter.InPod && !tokenRelay { // as the chart's tls.enabled sets things up
		jobs = verifiedJobs(found.Targets)
	}
	var b strings.Builder
	_ = configTemplate().Execute(&b, struct { // a Builder cannot fail
		Location
		Client []string
		Jobs   []job
		Shared bool
	}{exporter, exporter.client(), jobs, slices.ContainsFunc(found.Targets, func(t targets.Target) bool { return t.SharedRegistry })})
	return b.String()
}

func viaRelay(t targets.Target) bool {
	return t.Route == component.RouteRelay || t.Component == component.Relay
}

func jobsByCredential(found []targets.Target) (jobs []job) {
	relays := slices.ContainsFunc(found, func(t targets.Target) bool { return viaRelay(t) || t.Route == component.RouteNone })
	for _, auth := range component.Auths {
		j := job{Name: auth, Queries: []string{"auth=" + auth}, Token: auth == component.AuthToken, TLS: []string{skipVerify}}
		if relays {
			j.Queries = append(j.Queries, "component=relay&auth="+auth)
		}
		if auth == component.AuthClientCert {
			j.TLS = append(j.TLS, etcdKeyPair...)
		}
		if slices.ContainsFunc(found, func(t targets.Target) bool { return t.Auth == auth || t.Route == component.RouteNone && j.Token }) {
			jobs = append(jobs, j)
		}
	}
	return jobs
}

func verifiedJobs(found []targets.Target) (jobs []job) {
	add := func(needed func(targets.Target) bool, j job) {
		if slices.ContainsFunc(found, func(t targets.Target) bool { return (t.Default() || viaRelay(t)) && needed(t) }) {
			jobs = append(jobs, j)
		}
	}
	direct := func(auth string, tls ...string) {
		add(func(t targets.Target) bool { return t.Route == component.RouteDirect && t.Auth == auth && !viaRelay(t) },
			job{auth, []string{"route=direct&auth=" + auth}, auth == component.AuthToken, tls})
	}
	add(func(t targets.Target) bool { return viaRelay(t) || t.Route == component.RouteNone },
		job{"relay", []string{"route=relay", "component=relay"}, false, []string{chartCA, chartCert, chartKey, "server_name: control-plane-relay"}})
	direct(component.AuthNone)
	add(func(t targets.Target) bool { return t.Route == component.RouteAPIServer },
		job{"apiserver", []string{"route=apiserver"}, true, []string{clusterCA, "server_name: kubernetes.default.svc"}})
	direct(component.AuthToken, "# CHECK: a component that signs its own certificate fails this. Set the chart's relay.enabled=true then.", clusterCA)
	direct(component.AuthClientCert, slices.Concat(etcdKeyPair, []string{"# ca_file: /etc/prometheus/etcd/ca.crt"})...)
	return jobs
}

// client returns the settings with which Prometheus calls the exporter.
func (l Location) client() (lines []string) {
	if l.Scheme == "https" {
		lines = []string{"tls_config:", "  " + chartCA}
		if l.InPod {
			lines = append(lines, "  server_name: "+chartName)
		}
		if l.ClientCert {
			lines = append(lines, "  "+chartCert, "  "+chartKey)
		}
	}
	if l.Password {
		lines = append(lines, "basic_auth: {username: FILL_IN, password_file: /etc/prometheus/control-plane-password}")
	}
	return lines
}
