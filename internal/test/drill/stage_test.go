package drill

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// repairs undo a state's faults. Each list needs more of the cluster than the one before.
type repairs struct {
	atOnce, withQuorum, withAPI []func()
}

// stage brings a sound cluster into a state.
func (c *cluster) stage(s state) (r repairs) {
	c.etcd.MoveLeader(c.nodes[s.leader].etcd)
	for _, f := range s.faults {
		n := c.nodes[f.node]
		switch f.kind {
		case cordon:
			c.cordon(n, true)
			r.withAPI = append(r.withAPI, func() { c.cordon(n, false) })
		case learner:
			c.etcd.ReplaceWithLearner(n.etcd)
			r.withQuorum = append(r.withQuorum, func() { c.etcd.Promote(n.etcd) })
		case noSpace, corrupt:
			r.withQuorum = append(r.withQuorum, c.etcd.Raise(s.alarm(), n.etcd))
		case hungDisk:
			n.freeDisk = c.etcd.HangDisk(n.etcd)
		case separate:
			r.atOnce = append(r.atOnce, c.split(n, c.etcd.SplitOff))
		case forced:
			r.atOnce = append(r.atOnce, c.split(n, c.etcd.ForceNewCluster))
		case partition:
			c.etcd.Isolate(n.etcd)
			r.atOnce = append(r.atOnce, func() { c.etcd.Rejoin(n.etcd) })
		case pause:
			n.pause()
		case kill:
			n.kill()
		case killAPI:
			n.api.Kill()
		}
	}
	return r
}

func (c *cluster) cordon(n *node, on bool) {
	api := c.balancer.API
	lab.Wait(c.t, "a change to the cordon of "+n.host.Name, func() error {
		_, err := api.Admin.Do(http.MethodPatch, api.URL+"/api/v1/nodes/"+n.host.Name, fmt.Appendf(nil, `{"spec": {"unschedulable": %t}}`, on))
		return err
	})
}

// split keeps clients on the larger side. The node's API server runs on, so that only etcd shows the fault.
func (c *cluster) split(n *node, how func(*lab.EtcdMember) (undo func())) (undo func()) {
	c.balancer.Exclude(n.api, true)
	rejoin := how(n.etcd)
	return func() {
		n.api.Kill() // Its cache holds the other side's history.
		rejoin()
		c.balancer.Exclude(n.api, false)
	}
}

// mend makes the cluster sound again, which costs far less than a new one.
func (c *cluster) mend(r repairs) {
	for _, repair := range r.atOnce {
		repair()
	}
	for _, n := range c.nodes {
		n.free()
		revive(n.etcd.Process)
	}
	for _, repair := range r.withQuorum {
		repair()
	}
	for _, n := range c.nodes {
		n.etcd.WaitReady()
		revive(n.api.Process)
	}
	for _, n := range c.nodes {
		n.api.WaitReady()
		for _, s := range n.standIns {
			s.start()
		}
		n.up.Store(true)
	}
	for _, repair := range r.withAPI {
		repair()
	}
}

// writes tries every API server until one takes a write. What the far side of a split takes is lost, and does not count.
func (c *cluster) writes(s state, limit time.Duration) (took time.Duration, succeeded bool) {
	const body = `{"metadata": {"generateName": "drill-"}}`
	var first atomic.Pointer[time.Duration]
	var trying sync.WaitGroup
	began := time.Now()
	for i, n := range c.nodes {
		if s.has(i, splits...) {
			continue
		}
		client := n.api.Admin
		client.Timeout = 2 * time.Second // A write that went to a dead leader is not sent again.
		trying.Go(func() {
			for first.Load() == nil && time.Since(began) < limit {
				if _, err := client.Do(http.MethodPost, n.api.URL+"/api/v1/namespaces/default/configmaps", []byte(body)); err == nil {
					first.CompareAndSwap(nil, new(time.Since(began)))
				} else {
					time.Sleep(250 * time.Millisecond)
				}
			}
		})
	}
	trying.Wait()
	if took := first.Load(); took != nil && *took <= limit {
		return *took, true
	}
	return 0, false
}

// troubledSince reports whether an API server that the state leaves working has failed its own check.
// That happens in an election, and on a machine that is too busy. A no is right then.
func (c *cluster) troubledSince(s state, since time.Time) bool {
	if !s.survives(nobody) {
		return false
	}
	for i, n := range c.nodes {
		if n.api != nil && s.serves(i) && c.balancer.LastFailed(n.api).After(since) {
			return true
		}
	}
	return false
}
