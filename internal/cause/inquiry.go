package cause

import (
	"cmp"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// usualDuration stands in for that of etcd, and of a lock that has none.
const usualDuration = 15 * time.Second

// inquiry is a handover, and the evidence on the term that it ended.
type inquiry struct {
	history.Handover
	tenure
	identity string // the old holder's
	facts    Facts  // only those that the handover itself gave
}

func inquiryIntoLock(r view.Readings, seen election.Handover) *inquiry {
	i := &inquiry{
		Handover: history.Handover{Component: seen.Component, Time: seen.At.UTC(), From: seen.Old.Holder, To: seen.New.Holder, Term: seen.New.ID},
		tenure:   tenure{component: seen.Component, claimant: r.ClaimantOf(seen.Component), term: seen.Old.ID},
		identity: seen.Old.Identity, facts: factsOf(seen.Old),
	}
	i.facts.Handover, i.facts.Late = seen.At, seen.Late
	if i.From == "" { // it had been released when it was first read
		i.From, i.facts.LastRenewal = r.LastHolder(seen.Component), time.Time{}
	}
	i.LastSeen = order.Earlier(seen.At, cmp.Or(seen.Old.ReleasedAt, i.facts.LastRenewal)).UTC()
	if seen.Timed {
		i.GapSeconds = new(seen.Gap.Seconds())
	}
	return i
}

func factsOf(term election.Term) Facts {
	return Facts{
		LastRenewal: cmp.Or(term.LastRenewal, term.Renewed), Duration: cmp.Or(term.Duration, usualDuration),
		NeverRenewed: term.Renewed.Equal(term.Acquired), Released: term.Released, ReleasedAt: term.ReleasedAt,
		JustBegun: term.Renewed.Sub(term.Acquired) < term.Duration, Preferred: term.Preferred, Offset: term.Offset(),
	}
}

// inquiryIntoEtcd claims no gap, since members are asked less often than an election takes.
func inquiryIntoEtcd(seen etcd.Handover) *inquiry {
	return &inquiry{
		Handover: history.Handover{Component: seen.Component, Time: seen.At.UTC(), LastSeen: seen.LastSeen.UTC(), From: seen.From, To: seen.To, Term: seen.Term},
		tenure:   etcdTenure(seen.Component, seen.Job, seen.FromInstance),
		facts:    Facts{Handover: seen.At, Etcd: seen.Component, LastRenewal: seen.LastSeen, Duration: usualDuration},
	}
}

func etcdTenure(name, job, leader string) tenure {
	return tenure{component: name, claimant: order.Claimant{Name: name, Named: true}, term: leader, target: targets.Key{Job: job, Instance: leader}}
}

// decide joins the handover with all that has been seen since.
func (i *inquiry) decide(r view.Readings, journal Journal) Decision {
	f := i.facts
	f.Now, f.Target, f.Searching, f.Evidence = r.Now(), i.target, i.searching, i.tenure.Evidence
	f.Journal, f.FailedReads = journal, r.Locks.FailedReads
	if heartbeat := f.Node.Heartbeat; heartbeat.Timed && f.Offset == 0 {
		f.Offset = heartbeat.Offset
	}
	for key, writer := range r.Locks.Writers {
		if key.Identity != i.identity {
			f.Others = append(f.Others, writer)
		}
	}
	for name, heartbeat := range r.Nodes.Heartbeats {
		if name != f.Node.Name {
			f.Others = append(f.Others, heartbeat.Writer)
		}
	}
	return Decide(f)
}

// interrupted reports whether a release was no mutex's: the holder had missed its renewals, or its pod was ending.
func (f Facts) interrupted() bool {
	if f.ReleasedAt.IsZero() || f.NeverRenewed {
		return false
	}
	f.Handover = f.ReleasedAt
	ended := slices.ContainsFunc(f.exits(), func(e Exit) bool { return !e.Init })
	asked := cmp.Or(f.Pod.Status.Deleted, f.Pod.RemovalAsked)
	return !f.releasedOnTime() || ended || (!asked.IsZero() && asked.Sub(f.ReleasedAt) <= slack && f.ReleasedAt.Sub(asked) < stopTime)
}
