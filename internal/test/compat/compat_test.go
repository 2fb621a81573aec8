package compat

import (
	"flag"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

var pin = flag.String("pin", "", "write the pins of the release that is checked out and built in this folder")

// anyName stands in a pin for a type that its release gave no public name.
const anyName = "<internal>"

// checkout is a version of the project.
type checkout struct{ root, binary string }

// facts is what a version offers.
type facts map[string]bool

func (f facts) add(words ...string) { f[strings.Join(words, " ")] = true }

func TestPromises(t *testing.T) {
	c := checkout{*pin, filepath.Join(*pin, "bin", "control-plane-exporter")}
	if *pin == "" {
		c = checkout{lab.Root(t), lab.Binary(t)}
	}
	running := c.start(t)
	for name, collect := range map[string]func(*testing.T, facts){
		"flags": c.flags, "config": c.configKeys, "saved": c.savedList, "chart": c.chartValues, "mixin": c.mixinNames, "go": c.goNames,
		"routes": running.routes, "series": running.series, "sd": running.sdLabels, "json": running.jsonKeys,
	} {
		t.Run(name, func(t *testing.T) {
			offered := facts{}
			collect(t, offered)
			if *pin != "" {
				commit := c.run(t, "git", "rev-parse", "--short=7", "HEAD")
				lab.Replace(t, filepath.Join("testdata", commit, name+".txt"), strings.Join(slices.Sorted(maps.Keys(offered)), "\n")+"\n")
			}
			files, err := filepath.Glob(filepath.Join("testdata", "*", name+".txt"))
			if err != nil || len(files) == 0 {
				t.Fatalf("no release is pinned: %v", err)
			}
			for _, file := range files {
				for line := range strings.SplitSeq(strings.TrimSpace(lab.ReadFile(t, "internal/test/compat/"+file)), "\n") {
					if !offered.has(line) {
						t.Errorf("%s promises what is gone or changed: %s", file, line)
					}
				}
			}
		})
	}
}

func (f facts) has(line string) bool {
	pattern := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(line), anyName, `[\w.<>]+`) + "$")
	return slices.ContainsFunc(slices.Collect(maps.Keys(f)), pattern.MatchString)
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
