package history

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// The file is JSON, one object a line: a header, and then entries in the order in which they were written.
const (
	formatName    = "control-plane-exporter history"
	formatVersion = 1
)

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// entry holds one of the two. A term replaces the earlier ones of its component.
type entry struct {
	Handover *Handover `json:"handover,omitempty"`
	Term     *Term     `json:"term,omitempty"`
}

var headerLine = fmt.Appendf(nil, "{\"format\":%q,\"version\":%d}\n", formatName, formatVersion)

// decode passes on each entry of a file, and returns how many lines it could not read. It refuses a file that it must not write to.
func decode(r io.Reader, visit func(entry)) (damaged int, err error) {
	lines := bufio.NewReader(r)
	first, err := lines.ReadSlice('\n')
	var h header
	switch {
	case errors.Is(err, io.EOF) && bytes.HasPrefix(headerLine, first): // empty, or torn at its first write
		return 0, nil
	case err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull):
		return 0, err
	case json.Unmarshal(first, &h) != nil || h.Format != formatName:
		return 0, errors.New("it is not a history file, so it is left as it is; give the flag another path")
	case h.Version != formatVersion:
		return 0, fmt.Errorf("it has format version %d and this release reads %d, so it is left as it is; run the release that wrote it, or give the flag another path", h.Version, formatVersion)
	}
	for atEnd := false; !atEnd; {
		line, err := lines.ReadBytes('\n')
		atEnd = errors.Is(err, io.EOF)
		var e entry
		switch {
		case err != nil && !atEnd:
			return damaged, err
		case len(bytes.TrimSpace(line)) == 0:
		case json.Unmarshal(line, &e) != nil || (e.Handover == nil || e.Handover.Component == "") && (e.Term == nil || e.Term.Component == ""):
			damaged++
		default:
			visit(e)
		}
	}
	return damaged, nil
}

// encode leaves out what JSON cannot hold, such as a term from the year 10000.
func encode(prefix []byte, entries []entry) []byte {
	buffer := bytes.NewBuffer(bytes.Clone(prefix))
	encoder := json.NewEncoder(buffer)
	for _, e := range entries {
		_ = encoder.Encode(e) // it writes all of an entry or nothing
	}
	return buffer.Bytes()
}
