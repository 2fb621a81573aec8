package etcd

import (
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// watched is a Watcher of real clusters.
type watched struct {
	*Watcher
	t         *testing.T
	readiness map[string]kube.Readiness
}

func watch(t *testing.T, targets []Target) watched {
	t.Helper()
	w := watched{NewWatcher(nil, slog.New(slog.DiscardHandler)), t, map[string]kube.Readiness{}}
	w.Set(Inputs{Targets: targets})
	var wg sync.WaitGroup
	wg.Go(func() { w.Run(t.Context()) })
	t.Cleanup(wg.Wait)
	return w
}

func targetsOf(name string, members ...*lab.EtcdMember) (targets []Target) {
	for _, m := range members {
		targets = append(targets, Target{Component: name, Instance: m.Addr, Node: m.Host.Name, Endpoint: Endpoint{URL: m.ClientURL + "/metrics"}})
	}
	return targets
}

// await waits for a cluster with these counts, in which the given members have these roles.
func (w watched) await(name string, voters, tolerated int, roles map[*lab.EtcdMember]Role) (c Cluster) {
	w.t.Helper()
	lab.Wait(w.t, fmt.Sprintf("%s to have %d voters and tolerate %d", name, voters, tolerated), func() error {
		clusters := w.Snapshot().Clusters
		c = clusters[slices.IndexFunc(clusters, func(o Observed) bool { return o.Component == name })].Evaluate(w.readiness)
		ok := c.VotersConfirmed && c.Voters == voters && known(c.FailuresTolerated) == fmt.Sprint(tolerated) &&
			known(c.HasLeader) == fmt.Sprint(tolerated >= 0) && (c.Leader != "") == (tolerated >= 0)
		for member, role := range roles {
			ok = ok && slices.ContainsFunc(c.Members, func(m Member) bool { return m.Instance == member.Addr && m.Role == role })
		}
		if !ok {
			return fmt.Errorf("got %s", describe(c))
		}
		return nil
	})
	return c
}

func TestThreeMembersThroughFaults(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	cluster := l.StartEtcd(lab.EtcdOptions{Hosts: l.Hosts(3), Partitions: true})
	targets := targetsOf("etcd", cluster.Members...)
	w := watch(t, targets)
	type roles = map[*lab.EtcdMember]Role
	leading := func() *lab.EtcdMember {
		c := w.await("etcd", 3, 1, nil)
		return cluster.Members[slices.IndexFunc(cluster.Members, func(m *lab.EtcdMember) bool { return m.Host.Name == c.Leader })]
	}

	killed := leading()
	late := watch(t, targets)
	late.await("etcd", 3, 1, nil)
	killed.Kill()
	after := w.await("etcd", 3, 0, roles{killed: Down})
	late.await("etcd", 3, 0, roles{killed: Down})
	seen, seenLater := w.Snapshot().Handovers, late.Snapshot().Handovers
	if len(seen) == 0 || len(seenLater) == 0 {
		t.Fatalf("after %s was killed, the handovers are %+v and %+v", killed.Host.Name, seen, seenLater)
	}
	h, other := seen[len(seen)-1], seenLater[len(seenLater)-1]
	if h.From != killed.Host.Name || h.To != after.Leader || h.Term != other.Term {
		t.Errorf("after %s was killed, got %+v, %+v and %s", killed.Host.Name, h, other, describe(after))
	}
	watch(t, targets).await("etcd", 3, 0, roles{killed: Down})
	killed.Restart()

	isolated := leading()
	cluster.Isolate(isolated)
	w.await("etcd", 3, 0, roles{isolated: Isolated})
	cluster.Rejoin(isolated)

	paused := leading()
	paused.Pause()
	w.await("etcd", 3, 0, roles{paused: Down})
	unaskable := slices.Clone(targets)
	for i := range unaskable {
		if unaskable[i].Instance == paused.Addr {
			unaskable[i].Endpoint = Endpoint{}
		}
	}
	byPeers := watch(t, unaskable)
	byPeers.readiness[paused.Addr] = kube.Ready
	byPeers.await("etcd", 3, 0, roles{paused: Down})
	paused.Resume()
	byPeers.await("etcd", 3, 1, roles{paused: Unasked})

	leading()
	cluster.Members[0].Kill()
	cluster.Members[1].Kill()
	w.await("etcd", 3, -2, roles{cluster.Members[0]: Down, cluster.Members[1]: Down, cluster.Members[2]: Isolated})
}

func TestVotersAreCountedAsEtcdCountsThem(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	main, events := l.StartEtcd(lab.EtcdOptions{Hosts: l.Hosts(5)}), l.StartEtcd(lab.EtcdOptions{ClientPort: 2479})
	learner := events.AddLearner(l.Host(2))
	w := watch(t, append(targetsOf("etcd", main.Members...), targetsOf("etcd-events", events.Members...)...))
	type roles = map[*lab.EtcdMember]Role
	w.await("etcd", 5, 2, nil)
	w.await("etcd-events", 1, 0, roles{events.Members[0]: Leader, learner: Learner})

	gone := main.Members[4]
	gone.Kill()
	learner.Kill()
	w.Set(Inputs{Targets: append(targetsOf("etcd", main.Members[:4]...), targetsOf("etcd-events", events.Members...)...)})
	w.await("etcd", 5, 1, roles{gone: Down})
	w.await("etcd-events", 1, 0, roles{learner: Down})
	watch(t, targetsOf("etcd", main.Members[:4]...)).await("etcd", 5, 1, nil)

	main.Remove(gone)
	w.await("etcd", 4, 1, nil)
}
