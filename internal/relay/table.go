package relay

import (
	"net"
	"net/url"
	"slices"
	"strconv"

	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
)

// entry is one thing that the relay serves.
type entry struct {
	name                     string // its path, after /metrics/
	component, job, instance string
	url                      string
	access                   access
	source                   string
	memberID                 uint64 // in etcd; 0 unless the member list has it
	local                    bool
	guessed                  bool // nothing says that url listens, so it is announced only once it has answered
	scrapeOnly               bool // it is no part of the control plane, so it is neither checked nor announced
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
	rows     []row
	lists    map[string]memberList // by job
	notReady error                 // why rows may be missing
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
			e.name = long
			if e.local && !taken[e.job] {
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
	own, locations := s.own, list.locations(ownHosts)
	if own.url != "" {
		i := slices.IndexFunc(locations, func(p location) bool { return slices.Contains(p.aliases, own.instance) })
		if i < 0 {
			i = slices.IndexFunc(locations, func(p location) bool { return p.id == list.ownMember })
		}
		if i >= 0 {
			own.source, own.memberID = protocol.SourceMemberList, locations[i].id
			locations = slices.Delete(locations, i, i+1)
		}
		entries = append(entries, own)
	}
	for _, p := range locations {
		metrics := url.URL{Scheme: p.client.Scheme, Host: p.client.Host, Path: "/metrics"}
		if s.httpPort != 0 {
			metrics.Host = net.JoinHostPort(p.client.Hostname(), strconv.Itoa(s.httpPort))
		}
		entries = append(entries, entry{
			component: own.component, job: own.job, instance: p.instance,
			url: metrics.String(), access: s.memberAccess(p.client.Scheme),
			source: protocol.SourceMemberList, local: p.local, memberID: p.id,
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
