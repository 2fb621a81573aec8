package status

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf16"

	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

// WriteJSON writes a value with nothing in it that a terminal would obey.
func WriteJSON[T any](w io.Writer, value T) error {
	data, err := json.MarshalIndent(value, "", "  ")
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

// WriteJSON writes the report for programs.
func (r Report) WriteJSON(w io.Writer) error { return WriteJSON(w, r) }

// Terminal writes lines and tables in which text from the cluster stays text. Flush reports any failure.
type Terminal struct{ *tabwriter.Writer }

// NewTerminal returns a Terminal that writes to w.
func NewTerminal(w io.Writer) Terminal { return Terminal{tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)} }

// Row writes one line. Its cells align with those of the lines around it.
func (t Terminal) Row(cells ...string) {
	_, _ = fmt.Fprintln(t, strings.Join(convert(cells, func(cell string) string { return text.Printable(cmp.Or(cell, "-")) }), "\t"))
}

// Heading starts a new paragraph or table.
func (t Terminal) Heading(cells ...string) {
	t.Row()
	t.Row(cells...)
}
