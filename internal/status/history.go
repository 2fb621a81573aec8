package status

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/prometheus/common/model"

	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
)

// History is the JSON of /api/v1/history.
type History struct {
	// ReadFrom is set by the command.
	ReadFrom  *Origin    `json:"read_from,omitempty"`
	Handovers []Handover `json:"handovers"` // newest first
}

// HistoryHandler serves what handovers returns for a component, or for all, since a time.
func HistoryHandler(handovers func(component string, since time.Time) []history.Handover) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		component, since, err := parseHistoryQuery(r.URL.RawQuery)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		_ = WriteJSON(w, History{Handovers: convert(handovers(component, since), handoverOf)}) // it fails only if the client has gone
	}
}

func parseHistoryQuery(raw string) (component string, since time.Time, err error) {
	query, err := url.ParseQuery(raw)
	if err != nil {
		return "", since, fmt.Errorf("cannot read the query: %w", err)
	}
	for key, values := range query {
		if key != "component" && key != "since" {
			return "", since, fmt.Errorf("unknown parameter %q; use component and since", key)
		}
		if len(values) > 1 {
			return "", since, fmt.Errorf("%s is given %d times; give it once", key, len(values))
		}
	}
	since, err = ParseSince(query.Get("since"), time.Now())
	return query.Get("component"), since, err
}

// ParseSince reads a duration before now, or a time. The empty string is the zero time.
func ParseSince(s string, now time.Time) (time.Time, error) {
	if s == "" {
		return time.Time{}, nil
	}
	if t, err := time.Parse(time.RFC3339, strings.ReplaceAll(s, " ", "+")); err == nil { // in a URL, an offset's + turns into a space
		return t, nil
	}
	if d, err := model.ParseDuration(s); err == nil { // it has days, but no fractions
		return now.Add(-time.Duration(d)), nil
	}
	if d, err := time.ParseDuration(s); err == nil && d >= 0 {
		return now.Add(-d), nil
	}
	return time.Time{}, fmt.Errorf("since is %q; give a duration such as 90m or 7d, or an RFC 3339 time such as 2026-03-04T12:00:00Z", s)
}

// WriteText writes the handovers for a terminal.
func (h History) WriteText(w io.Writer) error {
	t := NewTerminal(w)
	t.Row(h.ReadFrom.String())
	if len(h.Handovers) == 0 {
		t.Heading("The exporter has recorded no handover in that time.")
	} else {
		t.Heading("TIME (UTC)", "COMPONENT", "HANDOVER", "GAP", "CAUSE", "EVIDENCE")
	}
	for _, one := range h.Handovers {
		t.Row(one.Time.UTC().Format(time.RFC3339), one.Component, one.Change(), strings.TrimPrefix(one.Gap(), "gap "), one.why(), one.Evidence)
	}
	return t.Flush()
}

func (h Handover) why() string {
	if h.Final {
		return string(h.Cause)
	}
	return string(h.Cause) + " (provisional)"
}
