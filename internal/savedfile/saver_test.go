package savedfile

import (
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"
)

var discard = slog.New(slog.DiscardHandler)

func TestHungDiskHoldsUpNoCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release, saves := make(chan struct{}), 0
		s := NewSaver("--file", "path", func() error { <-release; saves++; return nil }, discard)
		go s.Run(t.Context())
		for range 10 {
			s.Request()
			time.Sleep(time.Second)
		}
		if freshness := s.Freshness(); !errors.Is(freshness.Err, errHung) || freshness.Current(time.Now()) {
			t.Errorf("while a write hangs: %+v", freshness)
		}
		close(release)
		time.Sleep(time.Second)
		synctest.Wait()
		if freshness := s.Freshness(); !freshness.Current(time.Now()) || saves != 2 {
			t.Errorf("afterwards: %+v, and %d saves", freshness, saves)
		}
	})
}

func TestLastContentIsWrittenOnceTheFolderExists(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "later", "file")
		f := NewWhole("--file", path, 0o600, discard)
		go f.Run(t.Context())
		f.Save([]byte("old"))
		synctest.Wait()
		if err := f.Freshness().Err; !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("with no folder: %v", err)
		}
		f.Save([]byte("new"))
		if err := os.Mkdir(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		time.Sleep(retryInterval)
		synctest.Wait()
		if got, err := f.Load(); string(got) != "new" || err != nil || f.Freshness().Err != nil {
			t.Errorf("got %q, %v, %v", got, err, f.Freshness().Err)
		}
	})
}
