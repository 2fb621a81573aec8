// Package text makes strings from the cluster safe to use as label values and to print.
package text

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxLabelBytes = 256
	hashBytes     = 6
)

// Label returns s if it is at most 256 bytes of valid UTF-8. Otherwise it
// returns a prefix and a hash of the whole, so that different inputs stay different.
func Label(s string) string {
	if len(s) <= maxLabelBytes && utf8.ValidString(s) {
		return s
	}
	sum := sha256.Sum256([]byte(s))
	suffix := "~" + hex.EncodeToString(sum[:hashBytes])
	prefix := strings.ToValidUTF8(s, "\uFFFD")
	if room := maxLabelBytes - len(suffix); len(prefix) > room {
		prefix = strings.ToValidUTF8(prefix[:room], "")
	}
	return prefix + suffix
}

// Printable spells out whatever a terminal would obey instead of showing:
// escapes, line breaks and changes of writing direction.
func Printable(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsPrint(r) {
			b.WriteRune(r)
			continue
		}
		b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
	}
	return b.String()
}
