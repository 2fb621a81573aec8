package status

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/common/model"

	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
)

// History is the JSON of /api/v1/history.
type History struct {
	// ReadFrom is set by the command.
	ReadFrom *Origin `json:"read_from,omitempty"`
	// Since is the start of the record. Asked is the start of the time that the command was asked about.
	Since     time.Time        `json:"since"`
	Asked     time.Time        `json:"-"`
	Handovers []Handover       `json:"handovers"` // newest first
	Outages   []history.Outage `json:"outages"`   // newest first
}

// HistoryHandler serves the record of a component, or for all, since a time.
func HistoryHandler(record func(component string, since time.Time) history.Record) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		component, since, err := parseHistoryQuery(r.URL.RawQuery)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		found := record(component, since)
		answer := History{Since: found.Since, Handovers: convert(found.Handovers, handoverOf), Outages: append([]history.Outage{}, found.Outages...)}
		_ = WriteJSON(w, answer) // it fails only if the client has gone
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

// WriteText writes the handovers for a terminal, with the outages among them.
func (h History) WriteText(w io.Writer) error {
	t := NewTerminal(w)
	t.Row(h.ReadFrom.String())
	if h.Since.After(h.Asked) {
		t.Row("Its record starts at " + utc(h.Since) + ", so it may lack handovers from before that.")
	}
	unseen := func(o history.Outage) bool { return o.Kind == history.Unwatched || o.Kind == history.Blind }
	switch {
	case len(h.Handovers) > 0:
	case h.Since.After(h.Asked) || slices.ContainsFunc(h.Outages, unseen):
		t.Heading("The exporter has recorded no handover in the part of that time that it watched.")
	default:
		t.Heading("The exporter has recorded no handover in that time.")
	}
	if len(h.Handovers)+len(h.Outages) > 0 {
		t.Heading("TIME (UTC)", "COMPONENT", "HANDOVER", "GAP", "CAUSE", "EVIDENCE")
	}
	outages := h.Outages
	writeOutagesAfter := func(at time.Time) {
		for ; len(outages) > 0 && outages[0].Start.After(at); outages = outages[1:] {
			o := outages[0]
			t.Row(utc(o.Start), o.Component, "outage", "", string(o.Kind), DescribeOutage(o))
		}
	}
	for _, one := range h.Handovers {
		writeOutagesAfter(one.Time)
		t.Row(utc(one.Time), one.Component, one.Change(), strings.TrimPrefix(one.Gap(), "gap "), one.why(), one.Evidence)
	}
	writeOutagesAfter(time.Time{})
	return t.Flush()
}

func utc(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// DescribeOutage says in a sentence what was missing, and for how long.
func DescribeOutage(o history.Outage) string {
	what := map[history.OutageKind]string{
		history.Unwatched: "No exporter ran",
		history.Blind:     "The API could not be read",
		history.NoQuorum:  o.Component + " had no quorum",
		history.Alarm:     o.Component + " refused writes for an alarm",
	}[o.Kind]
	if o.End.IsZero() {
		return cmp.Or(what, "It began") + " then, and that has not ended."
	}
	return cmp.Or(what, "It lasted") + " for " + o.End.Sub(o.Start).Round(time.Second).String() + "."
}

func (h Handover) why() string {
	if h.Final {
		return string(h.Cause)
	}
	return string(h.Cause) + " (provisional)"
}
