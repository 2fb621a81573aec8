package election

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// model is the truth about the scheduler's election, and the electors that make it.
type model struct {
	*world
	random    *rand.Rand
	duration  time.Duration
	multilock bool

	holder           string
	alive            bool
	exists           bool
	skew             time.Duration
	created, written time.Time
	transitions      int64

	ledUntil     map[string]time.Time // when each holder last led
	lastVacant   time.Time
	readableFrom time.Time
	handovers    int64
	lostCount    bool // a lock was deleted unseen, and its counter with it
}

func (m *model) leads() bool { return m.exists && m.holder != "" && m.now.Sub(m.written) < m.duration }

func (m *model) store() {
	record := Record{Identity: m.holder, Duration: m.duration, Renewed: m.now.Add(m.skew), Transitions: m.transitions, HasTransitions: true}
	if m.multilock {
		m.write(KindConfigMap, schedulerKey, record)
	}
	m.write(KindLease, schedulerKey, record)
	if !m.exists {
		m.created = m.now
	}
	m.exists, m.written = true, m.now
}

func (m *model) step() {
	m.now = m.now.Add(tick)
	switch chance := m.random.IntN(1000); {
	case chance < 8:
		m.alive = false
	case chance < 12 && m.alive:
		m.holder, m.alive = "", false
		m.store()
	case chance < 14 && m.alive && !m.multilock:
		m.erase(KindLease, schedulerKey)
		m.exists, m.transitions, m.lostCount = false, 0, m.lostCount || m.blind
	case chance < 20 && !m.blind:
		m.blind, m.lostCount = true, m.lostCount || !m.exists
	case chance < 35 && m.blind:
		m.endOutage()
		m.readableFrom = m.now
	case chance < 60 && !m.blind: // a replay
		if lock, ok := m.watches[systemLeases].sent[schedulerKey]; ok {
			m.Apply(m.now, systemLeases, kube.Update[Lock]{Changes: []kube.Change[Lock]{{Key: schedulerKey, Value: lock}}, Freshness: m.watches[systemLeases].freshness})
		}
	case chance < 120 && !m.alive && m.now.Sub(m.written) >= m.duration*time.Duration(min(1, len(m.holder))):
		m.handovers++
		m.holder, m.alive, m.skew = strconv.FormatInt(m.handovers, 10), true, time.Duration(m.random.IntN(3)-1)*time.Hour
		if m.exists {
			m.transitions++
		}
		m.store()
	}
	if m.alive && m.now.Sub(m.written) >= 2*time.Second {
		m.store()
	}
	m.check(false)
	if m.leads() {
		m.ledUntil[m.holder] = m.now
	} else if m.exists || m.now.Sub(m.written) >= m.duration || !m.alive {
		m.lastVacant = m.now
	}
}

// evaluate returns what is wrong with the machine's answer, given the one before it.
func (m *model) evaluate(before, after Snapshot) error {
	if len(after.Elections) != 1 {
		return fmt.Errorf("%d elections", len(after.Elections))
	}
	was, got := before.Elections[0], after.Elections[0]
	settled := !m.blind && m.now.Sub(m.readableFrom) > m.duration+grace && m.exists
	switch {
	case got.Observed < was.Observed || got.Leaderless < was.Leaderless || after.Blind < before.Blind:
		return fmt.Errorf("a counter fell from %+v", was)
	case got.Leaderless > m.now.Sub(noon)-after.Blind:
		return errors.New("blind time counts as leaderless")
	case got.State == Live && m.now.Sub(m.ledUntil[got.Lock.Holder]) > m.duration+10*time.Second:
		return errors.New("the leader is stale")
	case got.State == Vacant && (m.now.Sub(m.lastVacant) > 10*time.Second || !m.blind && m.leads()):
		return errors.New("a live lock is called vacant")
	case got.Observed > m.handovers || (!m.blind && !m.lostCount && got.Observed != m.handovers):
		return fmt.Errorf("there were %d handovers", m.handovers)
	case settled && m.leads() && m.now.Sub(m.created) > m.duration && got.State != Live, settled && !m.leads() && got.State != Vacant:
		return errors.New("the truth is not back")
	}
	return nil
}

func TestAgainstAModel(t *testing.T) {
	states := map[State]int{}
	for seed := range uint64(60) {
		m := &model{
			world: newWorld(config.Elections{}), random: rand.New(rand.NewPCG(seed, 0)),
			duration: []time.Duration{5 * time.Second, 15 * time.Second, time.Minute}[seed%3], multilock: seed%2 == 0,
			holder: "first", alive: true, ledUntil: map[string]time.Time{"first": noon},
		}
		m.participation = Elects
		m.store()
		m.pass(0)
		before := m.snapshot()
		for range 3000 {
			m.step()
			after := m.snapshot()
			if err := m.evaluate(before, after); err != nil {
				t.Fatalf("seed %d, after %s: %v: %+v", seed, m.now.Sub(noon), err, after.Elections)
			}
			before = after
			states[after.Elections[0].State]++
		}
	}
	if min(states[Live], states[Vacant], states[Unknown]) < 10000 {
		t.Errorf("the runs were one-sided: %v", states)
	}
}
