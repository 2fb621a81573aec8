//go:build cluster && disruptive

package deploy

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// sshStandIn carries Ansible's commands over $NODE_COMMAND. The last two arguments of ssh are the host and the command.
const sshStandIn = `#!/bin/sh
shift $(($# - 2))
[ "$1" != "$UNREACHABLE" ] || exit 255
exec "$NODE_COMMAND" on "$1" sh -c "$2"
`

// These files are on each node. The second has a line for each boot.
const (
	rebootScript = "/run/control-plane-exporter-test-reboot"
	bootLog      = "/run/control-plane-exporter-test-boots"
)

// rebootStandIn looks like a power cut to the other nodes, and needs no init system: the heartbeats stop, and the components die.
var rebootStandIn = "kubelet=" + pidOf("kubelet") + "; kill -STOP $kubelet; kill -KILL " +
	pidOf("(etcd|kube-apiserver|kube-controller-manager|kube-scheduler)") + "; sleep 20; kill -CONT $kubelet; echo boot >>" + bootLog

func TestClusterAnsiblePlay(t *testing.T) {
	c := connect(t)
	c.installGuard() // so that each drain must also get past the guard
	for _, node := range c.nodes {
		c.shell(node.Name, "echo boot >"+bootLog+"; cat >"+rebootScript+" <<'END'\n"+rebootStandIn+"\nEND")
		t.Cleanup(func() { c.shell(node.Name, "rm "+bootLog+" "+rebootScript) })
	}

	t.Setenv("UNREACHABLE", c.nodes[0].Name)
	if output, err := c.runPlay(); err == nil || !strings.Contains(output, c.nodes[0].Name+" could not be reached") {
		t.Fatalf("the play must halt after a host that ssh cannot reach, but got %v", err)
	}
	t.Setenv("UNREACHABLE", "")

	if _, err := c.runPlay(); err != nil {
		t.Fatal(err)
	}
	c.wantUncordonedAfterBoots(2)

	down := c.nodes[2].Name
	c.cut(down)
	output, err := c.runPlay("--extra-vars=retry_count=1")
	if err == nil || !strings.Contains(output, down+" is failing") || !strings.Contains(output, c.nodes[0].Name+" was not stopped") {
		t.Errorf("the play must refuse the first Node because of %s, but got %v", down, err)
	}
	if strings.Count(output, "PLAY [") != 1 {
		t.Error("the play went on to another Node")
	}
	c.mend(down)
	c.wantUncordonedAfterBoots(2)
}

// runPlay runs the shipped play. Only its inventory is the test's own.
func (c cluster) runPlay(flags ...string) (string, error) {
	c.t.Helper()
	dir := c.t.TempDir()
	ssh, inventory := filepath.Join(dir, "ssh"), filepath.Join(dir, "inventory.json")
	lab.Replace(c.t, ssh, sshStandIn)
	lab.Must(c.t, os.Chmod(ssh, 0o700))
	hosts := map[string]map[string]string{}
	for _, node := range c.nodes {
		hosts[node.Name] = map[string]string{
			"ansible_ssh_executable": ssh, "ansible_ssh_args": "", "ansible_pipelining": "true", "ansible_become": "false",
			"reboot_command": "/bin/sh " + rebootScript, "boot_time_command": "cat " + bootLog,
		}
	}
	group, err := json.Marshal(hosts)
	lab.Must(c.t, err)
	lab.Replace(c.t, inventory, `{"control_plane": {"hosts": `+string(group)+`}}`)

	play := exec.CommandContext(c.t.Context(), "ansible-playbook", append(flags, "--inventory="+inventory, "deploy/examples/ansible/reboot.yml")...)
	play.Dir = lab.Root(c.t)
	play.Env = append(os.Environ(), "KUBECONFIG="+c.kubeconfig, "LC_ALL=C.UTF-8", "PATH="+filepath.Dir(lab.Binary(c.t))+":"+os.Getenv("PATH"))
	output, err := play.CombinedOutput()
	c.t.Logf("$ ansible-playbook %s\n%s", strings.Join(flags, " "), output)
	return string(output), err
}

func (c cluster) wantUncordonedAfterBoots(boots int) {
	c.t.Helper()
	for _, n := range c.nodes {
		var node corev1.Node
		lab.Wait(c.t, "the Node to be read", func() error { return c.tryGet("/api/v1/nodes/"+n.Name, &node) })
		if node.Spec.Unschedulable {
			c.t.Errorf("%s is cordoned", n.Name)
		}
		if got := strings.Count(c.shell(n.Name, "cat "+bootLog), "boot"); got != boots {
			c.t.Errorf("%s has booted %d times, want %d", n.Name, got, boots)
		}
	}
}
