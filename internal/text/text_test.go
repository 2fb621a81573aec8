package text

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestLabelKeepsWhatFits(t *testing.T) {
	for _, s := range []string{"", "cp1", "<b>é</b>\n", strings.Repeat("a", 256)} {
		if got := Label(s); got != s {
			t.Errorf("Label(%q) = %q", s, got)
		}
	}
}

func TestLabelCutsAndStaysDistinct(t *testing.T) {
	seen := map[string]bool{}
	for _, s := range []string{strings.Repeat("a", 257), strings.Repeat("a", 258), strings.Repeat("é", 200), "a\xff", "a\xfe"} {
		got := Label(s)
		if len(got) > 256 || !utf8.ValidString(got) || seen[got] || got[0] != s[0] {
			t.Errorf("Label(%.20q) = %q", s, got)
		}
		seen[got] = true
	}
}

func TestPrintable(t *testing.T) {
	if got, want := Printable("é \x1b[2J\n\u202e\u009b'"), `é \x1b[2J\n\u202e\u009b'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
