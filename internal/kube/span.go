package kube

import "time"

// Span is a stretch of time.
type Span struct{ From, To time.Time }

// Length is how long it lasted.
func (s Span) Length() time.Duration { return s.To.Sub(s.From) }

// Overlaps reports whether two spans have an instant in common.
func (s Span) Overlaps(other Span) bool { return !s.From.After(other.To) && !s.To.Before(other.From) }
