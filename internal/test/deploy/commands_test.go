//go:build cluster && disruptive

package deploy

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestClusterUpgradeScript(t *testing.T) {
	c := connect(t)
	if len(c.nodes) != 3 {
		t.Fatalf("this test needs three control-plane Nodes, and the cluster has %d", len(c.nodes))
	}
	c.install()
	c.waitMetrics(`control_plane_etcd_failures_tolerated{component="etcd"} 1`)
	c.command(0, "Read from the exporter", "status")

	for i, node := range c.nodes {
		c.via(c.nodes[(i+1)%3].Name).runUpgradeScript(node.Name)
	}
	c.command(0, "HANDOVER", "history")

	down := c.nodes[2].Name
	c = c.via(c.nodes[0].Name)
	c.cut(down)
	for _, node := range c.nodes[:2] { // the first is asked while the Node that is down still looks ready
		c.command(1, down+" is failing", "can-stop", node.Name)
	}
	// If the exporter went with that Node, status reads the cluster and does not probe, so it must wait for the Node to be marked.
	lab.WaitFor(t, rollout, down+" to be marked", func() error {
		var node corev1.Node
		if err := c.tryGet("/api/v1/nodes/"+down, &node); err != nil || kube.NodeStatusOf(&node).Silent {
			return err
		}
		return errors.New("it still looks ready")
	})
	c.command(1, "unhealthy", "status")
}

// command runs the binary with no flag, as from a laptop.
func (c cluster) command(wantCode int, words string, args ...string) {
	c.t.Helper()
	command := exec.CommandContext(c.t.Context(), lab.Binary(c.t), args...)
	command.Env = append(os.Environ(), "KUBECONFIG="+c.kubeconfig)
	output, err := command.CombinedOutput()
	c.t.Logf("$ control-plane-exporter %s\n%s", strings.Join(args, " "), output)
	if command.ProcessState.ExitCode() != wantCode || !strings.Contains(string(output), words) {
		c.t.Errorf("want exit code %d and %q, got %v", wantCode, words, err)
	}
}

// runUpgradeScript plays the script's two commands, which pause it until the test has acted. The API must take a write at every step.
func (c cluster) runUpgradeScript(node string) {
	c.t.Helper()
	hook := filepath.Join(c.t.TempDir(), "hook")
	lab.Replace(c.t, hook, `echo "hook $1"; read -r _`)
	script := exec.CommandContext(c.t.Context(), filepath.Join(lab.Root(c.t), "deploy/examples/upgrade/upgrade.sh"), "sh "+hook+" stop", "sh "+hook+" start", node)
	script.Env = append(os.Environ(), "KUBECONFIG="+c.kubeconfig, "PATH="+filepath.Dir(lab.Binary(c.t))+":"+os.Getenv("PATH"))
	resume, err := script.StdinPipe()
	lab.Must(c.t, err)
	output, err := script.StdoutPipe()
	lab.Must(c.t, err)
	script.Stderr = script.Stdout
	lab.Must(c.t, script.Start())

	var transcript strings.Builder
	defer func() { c.t.Logf("$ upgrade.sh %s\n%s", node, &transcript) }()
	for lines := bufio.NewScanner(output); lines.Scan(); {
		fmt.Fprintln(&transcript, lines.Text())
		switch lines.Text() {
		case "hook stop":
			c.write()
			c.cut(node)
		case "hook start":
			c.write()
			c.mend(node)
		default:
			continue
		}
		_, err := fmt.Fprintln(resume)
		lab.Must(c.t, err)
	}
	lab.Must(c.t, script.Wait())
	c.write()
}

// write allows for an API server that has yet to notice that one of its etcd members is gone.
func (c cluster) write() {
	c.t.Helper()
	lab.Wait(c.t, "the API server to take a write", func() error {
		return c.client.Post().AbsPath(namespacePath, "configmaps").SetHeader("Content-Type", "application/json").
			Body([]byte(`{"metadata": {"generateName": "write-"}}`)).Do(c.t.Context()).Error()
	})
}
