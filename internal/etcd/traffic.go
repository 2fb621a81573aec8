package etcd

import (
	"cmp"
	"time"
)

const (
	// quietAfter is several of etcd's heartbeats, even once a relay's cache has taken a second off.
	quietAfter = 2500 * time.Millisecond
	// removedAfter is how long nothing must be sent to a peer before it counts as removed. etcd probes each peer every 30 s.
	removedAfter = 45 * time.Second
)

// contact is whether a member hears from a peer. Where members differ, the greatest value holds.
type contact int

const (
	unknown contact = iota
	lost
	heard
)

// traffic follows one member's counters from each report to the next.
type traffic struct {
	since          time.Time
	compared       bool               // the reports span enough time to tell a quiet peer
	received, sent map[string]counter // by the peer's ID
}

type counter struct {
	value float64
	since time.Time // when it was first seen at that value
	grew  bool      // to that value, while it was followed
}

func (c counter) next(value float64, now time.Time) counter {
	if !c.since.IsZero() && value == c.value {
		return c
	}
	return counter{value: value, since: now, grew: !c.since.IsZero() && value > c.value}
}

// compare returns the report with each peer's contact, and without the peers that were removed.
func (t *traffic) compare(r Report, now time.Time) *Report {
	next := traffic{since: cmp.Or(t.since, now), received: map[string]counter{}, sent: map[string]counter{}}
	next.compared = now.Sub(next.since) >= quietAfter
	var peers []Peer
	for _, p := range r.Peers {
		received, sent := t.received[p.ID].next(p.Received, now), t.sent[p.ID].next(p.Sent, now)
		next.received[p.ID], next.sent[p.ID] = received, sent
		switch quiet := now.Sub(received.since) >= quietAfter; {
		case received.grew && !quiet:
			p.contact = heard
		case !p.Active || (quiet && (r.Leads || !r.HasLeader)): // followers have nothing to say to each other
			p.contact = lost
		}
		if r.PeersExact || now.Sub(sent.since) < removedAfter {
			peers = append(peers, p)
		}
	}
	*t, r.Peers = next, peers
	return &r
}
