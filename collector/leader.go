package collector

import (
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

func newLeader(c *collector) subject {
	const component = "component"
	var (
		leader = c.gauge("leader",
			"1 for the holder of a live lock, 0 for the last holder of one that expired or was released. Absent if unknown.", component, "holder")
		hasLeader = c.gauge("has_leader", "Whether the component has a leader. Absent if unknown.", component)
		info      = c.gauge("leader_info", "The component's lock, and the pod, Node and target of its holder.",
			component, "holder", "identity", "lock_kind", "lock_namespace", "lock_name", "holder_node", "holder_pod", "holder_instance")
		transitions = c.counter("leader_transitions_total", "Handovers, as the lock itself counts them.", component)
		observed    = c.counter("leader_observed_transitions_total", "Handovers since this process first saw the lock.", component)
		failover    = c.gauge("leader_last_failover_seconds",
			"The last handover's gap: from the old holder's last renewal, or its release, to the new holder's first.", component, "from", "to")
		leaderless = c.counter("leaderless_seconds_total", "Time without a leader, leaving out the time in which the lock could not be read.", component)
		acquired   = c.gauge("leader_acquire_timestamp_seconds", "Start of the holder's term, from the record.", component)
		duration   = c.gauge("leader_lease_duration_seconds", "How long the lock lasts without a renewal.", component)
		renewed    = c.gauge("leader_renew_timestamp_seconds", "When this process saw the last renewal; before any, the record's time.", component)
	)
	return func(v view.View, out samples) {
		for _, e := range v.Elections {
			known := e.State == election.Live || e.State == election.Vacant
			if known {
				out.flag(hasLeader, e.State == election.Live, e.Component)
			}
			if known && e.Holder.Name != "" && (e.Lock != nil || e.Etcd) {
				out.flag(leader, e.State == election.Live, e.Component, e.Holder.Name)
			}
			if e.Etcd {
				out.value(info, 1, e.Component, e.Holder.Name, "", "", "", "", e.Holder.Node, e.Holder.Pod, e.Holder.Instance)
				continue
			}
			if e.State != election.Unelected {
				out.value(leaderless, e.Leaderless.Seconds(), e.Component)
			}
			out.value(observed, float64(e.Observed), e.Component)
			lock := e.Lock
			if lock == nil {
				continue
			}
			out.value(info, 1, e.Component, e.Holder.Name, lock.Identity, string(lock.Kind), lock.Key.Namespace, lock.Key.Name, e.Holder.Node, e.Holder.Pod, e.Holder.Instance)
			if lock.HasTransitions {
				out.value(transitions, float64(lock.Transitions), e.Component)
			}
			if last := e.LastHandover; last != nil && last.Timed {
				out.value(failover, last.Gap.Seconds(), e.Component, last.Old.Holder, last.New.Holder)
			}
			if lock.Duration > 0 {
				out.value(duration, lock.Duration.Seconds(), e.Component)
			}
			out.time(acquired, lock.Acquired, e.Component)
			out.time(renewed, lock.Renewed, e.Component)
		}
	}
}
