package election

import (
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// CheckPolicy says how the watch of a query must be checked.
func (s *Machine) CheckPolicy(query kube.Query) kube.CheckPolicy {
	f := s.watches[query]
	if f == nil {
		return kube.CheckPolicy{}
	}
	needs := kube.CheckPolicy{Fast: query == leases}
	ask := func(at time.Time) {
		if needs.ConfirmAt.IsZero() || at.Before(needs.ConfirmAt) {
			needs.ConfirmAt = at
		}
	}
	for _, e := range f.entries {
		needs.Fast = needs.Fast || e.election != nil
		switch {
		case e.election == nil || !e.canExpire():
		case f.health.LastFullList.Before(e.due()):
			ask(e.due())
		default:
			ask(e.deadline())
		}
	}
	if query == leases {
		for component, el := range s.elections {
			if !el.goneUntil.IsZero() && (len(el.locks) > 0 || IsCore(component) || s.expects(component)) {
				ask(s.goneDeadline(el))
			}
		}
	}
	return needs
}

// review runs after each good check of a watch, which is when an expiry can become proven.
func (s *Machine) review(now time.Time, f *watchState) {
	if s.quota.stale {
		s.readmit(now)
	}
	for _, e := range f.entries {
		if e.canExpire() && !f.health.LastFullList.Before(e.deadline()) {
			e.expired, e.unverified = true, false
		}
	}
	confirmed, spare := s.watches[leases].health.LastFullList, len(s.elections)-2*s.selection.maxLocks
	for component, el := range s.elections {
		if !el.goneUntil.IsZero() && !confirmed.Before(s.goneDeadline(el)) {
			el.goneUntil = time.Time{}
		}
		s.openGap(now, el)
		if len(el.locks) == 0 && !IsCore(component) && !s.expects(component) && (spare > 0 || now.Sub(el.emptied) > rememberFor) {
			delete(s.elections, component)
			spare--
		}
	}
}

func (s *Machine) goneDeadline(el *election) time.Time {
	return later(el.goneUntil, s.watches[leases].health.Recovered.Add(grace))
}
