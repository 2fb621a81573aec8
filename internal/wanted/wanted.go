// Package wanted decides whether a lock should have a leader. It does no I/O and reads no clock.
package wanted

// Answer is whether a lock should have a leader.
type Answer int

// The answers.
const (
	Unknown Answer = iota
	Yes
	No
)

// Decision is an answer, and a sentence that says why.
type Decision struct {
	Answer Answer
	Reason string
}
