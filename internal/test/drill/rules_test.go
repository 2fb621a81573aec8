package drill

import "testing"

// These are the right answers. They follow from the staged state alone, never from the exporter.

const nobody = -1

func (s state) quorum() int { return (s.nodes-s.count(learner))/2 + 1 }

func (s state) votes(node int) bool { return !s.has(node, learner) && !s.has(node, outages...) }

// serves reports whether a node's API server works. Each has only the member beside it, and a learner refuses it.
func (s state) serves(node int) bool { return s.votes(node) && !s.has(node, killAPI) }

// worksWithout reports whether a quorum and an API server are left among the other nodes that count.
func (s state) worksWithout(stopped int, counts func(node int) bool) bool {
	voters, servers := 0, 0
	for node := range s.nodes {
		if node == stopped || !counts(node) {
			continue
		}
		if s.votes(node) {
			voters++
		}
		if s.serves(node) {
			servers++
		}
	}
	return voters >= s.quorum() && servers > 0
}

// survives reports whether writes go on once a node has stopped.
func (s state) survives(stopped int) bool {
	return s.alarm() == "" && s.worksWithout(stopped, func(int) bool { return true })
}

// margin reports whether a yes is due for a node.
func (s state) margin(stopped int) bool {
	return s.alarm() == "" && s.count(splits...) == 0 && s.worksWithout(stopped, func(node int) bool { return !s.has(node, cordon) })
}

func (s state) healthy() bool { return s.count(cordon) == len(s.faults) }

func (s state) tolerated() int { return s.nodes - s.count(learner) - s.count(outages...) - s.quorum() }

func TestRules(t *testing.T) {
	for _, c := range []struct {
		nodes            int
		faults           []fault
		margin, survives bool
		tolerated        int
	}{
		{3, nil, true, true, 1},
		{3, []fault{{hungDisk, 0}}, true, true, 0},
		{3, []fault{{hungDisk, 1}}, false, false, 0},
		{3, []fault{{cordon, 0}}, true, true, 1},
		{3, []fault{{cordon, 1}}, false, true, 1},
		{3, []fault{{learner, 0}}, true, true, 0},
		{3, []fault{{learner, 1}}, false, false, 0},
		{3, []fault{{killAPI, 1}}, true, true, 1},
		{3, []fault{{killAPI, 1}, {killAPI, 2}}, false, false, 1},
		{3, []fault{{noSpace, 0}}, false, false, 1},
		{3, []fault{{kill, 0}, {pause, 1}}, false, false, -1},
		{5, []fault{{kill, 1}}, true, true, 1},
		{5, []fault{{kill, 1}, {partition, 2}}, false, false, 0},
		{5, []fault{{forced, 1}}, false, true, 1},
	} {
		s := state{nodes: c.nodes, faults: c.faults}
		if s.margin(0) != c.margin || s.survives(0) != c.survives || s.tolerated() != c.tolerated {
			t.Errorf("%s: margin %t, survives %t, tolerates %d", s, s.margin(0), s.survives(0), s.tolerated())
		}
	}
}

// A run in which nearly every answer is no would prove little.
func TestAHundredSeedsMixEveryFault(t *testing.T) {
	seen, margins := map[kind]int{}, 0
	for seed := range uint64(100) {
		s := stateOf(1 + seed)
		for _, f := range s.faults {
			seen[f.kind]++
		}
		if s.margin(s.target) {
			margins++
		}
	}
	for _, k := range kinds {
		if seen[k] < 2 {
			t.Errorf("%s is staged %d times", k, seen[k])
		}
	}
	if margins < 30 || margins > 70 {
		t.Errorf("a yes is due in %d states", margins)
	}
}
