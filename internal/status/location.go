package status

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
)

const (
	chartName = "control-plane-exporter"
	chartPort = "10290"
)

// Location is how Prometheus reaches the exporter.
type Location struct {
	Scheme, Address string
	// Guessed says that no request came by Address, so the reader should check it.
	Guessed bool
	// InPod says that the chart's certificate names are likely to apply.
	InPod bool
	// Password and ClientCert say what the exporter's web config asks of callers.
	Password, ClientCert bool
}

// ServiceIn returns the location of the chart's Service.
func ServiceIn(namespace string) Location {
	return Location{Scheme: "http", Address: chartName + "." + namespace + ".svc:" + chartPort, Guessed: true, InPod: true}
}

var (
	plainAddress = regexp.MustCompile(`^[\w.:\[\]-]+$`)
	// serviceProxy is the path by which the API server passes a request to a Service.
	serviceProxy = regexp.MustCompile(`/api/v1/namespaces/([a-z0-9-]+)/services/(?:https?:)?([a-z0-9-]+)(?::(\d+)|:[a-z0-9-]*)?/proxy/`)
	proxyHeaders = []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Uri"}
)

// LocationOf assumes that Prometheus can come the way that a request came, unless that was
// through a proxy or a port-forward. The namespace is that of the exporter's pod, or empty.
func LocationOf(r *http.Request, namespace string) Location {
	host := r.Host
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	ip, _ := netip.ParseAddr(host)
	direct := plainAddress.MatchString(r.Host) && !slices.ContainsFunc(proxyHeaders, func(name string) bool { return r.Header.Get(name) != "" })

	l := Location{Scheme: "http", Address: r.Host, InPod: namespace != ""}
	switch service := serviceProxy.FindStringSubmatch(r.Header.Get("X-Forwarded-Uri")); {
	case service != nil:
		l.Address, l.Guessed = service[2]+"."+service[1]+".svc:"+cmp.Or(service[3], chartPort), service[3] == ""
	case l.InPod && (!direct || host == "localhost" || ip.IsLoopback()):
		l = ServiceIn(namespace)
	case !direct:
		l.Address, l.Guessed = fmt.Sprint(r.Context().Value(http.LocalAddrContextKey)), true
	}
	if r.TLS != nil {
		l.Scheme, l.ClientCert = "https", len(r.TLS.PeerCertificates) > 0
	}
	_, _, l.Password = r.BasicAuth()
	return l
}
