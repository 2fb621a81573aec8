package soak

import (
	"net"
	"sync"
	"sync/atomic"
	"testing"
)

// link is the load balancer between one replica and the API servers, and can fail in silence.
type link struct {
	addr string
	gate sync.RWMutex // bytes wait while it is locked
	era  atomic.Int64 // connections of an earlier one lose their bytes
}

func startLink(b *testing.B, addr string, backends ...string) *link {
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = listener.Close() })
	l := &link{addr: addr}
	go func() {
		for turn := 0; ; turn++ {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go l.connect(client, backends, turn)
		}
	}()
	return l
}

func (l *link) connect(client net.Conn, backends []string, turn int) {
	defer client.Close()
	for i := range backends {
		if server, err := net.Dial("tcp", backends[(turn+i)%len(backends)]); err == nil {
			defer server.Close()
			era := l.era.Load()
			go l.carry(client, server, era)
			l.carry(server, client, era)
			return
		}
	}
}

func (l *link) carry(to, from net.Conn, era int64) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		if l.passes(era) {
			_, _ = to.Write(buffer[:n]) // the other direction notices a failure
			if err != nil {
				_ = to.Close()
			}
		}
		if err != nil {
			return
		}
	}
}

func (l *link) passes(era int64) bool {
	l.gate.RLock()
	defer l.gate.RUnlock()
	return l.era.Load() == era
}

// stall holds every byte back until healed.
func (l *link) stall() (heal func()) {
	l.gate.Lock()
	return l.gate.Unlock
}

// forget silences the open connections for good, as a NAT that has lost its table does.
func (l *link) forget() (heal func()) {
	l.era.Add(1)
	return func() {}
}
