package collector

import (
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

func newCandidate(c *collector) subject {
	var (
		candidate = c.gauge("candidate", "1 for the pod that leads, 0 for a standby. Absent if unknown.",
			"component", "candidate_namespace", "candidate_pod", "candidate_node")
		isWanted = c.gauge("leader_wanted", "Whether the lock should have a leader. Absent if unknown.", "component")
		expected = c.gauge("leader_expected", "1 for a lock under elections.expect.", "component")
	)
	return func(v view.View, out samples) {
		for _, e := range v.Elections {
			if e.Wanted.Answer != view.Unknown && !e.Etcd {
				out.flag(isWanted, e.Wanted.Answer == view.Yes, e.Component)
			}
			if e.Expected {
				out.value(expected, 1, e.Component)
			}
			if e.State != election.Live && e.State != election.Vacant {
				continue
			}
			for _, pod := range e.Candidates {
				out.flag(candidate, pod.Leader, e.Component, pod.Namespace, pod.Pod, pod.Node)
			}
		}
	}
}
