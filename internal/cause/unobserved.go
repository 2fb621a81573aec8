package cause

import (
	"fmt"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// WhileAway returns the handovers that happened while no exporter ran, by the terms that an earlier run saved.
func WhileAway(r view.Readings) (handovers []history.Handover) {
	for i := range r.Locks.Elections {
		e := &r.Locks.Elections[i]
		saved := r.History.Recent[e.Component].Term
		if !saved.Restored || e.Term.Identity == "" {
			continue
		}
		if h, changed := unobserved(saved, e.Term, r.Now()); changed {
			handovers = append(handovers, h)
		}
	}
	return handovers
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
		Cause: history.Unobserved, Final: true, Evidence: "The lock changed hands while no exporter ran.",
	}
	if present.Acquired.After(saved.Acquired) && present.Acquired.Before(now) {
		h.Time = present.Acquired.UTC()
	}
	if missed := present.Transitions - saved.Transitions; missed > 1 {
		h.Evidence = fmt.Sprintf("The lock changed hands while no exporter ran, %d times by its own count.", missed)
	}
	return h, true
}
