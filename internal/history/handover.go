// Package history keeps the handovers: in memory, in the log, in a file across restarts, and in a ConfigMap across pods.
package history

import (
	"context"
	"log/slog"
	"runtime"
	"time"
)

// Handover is the start of a new term. Its JSON keys are promised, and the log line has the same.
type Handover struct {
	Component string    `json:"component"`
	Time      time.Time `json:"time"` // in UTC
	From      string    `json:"from"`
	To        string    `json:"to"`
	// LastSeen is when the old leader was last known to lead. From then until Time there was none, or nobody could tell.
	LastSeen time.Time `json:"last_seen,omitzero"`
	// GapSeconds is the time with no leader, or nil if either end of it was not seen.
	GapSeconds *float64 `json:"gap_seconds,omitempty"`
	Cause      Cause    `json:"cause"`
	// Final is false while more evidence could still change the cause.
	Final    bool   `json:"final"`
	Evidence string `json:"evidence"`
	// Term names the new term, and is the same in every replica.
	Term string `json:"term"`
	// Recorded is when it became known, which for an unobserved handover can be long after its time.
	Recorded time.Time `json:"-"`
}

// Term is the last term that a lock was seen in. It tells who released the lock, and whether it changed hands during a restart.
type Term struct {
	Component   string    `json:"component"`
	Holder      string    `json:"holder"`
	Identity    string    `json:"identity"`
	Acquired    time.Time `json:"acquired,omitzero"`
	Transitions int64     `json:"transitions"`
	// Election says that one of the lock's terms has lasted an hour, so that it is no mutex.
	Election bool `json:"election,omitempty"`
	// Interrupted says that this term's release was no mutex's: the holder had missed its renewals, or its pod was ending.
	Interrupted bool `json:"interrupted,omitempty"`
}

func (t Term) sameAs(other Term) bool {
	return t.Identity == other.Identity && t.Acquired.Equal(other.Acquired)
}

func (t Term) equal(other Term) bool {
	return t.Component == other.Component && t.sameAs(other) && t.Election == other.Election && t.Interrupted == other.Interrupted
}

// remembering returns the term with what another of the same lock has shown of it.
func (t Term) remembering(other Term) Term {
	t.Election, t.Interrupted = t.Election || other.Election, t.Interrupted || (t.sameAs(other) && other.Interrupted)
	return t
}

func (h Handover) log(logger *slog.Logger) {
	attrs := []slog.Attr{slog.String("component", h.Component), slog.String("from", h.From), slog.String("to", h.To)}
	if h.GapSeconds != nil {
		attrs = append(attrs, slog.Float64("gap_seconds", *h.GapSeconds))
	}
	attrs = append(attrs, slog.String("cause", string(h.Cause)), slog.Bool("final", h.Final), slog.String("evidence", h.Evidence), slog.String("term", h.Term))
	// The line's own time is the handover's, since a second key of that name would break parsers.
	caller, _, _, _ := runtime.Caller(0)
	record := slog.NewRecord(h.Time, slog.LevelInfo, "Leader changed", caller)
	record.AddAttrs(attrs...)
	if handler := logger.Handler(); handler.Enabled(context.Background(), record.Level) {
		_ = handler.Handle(context.Background(), record) // a logger drops this error too
	}
}
