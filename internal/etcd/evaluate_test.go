package etcd

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
)

// observe reads a line such as "a leads peers=b,-c". The first word names the Node, and is the member's ID if that is known.
// In peers, "-" marks one that is lost, "?" one that may be, "~" a learner, and "@" one whose address is in the member list.
func observe(t *testing.T, line string) observation {
	t.Helper()
	words := strings.Fields(line)
	o := observation{instance: words[0] + ":2379", node: words[0]}
	r := &Report{ID: words[0], Committed: 10, Applied: 10, PeersExact: true, read: protocol.Passes}
	for _, word := range words[1:] {
		switch key, value, _ := strings.Cut(word, "="); key {
		case "leads", "follows", "leaderless":
			r.Leads, r.HasLeader, o.report = key == "leads", key != "leaderless", r
			o.id, o.answeredBefore, o.voter = r.ID, true, true
		case "id":
			r.ID, o.id = value, value
		case "learner":
			r.Learner, o.learner = true, true
		case "index":
			r.Committed, _ = strconv.ParseUint(value, 10, 64)
			r.Applied = r.Committed
		case "inexact":
			r.PeersExact = false
		case "peers":
			for name := range strings.SplitSeq(value, ",") {
				p := Peer{ID: strings.Trim(name, "-?~@"), Active: true, Learner: strings.Contains(name, "~"), contact: heard}
				if strings.Contains(name, "-") {
					p.contact = lost
				} else if strings.Contains(name, "?") {
					p.contact = unknown
				}
				if strings.Contains(name, "@") {
					p.Instance = p.ID + ":2379"
				}
				r.Peers = append(r.Peers, p)
			}
		case "seen":
			o.id, o.answeredBefore, o.voter = r.ID, true, true
		case "maybe-learner":
			o.voter = false
		case "read":
			r.read = protocol.Outcome(value)
		case "leads-on":
			r.leadsOn = true
		case "started":
			r.Started, _ = strconv.ParseInt(value, 10, 64)
		case "silent":
			o.silent = true
		case "just-lost":
			o.justLost = true
		case "ready":
			o.readiness = kube.Ready
		case "unready":
			o.readiness = kube.NotReady
		case "no-node":
			o.node = ""
		default:
			t.Fatalf("unknown word %q", word)
		}
	}
	return o
}

// describe gives each member's role, and then the cluster's state. "?" marks what is not known for sure.
func describe(c Cluster) string {
	var members []string
	for _, m := range c.Members {
		line := strings.TrimSuffix(m.Instance, ":2379") + " " + string(m.Role)
		if m.Connected && m.Healthy() {
			line += " heard"
		}
		if !m.Votes {
			line += " no-vote"
		}
		if m.Unlisted {
			line += " unlisted"
		}
		members = append(members, line)
	}
	voters := strconv.Itoa(c.Voters)
	if !c.VotersConfirmed {
		voters += "?"
	}
	if c.Split() {
		voters += fmt.Sprint(" clusters=", c.Clusters)
	}
	return fmt.Sprintf("%s; leader=%s has=%s voters=%s tolerates=%s", strings.Join(members, ", "), c.Leader, known(c.HasLeader), voters, known(c.FailuresTolerated))
}

func known[T bool | int | uint64](value *T) string {
	if value == nil {
		return "?"
	}
	return fmt.Sprint(*value)
}

func TestEvaluate(t *testing.T) {
	for _, c := range []struct{ name, listed, former, want string }{
		{"one member", "a leads", "", "a leader; leader=a has=true voters=1 tolerates=0"},
		{"three members", "a leads peers=b,c; b follows peers=a,c; c follows peers=a,b", "",
			"a leader, b follower, c follower; leader=a has=true voters=3 tolerates=1"},
		{"a leader with no Node goes by its host", "a leads no-node", "", "a leader; leader=a has=true voters=1 tolerates=0"},
		{"five members, one silent", "a leads peers=b,c,d,-e; b follows peers=a; c follows peers=a; d follows peers=a; e seen silent ready", "",
			"a leader, b follower, c follower, d follower, e down; leader=a has=true voters=5 tolerates=1"},
		{"a paused member, before its peers notice", "a leads peers=b,c; b follows peers=a,c; c seen silent ready just-lost", "",
			"a leader, b follower, c down; leader=a has=true voters=3 tolerates=0"},
		{"an isolated member", "a leads peers=b,-c; b follows peers=a,-c; c leaderless peers=-a,-b", "",
			"a leader, b follower, c isolated; leader=a has=true voters=3 tolerates=0"},
		{"a cut-off leader still claims to lead", "a leads peers=b,c; b leads index=11 peers=-a,c; c follows peers=-a,b", "",
			"a isolated, b leader, c follower; leader=b has=true voters=3 tolerates=0"},
		{"quorum is lost", "a leaderless peers=-b,-c; b seen silent ready; c seen", "",
			"a isolated, b down, c down; leader= has=false voters=3 tolerates=-2"},
		{"quorum is lost, and a learner still names the dead leader", "a leaderless peers=-b,c; b seen silent; c follows learner read=fails peers=a,-b", "",
			"a isolated, b down, c stalled no-vote; leader= has=false voters=2 tolerates=-2"},
		{"the leader cannot be asked", "a; b follows peers=a,-c; c leaderless peers=-a,-b", "",
			"a unchecked, b follower, c isolated; leader= has=true voters=3 tolerates=?"},
		{"all fall silent", "a seen silent ready; b seen silent; c seen silent unready", "",
			"a unchecked, b unchecked, c down; leader= has=? voters=3? tolerates=?"},

		{"only pods speak", "a ready; b ready; c unready", "", "a member, b member, c down; leader= has=? voters=3? tolerates=0"},
		{"nothing speaks", "a; b silent", "", "a unchecked, b unchecked; leader= has=? voters=2? tolerates=?"},
		{"a firewalled member with no pod", "a leads peers=b,c; b follows peers=a,c; c silent", "",
			"a leader, b follower, c unchecked; leader=a has=true voters=3 tolerates=?"},
		{"only a member's relay is gone", "a leads peers=b,c; b follows peers=a,c; c seen ready", "",
			"a leader, b follower, c member heard; leader=a has=true voters=3 tolerates=1"},
		{"a host has just gone, or only its relay", "a leads peers=b,c; b follows peers=a,c; c seen ready just-lost", "",
			"a leader, b follower, c member; leader=a has=true voters=3 tolerates=1"},
		{"a first look at a member that cannot be asked", "a leads peers=b,?c; b follows peers=a,?c; c ready", "",
			"a leader, b follower, c member; leader=a has=true voters=3 tolerates=1"},
		{"a host has gone, relay and all", "a leads peers=b,-c; b follows peers=a,-c; c seen ready", "",
			"a leader, b follower, c down; leader=a has=true voters=3 tolerates=0"},
		{"a member that died before the start, on a Node that looks ready", "a leads peers=b,-c; b follows peers=a,-c; c ready", "",
			"a leader, b follower, c down; leader=a has=true voters=3 tolerates=0"},
		{"one of two is dead, but which", "a leads peers=b,-c; b ready; c ready", "",
			"a leader, b unchecked, c unchecked; leader=a has=true voters=3 tolerates=?"},
		{"readiness tells which", "a leads peers=-b,c; b ready; c unready", "",
			"a leader, b member, c down; leader=a has=true voters=3 tolerates=0"},
		{"the member list tells which", "a leads peers=@b,-@c; b ready; c ready", "",
			"a leader, b member heard, c down; leader=a has=true voters=3 tolerates=0"},
		{"the only member that answers is the one cut off", "a leaderless peers=-b,-c; b ready; c ready", "",
			"a isolated, b member, c member; leader= has=false voters=3 tolerates=0"},

		{"a learner", "a leads peers=b; b follows learner peers=a", "", "a leader, b learner no-vote; leader=a has=true voters=1 tolerates=0"},
		{"a member that has never answered may be a learner", "a leads peers=b,c; b follows peers=a,c; c ready", "",
			"a leader, b follower, c member; leader=a has=true voters=3 tolerates=1"},
		{"a learner that is down", "a leads peers=-b; b seen learner silent", "", "a leader, b down no-vote; leader=a has=true voters=1 tolerates=0"},
		{"a learner that was promoted, and then died", "a leads peers=-@b,c; b seen learner silent; c follows peers=a", "",
			"a leader, b down, c follower; leader=a has=true voters=3 tolerates=0"},
		{"a learner that never started", "a leads peers=-~b", "", "a leader, b down no-vote unlisted; leader=a has=true voters=1 tolerates=0"},
		{"a member whose Node was deleted", "a leads peers=b,-1c; b follows peers=a,-1c", "c id=1c",
			"a leader, b follower, c down unlisted; leader=a has=true voters=3 tolerates=0"},
		{"the same, before the start", "a leads peers=b,-1c; b follows peers=a,-1c", "",
			"1c down unlisted, a leader, b follower; leader=a has=true voters=3 tolerates=0"},
		{"live members that nothing lists", "a leads peers=b,c", "",
			"a leader, b unchecked unlisted, c unchecked unlisted; leader=a has=true voters=3 tolerates=?"},
		{"a removed member that is still listed", "a leads peers=b; b follows peers=a; c seen silent", "",
			"a leader, b follower, c down no-vote; leader=a has=true voters=2 tolerates=0"},
		{"a removed member that has not heard", "a leads peers=b; b follows peers=a; c leaderless peers=-a,-b", "",
			"a leader, b follower, c isolated no-vote; leader=a has=true voters=2 tolerates=0"},
		{"a removed member lingers in an old etcd's metrics", "a leads peers=b; b follows inexact peers=a,-c", "",
			"a leader, b follower; leader=a has=true voters=2 tolerates=0"},
		{"a ready pod that is no member", "a leads; b ready", "", "a leader, b unchecked no-vote; leader=a has=true voters=1 tolerates=?"},
		{"one member at two addresses", "balancer leads id=a no-node peers=b; a leads peers=b; b follows peers=a", "",
			"a leader, b follower; leader=a has=true voters=2 tolerates=0"},
		{"two clusters under one job", "a leads index=11; b leads", "", "a leader, b leader; leader=a has=true voters=2? clusters=2 tolerates=?"},
		{"two clusters of default members, which share an ID", "a leads leads-on index=11; b leads leads-on id=a started=9", "",
			"a leader, b leader; leader=a has=true voters=2? clusters=2 tolerates=?"},
		{"a forced new cluster keeps its IDs", "a leads leads-on index=11; b leads leads-on peers=-a,c; c follows peers=-a,b", "",
			"a leader, b leader, c follower; leader=a has=true voters=3? clusters=2 tolerates=?"},

		{"a follower's disk hangs", "a leads peers=b,c; b follows peers=a,c; c follows read=hangs peers=a,b", "",
			"a leader, b follower, c stalled; leader=a has=true voters=3 tolerates=0"},
		{"the leader's disk hangs", "a leads read=hangs index=12 peers=b,c; b leads peers=a,c; c follows peers=a,b", "",
			"a stalled, b leader, c follower; leader=b has=true voters=3 tolerates=0"},
		{"a hung member vouches for no leader", "a seen unready; b seen silent; c follows read=hangs peers=-a,-b", "",
			"a down, b down, c stalled; leader= has=false voters=3 tolerates=-2"},
		{"nor does it speak for those that cannot be asked", "a ready; b ready; c follows read=hangs peers=?a,?b", "",
			"a member, b member, c stalled; leader= has=? voters=3 tolerates=0"},
		{"an alarm keeps an old etcd from reading", "a leads read=declined peers=b,-c; b follows read=declined peers=a; c follows read=declined peers=a", "",
			"a leader, b follower, c stalled; leader=a has=true voters=3 tolerates=0"},
		{"a read proves that a stranger is a learner", "a leads peers=-b", "", "a leader, b down no-vote unlisted; leader=a has=true voters=1 tolerates=0"},
		{"beside three voters it proves nothing", "a leads peers=b,c,-d; b follows peers=a; c follows peers=a", "",
			"a leader, b follower, c follower, d down unlisted; leader=a has=true voters=4 tolerates=?"},
		{"an old etcd's follower may be a learner", "a leads peers=b,c; b follows peers=a; c follows maybe-learner peers=a", "",
			"a leader, b follower, c follower; leader=a has=true voters=3 tolerates=?"},
		{"with another down, that no longer matters", "a leads peers=-b,c; b seen silent; c follows maybe-learner peers=a", "",
			"a leader, b down, c follower; leader=a has=true voters=3 tolerates=0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var listed, former []observation
			for line := range strings.SplitSeq(c.listed, ";") {
				listed = append(listed, observe(t, line))
			}
			if c.former != "" {
				former = append(former, observe(t, c.former))
			}
			if got, _ := evaluate(listed, former); describe(got) != c.want {
				t.Errorf("\n got %s\nwant %s", describe(got), c.want)
			}
		})
	}
}

func TestLag(t *testing.T) {
	c, _ := evaluate([]observation{
		observe(t, "a leads index=50 peers=b,c,d"), observe(t, "b follows index=8 peers=a"), observe(t, "c follows index=51 peers=a"), observe(t, "d ready"),
	}, nil)
	for i, want := range []string{"0", "42", "0", "?"} {
		if got := known(c.Members[i].Lag); got != want {
			t.Errorf("%s lags by %s, want %s", c.Members[i].Instance, got, want)
		}
	}
}
