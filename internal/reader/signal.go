// Package reader holds what all readers share: the signal that wakes a loop, and a pool of running goroutines.
//
// A reader keeps one kind of fact up to date in the background. It offers Set, which takes what it should read,
// and Snapshot, which returns what it knows. It tells of news only by a Signal, and never calls its owner.
package reader

// Signal wakes one goroutine. Any number of notices before it looks count as one. A nil Signal wakes nobody.
type Signal chan struct{}

// NewSignal returns a Signal with no notice in it.
func NewSignal() Signal { return make(Signal, 1) }

// Notify never blocks.
func (s Signal) Notify() {
	select {
	case s <- struct{}{}:
	default:
	}
}
