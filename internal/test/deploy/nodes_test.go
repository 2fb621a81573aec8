//go:build cluster && disruptive

package deploy

import (
	"os"
	"os/exec"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// shell runs a line as root on a node, and returns what it prints.
func (c cluster) shell(node, line string) string {
	c.t.Helper()
	return c.nodeCommand("on", node, "sh", "-ec", line)
}

// cut takes a node off the network, until mend or the end of the test.
func (c cluster) cut(node string) {
	c.t.Helper()
	c.t.Cleanup(func() { c.mend(node) })
	c.nodeCommand("cut", node)
}

func (c cluster) mend(node string) {
	c.t.Helper()
	c.nodeCommand("mend", node)
}

// stopStaticPod moves a kubeadm manifest away, until the returned function is called or the test ends.
func (c cluster) stopStaticPod(node, component string) (start func()) {
	c.t.Helper()
	manifest, away := "/etc/kubernetes/manifests/"+component+".yaml", "/etc/kubernetes/"+component+".yaml.stopped"
	start = func() { c.shell(node, "[ ! -e "+away+" ] || mv "+away+" "+manifest) }
	c.t.Cleanup(start)
	c.shell(node, "mv "+manifest+" "+away)
	return start
}

func (c cluster) nodeCommand(args ...string) string {
	c.t.Helper()
	program := os.Getenv("NODE_COMMAND")
	if program == "" {
		c.t.Fatal("BREAK=1 needs NODE_COMMAND: a program that takes `on NODE ARGS...`, `cut NODE` and `mend NODE`")
	}
	var stderr strings.Builder
	command := exec.Command(program, args...) // with no context, since it also runs in cleanups
	command.Dir, command.Stderr = lab.Root(c.t), &stderr
	out, err := command.Output()
	if err != nil {
		c.t.Fatalf("%s %q: %v\n%s", program, args, err, &stderr)
	}
	return string(out)
}
