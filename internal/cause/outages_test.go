package cause

import (
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// In each case one member answers that it has no leader, for a minute.
func TestALostQuorumIsToldFromBeingCutOff(t *testing.T) {
	for name, c := range map[string]struct {
		peers            protocol.Outcome
		acquired         int // by the scheduler that leads afterwards
		meanwhile, after int // outages
	}{
		"its peers' processes are gone":     {protocol.Refused, 65, 1, 1},
		"its peers' hosts are gone":         {protocol.Unreachable, 65, 0, 1},
		"the scheduler went on leading":     {protocol.Unreachable, -day, 0, 0},
		"another scheduler took over since": {protocol.NotAsked, 17, 0, 0},
	} {
		peer := etcd.Member{Role: etcd.Down, Votes: true, Check: protocol.Record{Answer: protocol.Answer{Outcome: c.peers}}}
		cluster := etcd.Cluster{Component: "etcd", HasLeader: new(false), Voters: 3, Quorum: 2}
		cluster.Members = []etcd.Member{{Role: etcd.Isolated, Votes: true, Answered: true}, peer, peer}
		var j Journal
		for _, second := range []int{0, 59} {
			present := map[condition]bool{}
			addClusterConditions(present, cluster)
			j.record(at(second), present)
		}
		meanwhile, _ := j.outages(at(59))
		j.record(at(60), nil)

		scheduler := election.Election{Component: component.Scheduler}
		scheduler.Term.Record = election.Record{Acquired: at(c.acquired), Renewed: at(70), Duration: 15 * time.Second}
		j.refute(view.Readings{Locks: election.Snapshot{Time: at(70), Elections: []election.Election{scheduler}}})
		if after, inDoubt := j.outages(at(100)); len(meanwhile) != c.meanwhile || len(after) != c.after || inDoubt {
			t.Errorf("%s: got %v meanwhile, and %v afterwards", name, meanwhile, after)
		}
	}
}
