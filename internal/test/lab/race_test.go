package lab

import (
	"fmt"
	"strings"
	"testing"
)

// recorder keeps the failure and the cleanups of a test that is meant to fail.
type recorder struct {
	TB
	cleanups []func()
	failure  string
}

func (r *recorder) Cleanup(f func())                  { r.cleanups = append(r.cleanups, f) }
func (r *recorder) Fatalf(format string, args ...any) { r.failure = fmt.Sprintf(format, args...) }

func TestARaceReportFailsTheTest(t *testing.T) {
	r := &recorder{TB: t}
	New(t).For(r).Start(Command{Path: "sh", Args: []string{"-c", `echo "WARNING: DATA RACE"; echo "Write at 0x1"`}}).Wait()
	for _, cleanup := range r.cleanups {
		cleanup()
	}
	if !strings.Contains(r.failure, "Write at 0x1") {
		t.Errorf("the failure is %q", r.failure)
	}
}
