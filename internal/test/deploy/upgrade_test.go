package deploy

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// standIn plays every program that the upgrade script calls. It logs each call, and then runs $FAULT on it.
const standIn = `#!/bin/sh
call=$(echo "${0##*/} $*" | sed 's/ --request-timeout=[^ ]*//; s/ --output=.*//; s/^control-plane-exporter //; s/^kubectl //; s/^sleep.*/sleep/')
echo "$call" >>"$CALLS"
eval "case \$call in $FAULT esac"
`

func TestUpgradeScriptOrder(t *testing.T) {
	t.Parallel()
	bin := t.TempDir()
	lab.Replace(t, filepath.Join(bin, "stand-in"), standIn)
	lab.Must(t, os.Chmod(filepath.Join(bin, "stand-in"), 0o700))
	for _, name := range []string{"control-plane-exporter", "kubectl", "sleep", "stop", "start"} {
		lab.Must(t, os.Symlink("stand-in", filepath.Join(bin, name)))
	}
	const (
		asked   = "get node cp1, cordon cp1, can-stop cp1, "
		cycled  = "stop cp1, wait etcd --not-on=cp1, wait kube-controller-manager --not-on=cp1, wait kube-scheduler --not-on=cp1, start cp1, "
		refused = asked + "uncordon cp1, uncordon cp1, "
	)
	whole := func(node, seconds string) string {
		return strings.ReplaceAll(asked+cycled+"wait --node=cp1 --timeout="+seconds+"s, uncordon cp1, ", "cp1", node)
	}
	for _, c := range []struct {
		name, fault, seconds, calls string
		code                        int
	}{
		{"all is well", "", "", whole("cp1", "300") + whole("cp2", "300"), 0},
		{"a no", "can-stop*) exit 1;;", "0", refused, 1},
		{"it cannot tell", "can-stop*) exit 2;;", "0", refused, 1},
		{
			"a no, and then a yes", `can-stop*) grep -q sleep "$CALLS";;`, "600",
			asked + "uncordon cp1, sleep, " + strings.TrimPrefix(whole("cp1", "600"), "get node cp1, ") + whole("cp2", "600"), 0,
		},
		{"the cordon fails", "cordon*) exit 1;;", "0", "get node cp1, cordon cp1, uncordon cp1, uncordon cp1, ", 1},
		{"the Node is cordoned already", "get*) printf true;;", "0", "get node cp1, ", 1},
		{"there is no such Node", "get*) exit 1;;", "0", "get node cp1, ", 1},
		{"an interrupt between two questions", `can-stop*) exit 1;; sleep) kill $PPID;;`, "600", asked + "uncordon cp1, sleep, uncordon cp1, ", 2},
		{"the stop fails", "stop*) exit 3;;", "0", asked + "stop cp1, ", 3},
		{"the Node stays off", "*--node=*) exit 1;;", "0", asked + cycled + "wait --node=cp1 --timeout=0s, ", 1},
		{"the Node may be off", "*--node=*) exit 2;;", "0", asked + cycled + "wait --node=cp1 --timeout=0s, ", 2},
	} {
		calls := filepath.Join(t.TempDir(), "calls")
		script := exec.CommandContext(t.Context(), filepath.Join(lab.Root(t), "deploy/examples/upgrade/upgrade.sh"), "stop", "start", "cp1", "cp2")
		script.Env = []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "CALLS=" + calls, "FAULT=" + c.fault, "RETRY_SECONDS=" + c.seconds}
		output, err := script.CombinedOutput()
		if script.ProcessState.ExitCode() != c.code {
			t.Errorf("%s: want exit code %d, got %v\n%s", c.name, c.code, err, output)
		}
		equal(t, c.name, strings.ReplaceAll(lab.ReadFile(t, calls), "\n", ", "), c.calls)
	}
}
