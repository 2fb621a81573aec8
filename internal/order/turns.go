package order

import (
	"cmp"
	"slices"
)

// headStart is how many items of a named lock come before any tenant's first.
const headStart = 10

// Claimant is who asks for a share of something that is limited: a namespace, or a core, well-known or expected lock.
type Claimant struct {
	Name string
	// Named marks such a lock.
	Named bool
}

// InTurns returns the items so that named locks come first, and then each claimant has one turn in each round.
// Whatever limit cuts the list short, it costs the claimant that asks for the most. Each claimant's items keep their order.
func InTurns[T any](items []T, claimantOf func(T) Claimant) []T {
	type turn struct {
		item  T
		round int
	}
	turns, taken := make([]turn, len(items)), map[Claimant]int{}
	for i, item := range items {
		claimant := claimantOf(item)
		turns[i] = turn{item, taken[claimant]}
		if claimant.Named {
			turns[i].round -= headStart
		}
		taken[claimant]++
	}
	slices.SortStableFunc(turns, func(a, b turn) int { return cmp.Compare(a.round, b.round) })
	ordered := make([]T, len(items))
	for i, t := range turns {
		ordered[i] = t.item
	}
	return ordered
}
