package drill

import (
	"sync/atomic"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// node is one machine of a stacked control plane. Its Node and its pods stay ready whatever
// happens to it, as real ones do for the first minute.
type node struct {
	host     lab.Host
	etcd     *lab.EtcdMember
	api      *lab.APIServer // nil where a stand-in has its place
	standIns []*standIn
	// up says that it sends heartbeats, and may hold locks.
	up atomic.Bool
	// freeDisk is set while its disk hangs.
	freeDisk func()
}

func (n *node) pause() {
	n.up.Store(false)
	n.etcd.Pause()
	n.api.Pause()
	for _, s := range n.standIns {
		s.paused.Store(true)
	}
}

func (n *node) kill() {
	n.up.Store(false)
	n.api.Kill()
	if n.freeDisk != nil {
		n.etcd.Pause() // or it would vote again in the moment before it dies
		n.free()
	}
	n.etcd.Kill()
	for _, s := range n.standIns {
		s.kill()
	}
}

func (n *node) free() {
	if n.freeDisk != nil {
		n.freeDisk()
		n.freeDisk = nil
	}
}

// revive resumes a process or starts it again, and does not wait for it.
func revive(p *lab.Process) {
	if p.Running() {
		p.Resume()
	} else {
		p.Launch()
	}
}
