package cause

import (
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

const (
	// longElection is more than an election takes where there are enough voters, as far as the checks can time it.
	longElection = 10 * time.Second
	// refuteTime is how long it takes to read the locks again, once this process is no longer cut off.
	refuteTime = 30 * time.Second
)

// isLostQuorum tells that from an election.
func (j Journal) isLostQuorum(leaderless episode) bool {
	_, tooFew := j.during(tooFewVoters, leaderless.subject, leaderless.Span)
	return !leaderless.refuted && (tooFew || leaderless.Length() >= longElection)
}

// inDoubt reports whether a time with no leader may yet turn out to be a lost quorum, or not to be one.
// To an exporter that is cut off together with one member, the others look dead.
func (j Journal) inDoubt(leaderless episode, now time.Time) bool {
	_, outOfSight := j.during(quorumOutOfSight, leaderless.subject, leaderless.Span)
	_, tooFew := j.during(tooFewVoters, leaderless.subject, leaderless.Span)
	if outOfSight && !tooFew {
		return !leaderless.refuted && now.Sub(leaderless.To) < refuteTime
	}
	return leaderless.lasts && !j.isLostQuorum(leaderless)
}

// refute looks for a core component that took or kept its lock meanwhile, which it could not have done without a quorum.
func (j Journal) refute(r view.Readings) {
	for i, e := range j {
		worked := func(lock election.Election) bool {
			began, renewed := lock.Term.Acquired.Add(lock.Term.Offset()), lock.Term.Renewed.Add(lock.Term.Offset())
			return component.IsCore(lock.Component) && e.Length() > lock.Term.Duration && began.Before(e.To.Add(-longElection)) && renewed.After(e.To)
		}
		if e.kind == noQuorum && !e.lasts && j.inDoubt(e, r.Now()) {
			j[i].refuted = slices.ContainsFunc(r.Locks.Elections, worked)
		}
	}
}

// outages returns those of etcd that are certain, and reports whether another is in doubt.
func (j Journal) outages(now time.Time) (found []history.Outage, anyInDoubt bool) {
	for _, e := range j {
		outage := history.Outage{Component: e.subject, Start: e.From}
		switch {
		case e.kind == alarmRaised:
			outage.Kind = history.Alarm
		case e.kind == noQuorum && j.inDoubt(e, now):
			anyInDoubt = true
			continue
		case e.kind == noQuorum && j.isLostQuorum(e):
			outage.Kind = history.NoQuorum
		default:
			continue
		}
		if !e.lasts {
			outage.End = e.To
		}
		found = append(found, outage)
	}
	return found, anyInDoubt
}
