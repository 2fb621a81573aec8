package soak

import (
	"bytes"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// link is the load balancer between one replica and the API servers, and can fail in silence.
type link struct {
	addr  string
	gate  sync.RWMutex // bytes wait while it is locked
	era   atomic.Int64 // connections of an earlier one lose their bytes
	delay atomic.Int64 // of the answers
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
			go l.carry(client, server, era, &l.delay)
			l.carry(server, client, era, new(atomic.Int64))
			return
		}
	}
}

// carry passes bytes on in order, each after the delay that held when it arrived.
func (l *link) carry(to, from net.Conn, era int64, delay *atomic.Int64) {
	type packet struct {
		data []byte
		due  time.Time
	}
	packets := make(chan packet, 4096)
	go func() {
		defer close(packets)
		buffer := make([]byte, 32<<10)
		for err := error(nil); err == nil; {
			var n int
			n, err = from.Read(buffer)
			packets <- packet{bytes.Clone(buffer[:n]), time.Now().Add(time.Duration(delay.Load()))}
		}
	}()
	for p := range packets {
		if time.Sleep(time.Until(p.due)); l.passes(era) {
			_, _ = to.Write(p.data) // the other direction notices a failure
		}
	}
	if l.passes(era) {
		_ = to.Close()
	}
}

// slow makes the API servers seem to take so long for each answer.
func (l *link) slow(delay time.Duration) func() (heal func()) {
	return func() func() {
		l.delay.Store(int64(delay))
		return func() { l.delay.Store(0) }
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
