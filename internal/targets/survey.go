package targets

import (
	"slices"
	"time"
)

// memory is what one survey hands to the next. Without it, a dead member would vanish.
type memory struct {
	targets    map[series]Target
	static     []member // static pods, present or missing
	relaysSeen time.Time
}

// survey merges what the sources find, so that each member is listed once.
type survey struct {
	*cluster
	distribution distribution
	now          time.Time
	past         memory
	look         func(probe) finding // what the background has found; asking starts a probe

	members []*member
	static  []member // as their pods describe them, before other sources add to that
	relays  []relayState
	notes   []Note
}

// result is the outcome of a survey.
type result struct {
	targets      []Target
	notes        []Note
	distribution distribution
	memory       memory
}

// surveyOf runs the sources, the most exact first, since later ones only add to a member that is known.
func surveyOf(c *cluster, past memory, look func(probe) finding, now time.Time) *survey {
	s := &survey{cluster: c, distribution: c.distribution(), now: now, past: past, look: look}
	s.fromPods()
	s.keepMissing()
	s.rememberStatic()
	s.fromK3s()
	s.fromNodes()
	s.fromK0s()
	s.fromRelays()
	s.fromEtcdServers()
	s.fromEtcdMetrics()
	s.fromAPIEndpoints()
	s.fromEKS()
	s.fromConfig()
	s.guessOpaque()
	s.attachRelays()
	s.findMetricsPorts()
	s.fromKubelets()
	return s
}

func (s *survey) result() result {
	r := result{distribution: s.distribution, memory: memory{targets: map[series]Target{}, static: s.static, relaysSeen: s.past.relaysSeen}}
	if len(s.relays) > 0 {
		r.memory.relaysSeen = s.now
	}
	for _, m := range s.all(func(m *member) bool { return !m.silent }) {
		t := s.route(m)
		if err := t.validate(); err != nil {
			s.note(m.job+" at "+m.instance.String()+" is not listed: "+err.Error()+".", "Correct it in "+m.evidence+".")
			continue
		}
		if _, taken := r.memory.targets[t.series()]; taken || !s.resolvesSafely(t) {
			continue
		}
		r.targets = append(r.targets, t)
		r.memory.targets[t.series()] = t
	}
	slices.SortFunc(r.targets, compareTargets)
	s.explainCluster(r.targets)
	r.notes = s.notes
	return r
}

func (s *survey) add(m *member) *member {
	s.members = append(s.members, m)
	return m
}

func (s *survey) note(cause, fix string) {
	if note := (Note{cause, fix}); !slices.Contains(s.notes, note) {
		s.notes = append(s.notes, note)
	}
}

func (s *survey) all(match func(*member) bool) []*member {
	var found []*member
	for _, m := range s.members {
		if match(m) {
			found = append(found, m)
		}
	}
	return found
}

func (s *survey) first(match func(*member) bool) *member {
	if i := slices.IndexFunc(s.members, match); i >= 0 {
		return s.members[i]
	}
	return nil
}

func (s *survey) onNode(job string, n *node) *member {
	return s.first(func(m *member) bool { return n != nil && m.job == job && m.nodeName() == n.name })
}

// onHost returns a job's members on a host, by whatever name or address.
func (s *survey) onHost(job, host string) []*member {
	hosts := s.resolve(host)
	return s.all(func(m *member) bool {
		return m.job == job && (slices.ContainsFunc(hosts, m.at) ||
			slices.ContainsFunc(s.resolve(m.instance.host), func(own string) bool { return slices.Contains(hosts, own) }))
	})
}

// atEndpoint returns the job's member with that client address. A Node has one member, but another host may have several.
func (s *survey) atEndpoint(job string, e endpoint) *member {
	for _, m := range s.onHost(job, e.host) {
		if m.node != nil || m.instance.port == e.port {
			return m
		}
	}
	return nil
}

// withListener returns the job's member that a listener at that address would belong to.
func (s *survey) withListener(job string, e endpoint) *member {
	candidates := s.onHost(job, e.host)
	for _, m := range candidates {
		if m.instance.port == e.port || slices.ContainsFunc(m.listeners, func(l listener) bool { return l.port == e.port }) {
			return m
		}
	}
	if len(candidates) == 1 && candidates[0].source != sourceConfig {
		return candidates[0]
	}
	return nil
}

func (s *survey) isDescribed(job string) bool {
	return s.first(func(m *member) bool { return m.job == job && m.described }) != nil
}

// resolve returns a host and, if it is a name that no Node has, its addresses.
func (s *survey) resolve(host string) []string {
	if isIP(host) || host == "localhost" || s.nodeAt(host) != nil {
		return []string{host}
	}
	return append([]string{host}, s.look(probe{kind: resolveName, address: host}).addresses...)
}

// resolvesSafely keeps a name from smuggling in an address that is never listed.
func (s *survey) resolvesSafely(t Target) bool {
	address, _ := parseEndpoint(t.Address)
	addresses := s.resolve(address.host)[1:]
	return len(addresses) == 0 || slices.ContainsFunc(addresses, dialableIP)
}

// placeOf returns where a host is. A Node's name gives way to its address.
func (s *survey) placeOf(host string) place {
	n := s.nodeAt(host)
	if address := n.address(s.family); address != "" && !isIP(host) {
		host = address
	}
	return place{host, n}
}
