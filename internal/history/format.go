package history

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"
)

// The file and the ConfigMap both hold JSON, one object a line: a header, and then entries.
const (
	formatName    = "control-plane-exporter history"
	formatVersion = 1
	// maxLineBytes is several times the longest entry.
	maxLineBytes = 64 << 10
)

var (
	errNoHistory    = errors.New("it is not a history")
	errLaterRelease = errors.New("a later release wrote it")
)

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// entry holds one of these. A term replaces the earlier ones of its component.
type entry struct {
	Handover *Handover   `json:"handover,omitempty"`
	Term     *Term       `json:"term,omitempty"`
	Spans    *savedSpans `json:"spans,omitempty"`
	Dropped  *savedDrop  `json:"dropped,omitempty"`
}

type savedSpans struct {
	series
	Times [][2]time.Time `json:"times"`
}

// savedDrop says that a component's handovers up to a time did not fit.
type savedDrop struct {
	Component string    `json:"component"`
	Until     time.Time `json:"until"`
}

func (e entry) valid() bool {
	switch {
	case e.Term != nil:
		return e.Term.Component != ""
	case e.Dropped != nil || e.Spans != nil:
		return true
	default:
		return e.Handover != nil && e.Handover.Component != "" && e.Handover.Time.UTC().Year() <= 9999
	}
}

var headerLine = fmt.Appendf(nil, "{\"format\":%q,\"version\":%d}\n", formatName, formatVersion)

// decode passes on each entry, and returns how many lines it could not read. It refuses what must not be overwritten.
func decode(r io.Reader, visit func(entry)) (damaged int, err error) {
	lines := bufio.NewReaderSize(r, maxLineBytes)
	first, err := lines.ReadSlice('\n')
	var h header
	switch {
	case errors.Is(err, io.EOF) && bytes.HasPrefix(headerLine, first): // empty, or torn at its first write
		return 0, nil
	case err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull):
		return 0, err
	case json.Unmarshal(first, &h) != nil || h.Format != formatName:
		return 0, fmt.Errorf("%w, so it is left as it is", errNoHistory)
	case h.Version != formatVersion:
		return 0, fmt.Errorf("%w, in format version %d, and this one reads %d, so it is left as it is", errLaterRelease, h.Version, formatVersion)
	}
	for tooLong := false; !errors.Is(err, io.EOF); {
		var line []byte
		var e entry
		line, err = lines.ReadSlice('\n')
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			tooLong = true
			continue
		case err != nil && !errors.Is(err, io.EOF):
			return damaged, err
		case !tooLong && len(bytes.TrimSpace(line)) == 0:
		case tooLong || json.Unmarshal(line, &e) != nil || !e.valid():
			damaged++
		default:
			visit(e)
		}
		tooLong = false
	}
	return damaged, nil
}

// encode returns the lines of as many entries as fit, and their number. It leaves out what JSON cannot hold, such as a term from the year 10000.
func encode(entries []entry, maxBytes int) (lines []byte, count int) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	for i, e := range entries {
		before := buffer.Len()
		_ = encoder.Encode(e) // it writes all of an entry or nothing
		if buffer.Len() > maxBytes {
			return buffer.Bytes()[:before], i
		}
	}
	return buffer.Bytes(), len(entries)
}
