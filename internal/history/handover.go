// Package history keeps the handovers: in memory, in the log, and in a file across restarts.
package history

import (
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cause"
)

// Handover is the start of a new term. Its JSON keys are promised, and the log line has the same.
type Handover struct {
	Component string    `json:"component"`
	Time      time.Time `json:"time"` // in UTC
	From      string    `json:"from"`
	To        string    `json:"to"`
	// GapSeconds is the time with no leader, or nil if either end of it was not seen.
	GapSeconds *float64    `json:"gap_seconds,omitempty"`
	Cause      cause.Cause `json:"cause"`
	// Final is false while more evidence could still change the cause.
	Final    bool   `json:"final"`
	Evidence string `json:"evidence"`
	// Term names the new term, and is the same in every replica.
	Term string `json:"term"`
}
