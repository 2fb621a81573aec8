package soak

import (
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// replica is an exporter, and the faults that can befall it.
type replica struct {
	*lab.Exporter
	name   string
	link   *link
	sdFile string
	spell  atomic.Pointer[spell] // nil while a fault keeps it from answering
	looks  []look
	causes causes
}

// spell is a stretch in which a replica must answer.
type spell struct {
	launched time.Time // tells one run of the process from the next
}

func startReplica(l *lab.Lab, name string, link *link, tokenFile string) *replica {
	r := &replica{name: name, link: link, sdFile: filepath.Join(l.Dir, name+".json"), causes: causes{}}
	r.spell.Store(&spell{time.Now()})
	r.Exporter = l.StartExporter(l.TokenKubeconfig("https://"+link.addr, tokenFile), "--sd.file="+r.sdFile, "--history.file="+filepath.Join(l.Dir, name+".history"))
	return r
}

func (r *replica) disruptions() []fault {
	return []fault{
		{"pause " + r.name, r.pause},
		{"stall the link of " + r.name, r.link.stall},
		{"silence the connections of " + r.name, r.link.forget},
		{"delay the answers to " + r.name + " by 0.8 s", r.link.slow(800 * time.Millisecond)},
		{"delay the answers to " + r.name + " by 5 s", r.link.slow(5 * time.Second)},
	}
}

func (r *replica) restarts() []fault {
	return []fault{
		{"kill " + r.name, r.restart(r.Kill)},
		{"stop " + r.name + " and lose its saved list", r.restart(func() {
			r.Stop()
			_ = os.Remove(r.sdFile) // it may have had no list to save
		})},
	}
}

func (r *replica) pause() (heal func()) {
	before := r.spell.Swap(nil)
	r.Pause()
	return func() {
		r.Resume()
		r.spell.Store(&spell{before.launched})
	}
}

func (r *replica) restart(end func()) func() (heal func()) {
	return func() func() {
		r.spell.Store(nil)
		end()
		return func() {
			launched := time.Now()
			r.Restart()
			r.spell.Store(&spell{launched})
		}
	}
}
