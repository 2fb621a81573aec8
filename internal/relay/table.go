package relay

import (
	"net"
	"net/url"
	"slices"
	"strconv"
)

// How an entry came to be known.
const (
	sourcePod        = "pod"
	sourceNode       = "node"
	sourceConfig     = "config"
	sourceMemberList = "member-list"
)

// entry is one thing that the relay serves.
type entry struct {
	name                     string // its path, after /metrics/
	component, job, instance string
	url                      string
	access                   access
	source                   string
	local                    bool
	guessed                  bool // nothing says that url listens, so it is announced only once it has answered
}

// service is what the Node, its pods or the config say of one job.
type service struct {
	own        entry // it has no url if no instance is known to run on this host
	memberURLs []string
	memberKeys keyFiles
	httpPort   int // where members serve metrics, if their client ports are gRPC-only
}

// table is all that the relay serves. It is replaced, never changed.
type table struct {
	rows  []row
	lacks error // why rows may be missing
}

type row struct {
	entry
	upstream *upstream
}

// plan decides the table's entries. Lists are by job, and ownHosts are the names and addresses of the Node.
func plan(services []service, lists map[string]memberList, ownHosts []string) (entries []entry) {
	taken := map[string]bool{}
	for _, s := range services {
		for _, e := range s.entries(lists[s.own.job], ownHosts) {
			long := e.job + "/" + e.instance
			if taken[long] {
				continue
			}
			if e.name = long; e.local && !taken[e.job] {
				e.name = e.job
			}
			taken[long], taken[e.name] = true, true
			entries = append(entries, e)
		}
	}
	return entries
}

// entries returns the service's own instance first, then the other members of its etcd cluster.
func (s service) entries(list memberList, ownHosts []string) (entries []entry) {
	own, places := s.own, list.places(ownHosts)
	if own.url != "" {
		i := slices.IndexFunc(places, func(p place) bool { return slices.Contains(p.aliases, own.instance) })
		if i < 0 {
			i = slices.IndexFunc(places, func(p place) bool { return p.id == list.ownMember })
		}
		if i >= 0 {
			own.source, places = sourceMemberList, slices.Delete(places, i, i+1)
		}
		entries = append(entries, own)
	}
	for _, p := range places {
		metrics := url.URL{Scheme: p.client.Scheme, Host: p.client.Host, Path: "/metrics"}
		if s.httpPort != 0 {
			metrics.Host = net.JoinHostPort(p.client.Hostname(), strconv.Itoa(s.httpPort))
		}
		entries = append(entries, entry{
			component: own.component, job: own.job, instance: p.instance,
			url: metrics.String(), access: s.memberAccess(p.client.Scheme),
			source: sourceMemberList, local: p.local,
			guessed: p.guessed || s.httpPort != 0, // the HTTP port is often on loopback alone
		})
	}
	return entries
}

func (s service) memberAccess(scheme string) access {
	if scheme != "https" {
		return access{verify: true}
	}
	return access{verify: true, keys: s.memberKeys}
}
