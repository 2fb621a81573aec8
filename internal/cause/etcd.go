package cause

import (
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// aroundElection allows for the checks, which show a fault later than its peers do.
func (f Facts) aroundElection() kube.Span {
	return kube.Span{From: f.LastRenewal, To: f.Handover.Add(settleTime)}
}

func (f Facts) slowDisk() string {
	if f.Etcd == "" {
		return ""
	}
	return f.describeStall(f.aroundElection(), func(e episode) bool { return e.subject == f.Target.Instance })
}

// stalledDisk is a sentence to add to that on an outage, or "".
func (f Facts) stalledDisk() string {
	stall := f.describeStall(f.lapseAsChecked(), func(e episode) bool { return component.OfEtcdJob(e.job) == component.Etcd })
	if stall == "" {
		return ""
	}
	return " " + stall
}

// describeStall prefers etcd's own measure, which comes only once the stall is over.
func (f Facts) describeStall(s kube.Span, ofMember func(episode) bool) string {
	for _, kind := range []conditionKind{slowSync, diskStalls} {
		stalls := slices.DeleteFunc(slices.Clone(f.Journal), func(e episode) bool { return e.kind != kind || !e.Overlaps(s) || !ofMember(e) })
		if len(stalls) == 0 {
			continue
		}
		longest := slices.MaxFunc(stalls, func(a, b episode) int { return int(a.Length() - b.Length()) })
		if kind == slowSync {
			return "The disk of etcd's member " + longest.name + " stalled for " + about(longest.Length()) + "."
		}
		return "etcd's member " + longest.name + " answered, but finished no read for " + about(longest.Length()) + " or more, as with a hung disk."
	}
	return ""
}

func (f Facts) quorumLost() string {
	leaderless, found := f.Journal.during(noQuorum, f.Etcd, kube.Span{From: f.LastRenewal, To: f.Handover})
	if !found || !f.Journal.isLostQuorum(leaderless) {
		return ""
	}
	return "Too few voters were left to keep a leader, for " + about(leaderless.Length()) + "."
}
