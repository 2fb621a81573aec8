package lab

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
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
	SkipIfShort(t, "it runs "+name)
	for _, dir := range filepath.SplitList(os.Getenv("LAB_PATH")) {
		if path := filepath.Join(dir, name); exists(path) {
			return path
		}
	}
	if name == exporterName {
		build := buildPlain
		if _, benchmark := t.(interface{ ResetTimer() }); raceDetector && !benchmark {
			build = buildWithRaceDetector
		}
		path, err := build()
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
// It has the race detector if the test has it, but never in a benchmark.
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

var (
	buildPlain            = sync.OnceValues(func() (string, error) { return buildExporter("bin", "-race=false", "CGO_ENABLED=0") })
	buildWithRaceDetector = sync.OnceValues(func() (string, error) { return buildExporter("race", "-race", "CGO_ENABLED=1") })
)

func buildExporter(folder, flag, env string) (string, error) {
	root, err := findRoot()
	if err != nil {
		return "", err
	}
	path := filepath.Join(root, ".cache", folder, exporterName)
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
	build := exec.Command("go", "build", flag, "-ldflags=-s -w", "-o", path, "./cmd/"+exporterName)
	build.Dir, build.Env = root, append(os.Environ(), env)
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the exporter: %w\n%s", err, out)
	}
	return path, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// SkipIfShort leaves a test out of `go test -short`, which starts no program and waits out no real time-out.
func SkipIfShort(t TB, why string) {
	t.Helper()
	if test, ok := t.(testing.TB); ok && testing.Short() {
		test.Skip("not short: " + why)
	}
}
