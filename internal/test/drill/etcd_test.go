package drill

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestEtcd(t *testing.T) {
	t.Parallel()
	testEtcd(t, "")
}

// testEtcd runs the fixed cases on the pinned etcd, or on the etcd 3.4 at a path.
func testEtcd(t *testing.T, old string) {
	lab.SkipIfShort(t, "it runs control planes")
	for route, relay := range map[string]bool{"direct": false, "relay": true} {
		for name, test := range map[string]func(*testing.T, layout){
			"a disk and alarms":            testDiskAndAlarms,
			"a learner from a snapshot":    testLearnerFromSnapshot,
			"a learner that never started": testUnstartedLearner,
		} {
			t.Run(route+"/"+name, func(t *testing.T) {
				t.Parallel()
				test(t, layout{nodes: 3, oneAPI: true, relay: relay, etcd: old})
			})
		}
	}
}

func (plan layout) old() bool { return plan.etcd != "" }

// The steps share a cluster, which the last one fills for good.
func testDiskAndAlarms(t *testing.T, plan layout) {
	plan.etcdFlags = []string{"--quota-backend-bytes=16000000"}
	c := startCluster(t, plan)
	sound := func() { lab.Must(t, c.seenSound(lab.Timeout)) }
	sound()
	c.expect("three founding members", "cp2", yes)

	follower := c.nodes[2].etcd
	c.etcd.MoveLeader(c.nodes[0].etcd)
	free := c.etcd.HangDisk(follower)
	c.await("a hung follower", func(r reading) error {
		return r.metrics.Has(`control_plane_etcd_member_info{target_node="cp3",role="stalled"} 1`,
			`control_plane_etcd_failures_tolerated 0`, `control_plane_can_stop{target_node="cp2"} 0`, `control_plane_healthy 0`)
	})
	c.expect("a hung follower", "cp2", no)
	c.expect("a hung follower", "cp3", yes)
	free()
	sound()

	disarm := c.etcd.Raise(lab.Corrupt, follower)
	c.expectAlarm(lab.Corrupt, plan.old())
	disarm()
	sound()

	c.etcd.Fill()
	c.expectAlarm(lab.NoSpace, plan.old())
}

// expectAlarm allows an alarm to go unnamed where etcd's /health does not name it.
func (c *cluster) expectAlarm(alarm lab.Alarm, unnamed bool) {
	c.t.Helper()
	r := c.hold(string(alarm), quorumStands)
	raised := r.raised()
	if !slices.Equal(raised, []string{string(alarm)}) && (!unnamed || !slices.Equal(raised, []string{"unknown"})) {
		c.t.Errorf("%s: the alarms are %v\n%s", alarm, raised, r.json)
	}
	if err := r.metrics.Has(`control_plane_healthy 0`, `control_plane_etcd_failures_tolerated 1`); err != nil {
		c.t.Errorf("%s: %v\n%s", alarm, err, r.json)
	}
	c.expect(string(alarm), "cp2", no)
}

// Before 3.6, a learner that never applied the entry that added it says in its metrics that it is none.
func testLearnerFromSnapshot(t *testing.T, plan layout) {
	plan.etcdFlags = []string{"--snapshot-count=500"}
	c := startCluster(t, plan)
	c.etcd.Age(6000) // A member keeps 5,000 entries behind its last snapshot.
	lab.Must(t, c.seenSound(lab.Timeout))
	joiner := c.nodes[2].etcd
	c.etcd.MoveLeader(c.nodes[0].etcd)
	c.etcd.ReplaceWithLearner(joiner)
	lab.Wait(t, "the learner to apply a snapshot", logs(joiner.Process, "applying snapshot"))

	// The second has not seen the learner join.
	exporters := []*lab.Exporter{c.exporter, c.startExporter()}
	if plan.old() && !plan.relay {
		// The member that was removed counts as a dead voter for 45 s, which alone would give a no.
		time.Sleep(time.Minute)
	} else {
		time.Sleep(showsWithin)
	}
	for i, exporter := range exporters {
		what := fmt.Sprint("two voters and a learner, by exporter ", i+1)
		r := read(t, exporter)
		if a := canStop(t, exporter, "cp2"); a.byExit() == yes {
			t.Errorf("%s: a yes for a voter:\n%s\n%s", what, a.output, r.json)
		}
		err := quorumStands(r)
		if tolerated := r.gauge("etcd_failures_tolerated"); err == nil && tolerated != nil && *tolerated > 0 {
			err = fmt.Errorf("etcd_failures_tolerated is %d", *tolerated)
		}
		if err == nil && (!plan.old() || plan.relay) {
			err = r.metrics.Has(`control_plane_etcd_member_info{target_node="cp3",role="learner"} 1`,
				`control_plane_etcd_failures_tolerated 0`, `control_plane_can_stop{target_node="cp3"} 1`)
		}
		if err != nil {
			t.Errorf("%s: %v\n%s", what, err, r.json)
		}
	}
}

func testUnstartedLearner(t *testing.T, plan layout) {
	plan.nodes = 1
	c := startCluster(t, plan)
	lab.Must(t, c.seenSound(lab.Timeout))
	c.etcd.AnnounceLearner(c.lab.Host(2))
	r := c.hold("one voter and a learner that never started", quorumStands)
	if err := r.metrics.Has(`control_plane_has_leader{component="etcd"} 1`); err != nil {
		t.Errorf("%v\n%s", err, r.json)
	}
	if _, wrote := c.writes(state{}, writesWithin); !wrote {
		t.Error("the test is at fault: no write succeeded")
	}
}
