package targets

import (
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
)

const sourceNode = "node"

// fromNodes lists what the distribution runs on its control-plane Nodes outside any pod.
func (s *survey) fromNodes() {
	if s.distribution.hosted == nil {
		return
	}
	for _, n := range s.nodes {
		for _, component := range defaultComponents {
			roles := s.rolesOf(component)
			if component == etcd && n.hasRole("controlplane") {
				roles = []string{roleEtcd} // RKE1 with no etcd Node uses an external cluster
			}
			if flags, hosted := s.distribution.hosted(n)[component]; hosted && (n.hasRole(roles...) || n.microK8s) {
				m := &member{component: component, command: args(flags), source: sourceNode, evidence: "the role of Node " + n.name}
				s.addHosted(m, place{n.address(s.family), n}, n.minor)
			}
		}
	}
}

// addHosted adds a member whose flags are the distribution's defaults.
func (s *survey) addHosted(m *member, at place, minor int) {
	if s.addProcess(m, at, minor) {
		m.election = mayElect
		for i := range m.listeners {
			m.listeners[i].assumed = s.distribution.assumed
		}
	}
}

// addProcess adds a member that is no pod, unless a pod describes it better.
func (s *survey) addProcess(m *member, at place, minor int) bool {
	m.job, m.node, m.described = config.DefaultJob(m.component), at.node, true
	if at.host == "" {
		return false
	}
	if !m.readFlags(at, minor) {
		s.note(m.job+" on "+at.host+" has no listener, so it is not listed.", "Remove secure-port=0 from its arguments.")
		m.silent = true
	}
	known := s.onNode(m.job, at.node)
	switch {
	case known == nil:
		s.add(m)
	case known.opaque:
		known.instance, known.listeners, known.command, known.opaque = m.instance, m.listeners, m.command, false
	}
	return known == nil
}

// fromKubelets lists every Node's kubelet. There can be thousands, so they are neither merged nor probed.
func (s *survey) fromKubelets() {
	if !s.kubelets {
		return
	}
	for _, n := range slices.Concat(s.nodes, s.others) {
		if at := (place{n.address(s.family), n}); at.host != "" {
			l := at.listen(schemeHTTPS, authToken, "", n.kubeletPort)
			s.add(&member{component: kubelet, job: kubelet, instance: l.endpoint, node: n, listeners: []listener{l}, source: sourceNode, evidence: "its Node"})
		}
	}
}
