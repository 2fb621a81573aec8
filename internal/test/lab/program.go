package lab

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
)

const exporterName = "control-plane-exporter"

// Root returns the top folder of the repository.
func Root(t TB) string {
	t.Helper()
	root, err := findRoot()
	Must(t, err)
	return root
}

// Program returns the path of a pinned program, such as "etcd" or "helm". The
// folders in $LAB_PATH come first. The exporter is built from this checkout.
func Program(t TB, name string) string {
	t.Helper()
	for _, dir := range filepath.SplitList(os.Getenv("LAB_PATH")) {
		if path := filepath.Join(dir, name); exists(path) {
			return path
		}
	}
	if name == exporterName {
		path, err := buildExporter()
		Must(t, err)
		return path
	}
	path := filepath.Join(Root(t), ".cache", "bin", name)
	if !exists(path) {
		t.Fatalf("%s is missing: run `make tools`", path)
	}
	return path
}

// Binary returns the path of the exporter, built from this checkout.
func Binary(t TB) string {
	t.Helper()
	return Program(t, exporterName)
}

var findRoot = sync.OnceValues(func() (string, error) {
	dir, err := os.Getwd()
	for ; err == nil && dir != "/"; dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, "go.mod")) {
			return dir, nil
		}
	}
	return "", errors.Join(errors.New("the lab must run inside the repository"), err)
})

var buildExporter = sync.OnceValues(func() (string, error) {
	root, err := findRoot()
	if err != nil {
		return "", err
	}
	path := filepath.Join(root, ".cache", "bin", exporterName)
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return "", err
	}
	// The tests of several packages run at once. One builds; the others find it up to date.
	lock, err := os.Create(path + ".lock")
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return "", err
	}
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "./cmd/"+exporterName)
	build.Dir, build.Env = root, append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the exporter: %w\n%s", err, out)
	}
	return path, nil
})

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
