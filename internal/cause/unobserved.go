package cause

import (
	"fmt"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// WhileAway compares the terms that an earlier run saved with the present ones. It returns the handovers between them, and the components that it has compared.
func WhileAway(r view.Readings) (handovers []history.Handover, compared []string) {
	for i := range r.Locks.Elections {
		e := &r.Locks.Elections[i]
		saved := r.History.Recent[e.Component].Restored
		if saved.Component == "" || e.Term.Identity == "" {
			continue
		}
		compared = append(compared, e.Component)
		if lockChanged(saved, e.Term) {
			handovers = append(handovers, missedOnLock(r, saved, e.Term))
		}
	}
	for _, observed := range r.Etcd.Clusters {
		saved, c := r.History.Recent[observed.Component].Restored, observed.Evaluate(nil)
		if saved.Component == "" || c.Leader == "" {
			continue
		}
		compared = append(compared, c.Component)
		if saved.Identity != c.LeaderInstance {
			h := missed(r, saved, c.Leader, c.Term, r.Now())
			h.Evidence = "Its leader changed while no exporter could ask its members. This is when that was found."
			handovers = append(handovers, h)
		}
	}
	return handovers, compared
}

// lockChanged takes an older term than the saved one for a restore of etcd, and not for a handover.
func lockChanged(saved history.Term, present election.Term) bool {
	was := election.Record{Identity: saved.Identity, Acquired: saved.Acquired, Transitions: saved.Transitions}
	restored := !present.Acquired.IsZero() && present.Acquired.Before(saved.Acquired) && present.Transitions < saved.Transitions
	return saved.Identity != "" && !was.SameTerm(present.Record) && !restored
}

func missedOnLock(r view.Readings, saved history.Term, present election.Term) history.Handover {
	at, dated := r.Now(), present.Acquired.After(saved.Acquired) && present.Acquired.Before(r.Now())
	if dated {
		at = present.Acquired
	}
	h := missed(r, saved, present.Holder, present.ID, at)
	h.Evidence = "The lock changed hands while no exporter ran"
	if dated && r.History.Ran(at) {
		h.Cause, h.Evidence = history.Unknown, "The lock changed hands while an exporter ran, but before it could read the API"
	}
	if count := present.Transitions - saved.Transitions; count > 1 {
		h.Evidence += fmt.Sprintf(", %d times by its own count", count)
	}
	h.Evidence += "."
	return h
}

func missed(r view.Readings, saved history.Term, to, term string, at time.Time) history.Handover {
	// The sight that lasts now is this run's, which has not seen the old leader.
	lastSeen := r.History.LastSaw(order.Earlier(at, r.Locks.FirstSeen))
	return history.Handover{
		Component: saved.Component, Time: at.UTC(), Recorded: r.Now(), From: saved.Holder, To: to, Term: term,
		LastSeen: order.Earlier(at, order.Later(lastSeen, saved.Acquired)).UTC(), Cause: history.Unobserved, Final: true,
	}
}
