package savedfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// Replace writes a file so that no reader, and no crash, meets half of it. It writes through a link, and a file that exists keeps its mode.
func Replace(path string, data []byte, perm fs.FileMode) error {
	path, err := followLinks(path)
	if err != nil {
		return err
	}
	if exists, err := Exists(path); err != nil {
		return err
	} else if info, err := os.Stat(path); exists && err == nil {
		perm = info.Mode().Perm()
	}
	dir, prefix := filepath.Dir(path), "."+filepath.Base(path)+"."
	removeLeftovers(dir, prefix)
	temp, err := os.CreateTemp(dir, prefix+"*.tmp")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp.Name()) }()

	_, err = temp.Write(data)
	err = errors.Join(err, temp.Chmod(perm), temp.Sync(), temp.Close())
	if err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}

// followLinks also follows a link whose file is yet to be made, which filepath.EvalSymlinks does not.
func followLinks(path string) (string, error) {
	const maxLinks = 40
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil //nolint:nilerr // it is no link
		}
		if !filepath.IsAbs(target) {
			dir, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				return "", err
			}
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return "", errors.New("its links form a loop; give the flag another path")
}

// removeLeftovers deletes the temporary files of writes that were killed. The write that follows reports any fault of the folder.
func removeLeftovers(dir, prefix string) {
	entries, _ := os.ReadDir(dir)
	temporary := regexp.MustCompile(`^` + regexp.QuoteMeta(prefix) + `\d+\.tmp$`)
	for _, entry := range entries {
		if temporary.MatchString(entry.Name()) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// Exists fails for a pipe or a device, which would block a read, and which a write would replace.
func Exists(path string) (bool, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, err
	case !info.Mode().IsRegular():
		return false, errors.New("it is not a regular file; give the flag another path")
	default:
		return true, nil
	}
}
