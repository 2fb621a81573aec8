package savedfile

import (
	"bytes"
	"io/fs"
	"log/slog"
	"os"
	"sync/atomic"
	"time"
)

// Whole is a file that each save replaces. With an empty path it keeps nothing.
type Whole struct {
	*Saver
	mode    fs.FileMode
	content atomic.Pointer[[]byte]
	written []byte // only the Saver touches it
}

// NewWhole returns a file that is written once Run runs.
func NewWhole(flag, path string, mode fs.FileMode, logger *slog.Logger) *Whole {
	f := &Whole{mode: mode}
	f.Saver = NewSaver(flag, path, f.write, logger)
	return f
}

// Load returns the file's content, or nil if there is no such file. It does not wait long for a disk that hangs.
func (f *Whole) Load() ([]byte, error) {
	if f.path == "" {
		return nil, nil
	}
	var content []byte
	done := make(chan error, 1)
	go func() {
		exists, err := Exists(f.path)
		if exists {
			content, err = os.ReadFile(f.path)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return content, err
	case <-time.After(hungAfter):
		return nil, errHung
	}
}

// Save has the content written in the background. Of several that wait, only the last is.
func (f *Whole) Save(content []byte) {
	if f.path != "" {
		f.content.Store(&content)
		f.Request()
	}
}

func (f *Whole) write() error {
	content := *f.content.Load()
	exists, err := Exists(f.path)
	if err != nil || (exists && bytes.Equal(content, f.written)) {
		return err
	}
	if err := Replace(f.path, content, f.mode); err != nil {
		return err
	}
	f.written = content
	return nil
}
