package election

import (
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

// CheckPolicy says how the watch of a query must be checked.
func (m *Machine) CheckPolicy(now time.Time, query kube.Query) kube.CheckPolicy {
	w := m.watches[query]
	if w == nil {
		return kube.CheckPolicy{}
	}
	policy := kube.CheckPolicy{Fast: query.Resource == kube.Leases || len(w.entries)+len(w.awaited) > 0}
	policy.Batched = query == allLeases // the core locks have watches of their own, which are read at once
	reread := func(key kube.Key, at time.Time) {
		policy.RereadAt = soonest(policy.RereadAt, at)
		switch {
		case at.After(now):
		case m.selection.privileged(key):
			policy.Reread = slices.Insert(policy.Reread, 0, key)
		default:
			policy.Reread = append(policy.Reread, key)
		}
	}
	for key, e := range w.entries {
		switch {
		case !e.canExpire():
		case e.confirmed().Before(e.due()):
			reread(key, e.due())
		default:
			reread(key, e.deadline())
		}
	}
	for key := range w.awaited {
		reread(key, now)
	}
	if query.Resource == kube.Leases {
		for _, el := range m.elections {
			if !el.goneUntil.IsZero() && (len(el.locks) > 0 || m.isPermanent(el)) && m.leaseWatch(el.key) == w {
				policy.ListAt = soonest(policy.ListAt, m.goneDeadline(el))
			}
		}
	}
	return policy
}

// review runs after each good check of a watch, which is when an expiry can become proven.
func (m *Machine) review(now time.Time, w *watchState) {
	if m.quota.freed && m.quota.overLimit > 0 {
		m.awaitThoseThatFit()
	}
	m.warnOfLimits()
	for _, e := range w.entries {
		if e.canExpire() && !e.confirmed().Before(e.deadline()) {
			e.expired, e.unverified = true, false
		}
	}
	excess := len(m.elections) - 2*m.selection.maxLocks
	for name, el := range m.elections {
		if !el.goneUntil.IsZero() && !m.leaseWatch(el.key).freshness.LastFullList.Before(m.goneDeadline(el)) {
			el.goneUntil = time.Time{}
		}
		m.countIfVacant(now, el)
		if len(el.locks) == 0 && !m.isPermanent(el) && (excess > 0 || now.Sub(el.emptied) > rememberFor) {
			delete(m.elections, name)
			excess--
		}
	}
}

// isPermanent reports whether an election is kept, and judged, even with no lock.
func (m *Machine) isPermanent(el *election) bool {
	return component.IsCore(el.component) || m.expects(el.component)
}

// goneDeadline is when a list that lacks the election's lock proves that nobody will make it again.
func (m *Machine) goneDeadline(el *election) time.Time {
	return order.Later(el.goneUntil, m.leaseWatch(el.key).freshness.Recovered.Add(grace))
}

// soonest is the earlier of two times, of which the first may be unset.
func soonest(a, b time.Time) time.Time {
	if a.IsZero() {
		return b
	}
	return order.Earlier(a, b)
}
