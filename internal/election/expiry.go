package election

import (
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// Needs says how the watch of a query must be checked.
func (s *State) Needs(query kube.Query) kube.Needs {
	f := s.feeds[query]
	if f == nil {
		return kube.Needs{}
	}
	needs := kube.Needs{Close: query == leases}
	ask := func(at time.Time) {
		if needs.ConfirmAt.IsZero() || at.Before(needs.ConfirmAt) {
			needs.ConfirmAt = at
		}
	}
	for _, e := range f.entries {
		needs.Close = needs.Close || e.election != nil
		switch {
		case e.election == nil || !e.runsOut():
		case f.sight.Confirmed.Before(e.due()):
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
func (s *State) review(now time.Time, f *feed) {
	if s.quota.stale {
		s.readmit(now)
	}
	for _, e := range f.entries {
		if e.runsOut() && !f.sight.Confirmed.Before(e.deadline()) {
			e.expired, e.doubtful = true, false
		}
	}
	confirmed, spare := s.feeds[leases].sight.Confirmed, len(s.elections)-2*s.rules.maxLocks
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

func (s *State) goneDeadline(el *election) time.Time {
	return later(el.goneUntil, s.feeds[leases].sight.Recovered.Add(grace))
}
