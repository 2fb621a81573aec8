// Package scrapeconfig writes the Prometheus config that fits one cluster.
package scrapeconfig

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

// Location is where Prometheus finds the exporter.
type Location struct{ Scheme, Address string }

// ServiceIn returns the location of the chart's Service.
func ServiceIn(namespace string) Location {
	return Location{"http", "control-plane-exporter." + namespace + ".svc:10290"}
}

//go:embed scrape.yml.tmpl
var scrapeSource string

var scrapeTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(scrapeSource)) })

// For has a job for each credential that this cluster needs, now or once its relay is on.
func For(found *targets.Snapshot, exporter Location) string {
	var auths []string
	for _, auth := range []string{"token", "none", "client-cert"} {
		if slices.ContainsFunc(found.Targets, func(t targets.Target) bool { return t.Auth == auth || (t.Route == "none" && auth == "token") }) {
			auths = append(auths, auth)
		}
	}
	var b strings.Builder
	_ = scrapeTemplate().Execute(&b, struct { // a Builder cannot fail
		Location
		Auths          []string
		Relays, Shared bool
	}{exporter, auths, slices.ContainsFunc(found.Targets, func(t targets.Target) bool { return t.Component == "relay" }), found.Distribution == "k3s"})
	return b.String()
}
