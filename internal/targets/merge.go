package targets

import (
	"cmp"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/probe"
)

// memberSet is the members found so far, in the order in which they were added.
type memberSet struct {
	Nodes   nodeSet
	Family  string // ipv4, ipv6 or empty
	Probe   probe.Results
	Members []*member

	byHost map[string][]*member
}

// Add adds a member that the set does not have.
func (s *memberSet) Add(m *member) *member {
	m.order = len(s.Members)
	s.Members = append(s.Members, m)
	s.Index(m)
	return m
}

// Index lets the member be found by its hosts. Call it again after giving it another.
func (s *memberSet) Index(m *member) {
	if s.byHost == nil {
		s.byHost = map[string][]*member{}
	}
	for _, host := range slices.Concat(s.Resolve(m.Instance.Host), m.Aliases, m.Node.Hosts()) {
		s.byHost[host] = append(s.byHost[host], m)
	}
}

// Remove removes the members that match.
func (s *memberSet) Remove(match func(*member) bool) {
	if s.First(match) == nil {
		return
	}
	members := slices.DeleteFunc(s.Members, match)
	s.Members, s.byHost = nil, nil
	for _, m := range members {
		s.Add(m)
	}
}

// All returns the members that match.
func (s *memberSet) All(match func(*member) bool) []*member { return filter(s.Members, match) }

// First returns the first member that matches, or nil.
func (s *memberSet) First(match func(*member) bool) *member { return first(s.Members, match) }

// Has reports whether a component has a member.
func (s *memberSet) Has(component string) bool {
	return s.First(func(m *member) bool { return m.Component == component }) != nil
}

// HasJob reports whether a job has a member.
func (s *memberSet) HasJob(job string) bool {
	return s.First(func(m *member) bool { return m.Job == job }) != nil
}

// MembershipKnown reports whether some source has listed all of a job's members.
func (s *memberSet) MembershipKnown(job string) bool {
	return s.First(func(m *member) bool { return m.Job == job && m.MembershipKnown }) != nil
}

// OnNode returns a job's member on a Node, or nil.
func (s *memberSet) OnNode(job string, n *node) *member {
	if n == nil {
		return nil
	}
	return first(s.byHost[n.Name], func(m *member) bool { return m.Job == job && m.NodeName() == n.Name })
}

// OnHost returns the members on a host, by whatever name or address.
func (s *memberSet) OnHost(host string) []*member {
	var found []*member
	for _, name := range s.Resolve(host) {
		found = append(found, filter(s.byHost[name], func(m *member) bool {
			return m.RunsOn(name) || slices.Contains(s.Resolve(m.Instance.Host), name)
		})...)
	}
	slices.SortFunc(found, func(a, b *member) int { return cmp.Compare(a.order, b.order) })
	return slices.Compact(found)
}

// AtEndpoint returns the job's member with that client address. A Node has one member, but another host may have several.
func (s *memberSet) AtEndpoint(job string, e netaddr.Endpoint) *member {
	return first(s.OnHost(e.Host), func(m *member) bool { return m.Job == job && (m.Node != nil || m.Instance.Port == e.Port) })
}

// WithListener returns the job's member that a listener at that address would belong to:
// the one that has the port, else the host's only one, unless that came from the same source.
func (s *memberSet) WithListener(job string, e netaddr.Endpoint, source string) *member {
	candidates := filter(s.OnHost(e.Host), func(m *member) bool { return m.Job == job })
	owner := first(candidates, func(m *member) bool {
		return m.Instance.Port == e.Port || slices.ContainsFunc(m.Listeners, func(l listener) bool { return l.Port == e.Port })
	})
	if owner == nil && len(candidates) == 1 && candidates[0].Source != source {
		return candidates[0]
	}
	return owner
}

// Resolve returns a host and, if it is a name that no Node has, its addresses.
func (s *memberSet) Resolve(host string) []string {
	if host == "" || host == "localhost" || netaddr.IsIP(host) || s.Nodes.At(host) != nil {
		return []string{host}
	}
	return append([]string{host}, s.Probe(probe.Probe{Kind: probe.Resolve, Address: host}).Addresses...)
}

// HostOf returns where a name or address is. A Node's name gives way to its address.
func (s *memberSet) HostOf(host string) machine {
	n := s.Nodes.At(host)
	if address := n.Address(s.Family); address != "" && !netaddr.IsIP(host) {
		host = address
	}
	return machine{host, n}
}

// HostOfNode returns where a Node is.
func (s *memberSet) HostOfNode(n *node) machine { return machine{n.Address(s.Family), n} }

func filter(members []*member, match func(*member) bool) (found []*member) {
	for _, m := range members {
		if match(m) {
			found = append(found, m)
		}
	}
	return found
}

func first(members []*member, match func(*member) bool) *member {
	if i := slices.IndexFunc(members, match); i >= 0 {
		return members[i]
	}
	return nil
}
