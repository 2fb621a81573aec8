package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func cpuTime(b *testing.B, p *lab.Process) time.Duration {
	ran, _ := scheduled(b, p)
	return ran
}

// scheduled returns how long the threads have run, and waited for a core. /proc/PID/stat counts only hundredths of a second.
func scheduled(b *testing.B, p *lab.Process) (ran, waited time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", p.Pid()))
	for _, thread := range threads {
		var running, waiting time.Duration
		_, err := fmt.Sscan(lab.ReadFile(b, thread), &running, &waiting)
		lab.Must(b, err)
		ran, waited = ran+running, waited+waiting
	}
	if ran == 0 {
		b.Fatalf("the kernel shows no CPU time for %s", p)
	}
	return ran, waited
}

// megabytes reads a field of /proc/PID/status, such as VmRSS.
func megabytes(b *testing.B, p *lab.Process, field string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Pid()))
	lab.Must(b, err)
	_, rest, _ := strings.Cut(string(status), field+":")
	var kibibytes float64
	_, err = fmt.Sscan(rest, &kibibytes)
	lab.Must(b, err)
	return kibibytes * 1024 / 1e6
}

// figure prints a result.
func figure(name, format string, args ...any) {
	fmt.Printf("    %-44s %s\n", name, fmt.Sprintf(format, args...))
}

// goal prints a result, and fails the benchmark if it is over its limit.
func goal(b *testing.B, name string, value, limit float64) {
	b.Helper()
	figure(name, "%.2f (at most %g)", value, limit)
	if !(value <= limit) { // NaN fails too
		b.Errorf("%s is %.2f, over the limit of %g", name, value, limit)
	}
}
