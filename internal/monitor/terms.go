package monitor

import (
	"fmt"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cause"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
)

// saveTerms tells the history who holds each lock, and so finds the handovers that happened while no exporter ran.
// complete says that the readings have every lock that there is.
func saveTerms(r readings, complete bool) {
	exists := make(map[string]bool, len(r.locks.Elections))
	for i := range r.locks.Elections {
		e := &r.locks.Elections[i]
		if exists[e.Component] = true; e.Term.Identity == "" {
			continue
		}
		saved, restored := r.history.SetTerm(history.Term{
			Component: e.Component, Holder: e.Term.Holder, Identity: e.Term.Identity, Acquired: e.Term.Acquired, Transitions: e.Term.Transitions,
		})
		if h, changed := unobserved(saved, e.Term, r.locks.Time); restored && changed {
			r.history.Put(h)
		}
	}
	for _, c := range r.etcd {
		if exists[c.Component] = true; c.Leader != "" {
			r.history.SetTerm(history.Term{Component: c.Component, Holder: c.Leader, Identity: c.LeaderInstance})
		}
	}
	if complete {
		r.history.Retain(r.locks.Time, func(name string) bool { return exists[name] })
	}
}

// unobserved compares a saved term with the present one. An older term than the saved one means a restore of etcd, not a handover.
func unobserved(saved history.Term, present election.Term, now time.Time) (history.Handover, bool) {
	was := election.Record{Identity: saved.Identity, Acquired: saved.Acquired, Transitions: saved.Transitions}
	restored := !present.Acquired.IsZero() && present.Acquired.Before(saved.Acquired) && present.Transitions < saved.Transitions
	if saved.Identity == "" || was.SameTerm(present.Record) || restored {
		return history.Handover{}, false
	}
	h := history.Handover{
		Component: saved.Component, Time: now.UTC(), Recorded: now, From: saved.Holder, To: present.Holder, Term: present.ID,
		Cause: cause.Unobserved, Final: true, Evidence: "The lock changed hands while no exporter ran.",
	}
	if present.Acquired.After(saved.Acquired) && present.Acquired.Before(now) {
		h.Time = present.Acquired.UTC()
	}
	if missed := present.Transitions - saved.Transitions; missed > 1 {
		h.Evidence = fmt.Sprintf("The lock changed hands while no exporter ran, %d times by its own count.", missed)
	}
	return h, true
}
