package status

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
	"unicode/utf16"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

// WriteJSON writes the report with nothing in it that a terminal would obey.
func (r Report) WriteJSON(w io.Writer) error {
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	var b strings.Builder
	for _, c := range string(data) + "\n" {
		if c == '\n' || unicode.IsPrint(c) {
			b.WriteRune(c)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, c) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	_, err = io.WriteString(w, b.String())
	return err
}

// WriteTable writes the report for a terminal.
func (r Report) WriteTable(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = text.Printable(cmp.Or(cell, "-"))
		}
		_, _ = fmt.Fprintln(table, strings.Join(cells, "\t")) // Flush reports a failure
	}
	heading := func(cells ...string) {
		_, _ = fmt.Fprintln(table)
		row(cells...)
	}
	row("Control plane: " + string(r.Health) + " (distribution: " + cmp.Or(r.Distribution, "unknown") + ")")

	if len(r.Elections)+len(r.Unelected) > 0 {
		heading("COMPONENT", "STATE", "HOLDER", "AGE", "LOCK", "LAST HANDOVER")
	}
	for _, e := range r.Elections {
		last := ""
		if len(e.Handovers) > 0 {
			h := e.Handovers[0]
			last = fmt.Sprintf("%s ago from %s, %s", r.Since(h.Time), cmp.Or(h.From, "nobody"), h.Gap())
		}
		row(e.Component, e.State, e.Holder, r.Since(e.Acquired), e.LockKind, last)
	}
	for _, u := range r.Unelected {
		row(u.Component, "no election", u.Holder, "", "", "")
	}
	if len(r.Targets) > 0 {
		heading("JOB", "INSTANCE", "NODE", "ROUTE", "AUTH", "PROBLEM", "FOUND FROM")
	}
	for _, t := range r.Targets {
		row(t.Job, t.Instance, t.Node, t.Route, t.Auth, t.Problem, t.Evidence)
	}
	heading("SOURCE", "STATE", "LAST SEEN")
	for _, s := range r.Sources {
		row(s.Name, s.State(), r.Since(s.LastSuccess))
	}
	for _, a := range adviceOf(r.Problems) {
		heading(strings.ToUpper(string(a.Severity)))
		for _, cause := range a.Causes {
			row("  " + cause)
		}
		row("  Fix: " + a.Fix)
	}
	return table.Flush()
}

// Since spells how long before the report a time was, or "" for the zero time.
func (r Report) Since(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return duration.HumanDuration(max(0, r.Time.Sub(t)))
}

// Gap spells how long nobody led.
func (h Handover) Gap() string {
	if h.GapSeconds == nil {
		return "gap unknown"
	}
	return fmt.Sprintf("gap %.1fs", *h.GapSeconds)
}

// State spells whether the source can see.
func (s Source) State() string {
	if s.Up {
		return "up"
	}
	return "down"
}
