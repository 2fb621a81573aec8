package config

import (
	"bytes"
	"context"
	"log/slog"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"
)

// Polling sees a rename and a ConfigMap's swapped symlink alike.
const pollInterval = time.Second

// File is a config file that is read again when it changes, or on SIGHUP.
type File[T any] struct {
	path    string
	content []byte // as last tried
	hangUp  chan os.Signal
	failure atomic.Pointer[error]
}

// Open loads the file. An empty path gives the zero T, for good.
func Open[T any](path string) (file *File[T], value T, err error) {
	file = &File[T]{path: path, hangUp: make(chan os.Signal, 1)}
	signal.Notify(file.hangUp, syscall.SIGHUP) // even with no file, since its default is to exit
	if path == "" {
		return file, value, nil
	}
	file.content, err = read(path)
	if err == nil {
		value, err = decode[T](path, file.content)
	}
	return file, value, err
}

// Err returns why the last reload failed, or nil.
func (f *File[T]) Err() error {
	if err := f.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// Follow applies each good version of the file until the context ends. A bad one changes nothing.
func (f *File[T]) Follow(ctx context.Context, logger *slog.Logger, apply func(T) error) {
	if f.path == "" {
		return
	}
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	previous := f.content
	for {
		asked := false
		select {
		case <-ctx.Done():
			return
		case <-f.hangUp:
			asked = true
		case <-ticker.C:
		}
		content, err := read(f.path)
		// A file caught half written may be valid, so it must read the same twice.
		steady := same(content, previous)
		previous = content
		if !asked && (!steady || same(content, f.content)) {
			continue
		}
		f.content = content
		if err == nil {
			err = f.reload(apply)
		}
		f.failure.Store(&err)
		if err != nil {
			logger.Error("Keeping the previous config", "err", err)
		} else {
			logger.Info("Reloaded the config", "file", f.path)
		}
	}
}

func (f *File[T]) reload(apply func(T) error) error {
	value, err := decode[T](f.path, f.content)
	if err != nil {
		return err
	}
	return apply(value)
}

// same tells an empty file from one that could not be read, which is nil.
func same(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }
