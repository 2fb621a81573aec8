package compat

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

var pin = flag.String("pin", "", "write the pins of the release that is checked out and built in this folder")

// checkout is a version of the project.
type checkout struct{ root, binary string }

// facts is what a version offers.
type facts map[string]bool

func (f facts) add(words ...string) { f[strings.Join(words, " ")] = true }

// collector adds the facts of one kind.
type collector func(*testing.T, facts)

// underTest returns the release that is being pinned, or else this checkout.
func underTest(t *testing.T) checkout {
	t.Helper()
	if *pin != "" {
		return checkout{*pin, filepath.Join(*pin, "bin", "control-plane-exporter")}
	}
	return checkout{lab.Root(t), lab.Binary(t)}
}

func TestPromises(t *testing.T) {
	c := underTest(t)
	for kind, collect := range map[string]collector{
		"flags": c.flags, "config": c.configKeys, "chart": c.chartValues, "mixin": c.mixinNames, "go": c.goNames,
		"saved": c.savedList, "relay-state": c.relayState,
	} {
		t.Run(kind, func(t *testing.T) { c.hold(t, kind, collect, 0) })
	}
}

func TestPromisesInACluster(t *testing.T) {
	c := underTest(t)
	r := c.start(t)
	for kind, collect := range map[string]collector{
		"routes": r.routes, "series": r.series, "sd": r.sdLabels, "json": r.jsonKeys, "log": r.logKeys, "history": r.savedHistory,
	} {
		// A running program may show a fact a moment late, so only one that stays away is gone.
		t.Run(kind, func(t *testing.T) { c.hold(t, kind, collect, lab.Timeout) })
	}
}

// hold collects facts until they include those of every pinned release, and fails once its patience is over.
// With -pin it writes them down instead.
func (c checkout) hold(t *testing.T, kind string, collect collector, patience time.Duration) {
	if *pin != "" {
		c.writePins(t, kind, collect)
		return
	}
	files, err := filepath.Glob(filepath.Join("testdata", "*", kind+".txt"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no release is pinned: %v", err)
	}
	lab.WaitFor(t, patience, "every pinned fact", func() error {
		offered := facts{}
		collect(t, offered)
		var broken []error
		for _, file := range files {
			for line := range strings.Lines(lab.ReadFile(t, "internal/test/compat/"+file)) {
				if line = strings.TrimSuffix(line, "\n"); !offered[line] {
					broken = append(broken, fmt.Errorf("%s promises what is gone or changed: %s", file, line))
				}
			}
		}
		return errors.Join(broken...)
	})
}

func (c checkout) writePins(t *testing.T, kind string, collect collector) {
	offered := facts{}
	collect(t, offered)
	var pins strings.Builder
	for _, line := range slices.Sorted(maps.Keys(offered)) {
		pins.WriteString(line + "\n")
	}
	commit := c.run(t, "git", "rev-parse", "--short=7", "HEAD")
	lab.Replace(t, filepath.Join("testdata", commit, kind+".txt"), pins.String())
	if missed := c.missedOfDocs(t, kind, pins.String()); len(missed) > 0 {
		t.Errorf("the release documents %s, which its pins lack; extend the inputs to bring that out", strings.Join(missed, ", "))
	}
}

// read returns a file of the checkout.
func (c checkout) read(t *testing.T, path string) string {
	t.Helper()
	return lab.ReadFile(t, filepath.Join(c.root, path))
}

// run returns what a program prints in the checkout.
func (c checkout) run(t *testing.T, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), program, args...)
	// As for the shipped binary, so that the go command finds its packages compiled.
	command.Dir, command.Env, command.Stderr = c.root, append(command.Environ(), "CGO_ENABLED=0"), &stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func input(t *testing.T, name string) string {
	t.Helper()
	return filepath.Join(lab.Root(t), "internal/test/compat/testdata/inputs", name)
}

// addKeys adds the path and type of each key of a decoded JSON or YAML value.
func (f facts) addKeys(subject, path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			f.addKeys(subject, path+"."+key, member)
		}
	case []any:
		f.add(subject, path, "list")
		for _, item := range value {
			f.addKeys(subject, path+"[]", item)
		}
	default:
		f.add(subject, path, fmt.Sprintf("%T", value))
	}
}
