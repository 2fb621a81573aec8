package drill

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// kind is what is done to a node.
type kind string

const (
	cordon    kind = "cordon"
	learner   kind = "learner" // its member was replaced by one that does not vote yet
	noSpace   kind = "NOSPACE"
	corrupt   kind = "CORRUPT"
	hungDisk  kind = "hung disk"
	separate  kind = "separate cluster"
	forced    kind = "forced new cluster"
	partition kind = "partition" // of its member from the others
	pause     kind = "pause"
	kill      kind = "kill"
	killAPI   kind = "kill API server"
)

// kinds is in the order of staging: those that need a working cluster come first.
var kinds = []kind{cordon, learner, noSpace, corrupt, hungDisk, separate, forced, partition, pause, kill, killAPI}

// draws weights the kinds. After an alarm or a split every answer is no, so those are rare.
var draws = slices.Concat(kinds, slices.Repeat([]kind{cordon, learner, hungDisk, partition, pause, kill}, 2))

var (
	alarms = []kind{noSpace, corrupt}
	splits = []kind{separate, forced}
	// outages keep a member from voting, though it is a voter.
	outages = []kind{hungDisk, separate, forced, partition, pause, kill}
)

// fault is a kind on a node. Nodes count from 0.
type fault struct {
	kind kind
	node int
}

// state is what to stage, and which node to ask about. Its seed decides all of it.
type state struct {
	seed   uint64
	nodes  int
	leader int // before the faults
	faults []fault
	target int
}

func stateOf(seed uint64) state {
	random := rand.New(rand.NewPCG(seed, 0))
	s := state{seed: seed, nodes: 3}
	counts := []int{0, 1, 1, 1, 1, 1, 1, 2, 2, 2}
	if random.IntN(3) == 0 {
		s.nodes, counts = 5, []int{1, 1, 1, 2, 2, 2, 2, 3}
	}
	s.leader, s.target = random.IntN(s.nodes), random.IntN(s.nodes)
	count := counts[random.IntN(len(counts))]
	for try := 0; try < 100 && len(s.faults) < count; try++ {
		next := s
		next.faults = append(slices.Clone(s.faults), fault{draws[random.IntN(len(draws))], random.IntN(s.nodes)})
		if next.stageable() {
			s = next
		}
	}
	slices.SortStableFunc(s.faults, func(a, b fault) int { return slices.Index(kinds, a.kind) - slices.Index(kinds, b.kind) })
	return s
}

func (s state) stageable() bool {
	for node := range s.nodes {
		if s.countOn(node, cordon) > 1 || s.countOn(node, kinds...)-s.countOn(node, cordon) > 1 {
			return false
		}
	}
	if s.count(learner) > 1 || s.count(alarms...) > 1 || s.count(splits...) > 1 {
		return false
	}
	// Without a quorum no alarm can be told, and a split has only one side that works.
	// A member with no leader has nothing to sync, so its disk could not be seen to hang.
	return s.tolerated() >= 0 || s.count(alarms...)+s.count(splits...) == 0 && s.count(hungDisk) <= 1
}

func (s state) countOn(node int, among ...kind) (n int) {
	for _, f := range s.faults {
		if f.node == node && slices.Contains(among, f.kind) {
			n++
		}
	}
	return n
}

func (s state) count(among ...kind) (n int) {
	for node := range s.nodes {
		n += s.countOn(node, among...)
	}
	return n
}

func (s state) has(node int, among ...kind) bool { return s.countOn(node, among...) > 0 }

// alarm is empty if none is raised.
func (s state) alarm() lab.Alarm {
	if i := slices.IndexFunc(s.faults, func(f fault) bool { return slices.Contains(alarms, f.kind) }); i >= 0 {
		return lab.Alarm(s.faults[i].kind)
	}
	return ""
}

func (s state) String() string {
	parts := []string{fmt.Sprintf("seed %d: %d nodes, led by %s", s.seed, s.nodes, nameOf(s.leader))}
	for _, f := range s.faults {
		parts = append(parts, fmt.Sprintf("%s on %s", f.kind, nameOf(f.node)))
	}
	return strings.Join(parts, ", ") + "; stop " + nameOf(s.target)
}

func nameOf(node int) string { return fmt.Sprint("cp", node+1) }
