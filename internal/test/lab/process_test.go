package lab_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// The test runs itself as a parent that starts children, and then kills that parent.
func TestNoProcessOutlivesAKilledParent(t *testing.T) {
	l := lab.New(t)
	if os.Getenv("LAB_TEST_PARENT") != "" {
		plain := l.Start(lab.Command{Path: "sleep", Args: []string{"300"}})
		plain.Pause()
		named := l.Start(lab.Command{Path: "sh", Args: []string{"-c", "echo up; exec sleep 300"}, Hostname: "cp1"})
		lab.Wait(t, "the named child", func() error { _, err := fmt.Sscanf(named.Log(), "up"); return err })
		fmt.Println("children", plain.Pid(), named.Pid())
		plain.Wait()
		return
	}

	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	parent := l.Start(lab.Command{Path: self, Args: []string{"-test.run=" + t.Name()}, Env: []string{"LAB_TEST_PARENT=1", "TMPDIR=" + l.Dir}})
	var children [2]int
	lab.Wait(t, "the children", func() error {
		_, err := fmt.Sscanf(parent.Log(), "children %d %d\n", &children[0], &children[1])
		return err
	})
	parent.Signal(os.Kill)
	for _, pid := range children {
		lab.Wait(t, "the child to end", func() error {
			// A zombie has no command line.
			if line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)); strings.HasPrefix(string(line), "sleep") {
				return fmt.Errorf("process %d lives", pid)
			}
			return nil
		})
	}
}
