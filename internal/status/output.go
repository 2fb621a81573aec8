package status

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

// WriteJSON writes a value with nothing in it that a terminal would obey.
func WriteJSON[T any](w io.Writer, value T) error {
	data, err := json.MarshalIndent(value, "", "  ") // an Encoder grows its buffer in many steps, and allocates twice as much
	if err != nil {
		return err
	}
	return writeEscaped(w, append(data, '\n'))
}

// writeEscaped spells out the characters that JSON allows but that cannot be printed. It makes no copy, since a report can be megabytes.
func writeEscaped(w io.Writer, rest []byte) error {
	for {
		i := bytes.IndexFunc(rest, func(c rune) bool { return c != '\n' && !unicode.IsPrint(c) })
		if i < 0 {
			_, err := w.Write(rest)
			return err
		}
		c, size := utf8.DecodeRune(rest[i:])
		escaped := bytes.Clone(rest[:i])
		for _, unit := range utf16.AppendRune(nil, c) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
		if _, err := w.Write(escaped); err != nil {
			return err
		}
		rest = rest[i+size:]
	}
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
