package savedfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestReplaceWritesThroughALinkAndClearsUp(t *testing.T) {
	volume, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	file, leftover, other := filepath.Join(volume, "file"), filepath.Join(volume, ".file.123.tmp"), filepath.Join(volume, ".file.old.123.tmp")
	err := errors.Join(
		os.Symlink(file, link), os.WriteFile(leftover, nil, 0o600), os.WriteFile(other, nil, 0o600),
		Replace(link, []byte("first"), 0o600), Replace(link, []byte("second"), 0o644))
	if err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(file)
	entries, _ := os.ReadDir(volume)
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 || string(content) != "second" || len(entries) != 2 {
		t.Errorf("the volume has %v, with %q: %v", entries, content, err)
	}
}
