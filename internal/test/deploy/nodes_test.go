//go:build cluster && disruptive

package deploy

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/types"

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

// editManifest makes a component's static pod a new one, as an upgrade does.
func (c cluster) editManifest(node, component string) {
	c.t.Helper()
	c.shell(node, `cd /etc/kubernetes; sed "/^    edited:/d; s/^  labels:/&\n    edited: '$(date +%s)'/" manifests/`+component+`.yaml >edited.yaml`+
		`; mv edited.yaml manifests/`+component+`.yaml`)
}

// signal finds the process by its command line, among those of that node.
func (c cluster) signal(node, signal, program string) {
	c.t.Helper()
	c.shell(node, "kill -"+signal+" "+pidOf(program))
}

func pidOf(program string) string { return `$(pgrep -f '^(\S*/)?` + program + ` ')` }

// hangDisk holds up each sync of a node's etcd member, until the returned function is called or the test ends.
func (c cluster) hangDisk(node string) (free func()) {
	c.t.Helper()
	pid := c.shell(node, "strace -f -o /dev/null -e trace=fdatasync,fsync -e inject=fdatasync,fsync:delay_enter=600000000 -p "+pidOf("etcd")+
		" </dev/null >/dev/null 2>&1 & echo $!")
	free = sync.OnceFunc(func() { c.shell(node, "kill -KILL "+pid) })
	c.t.Cleanup(free)
	return free
}

// cordon lasts until the returned function is called or the test ends.
func (c cluster) cordon(node string) (uncordon func()) {
	c.t.Helper()
	set := func(cordoned bool) {
		lab.Wait(c.t, "the Node to be patched", func() error {
			return c.client.Patch(types.MergePatchType).AbsPath("/api/v1/nodes", node).
				Body(fmt.Appendf(nil, `{"spec": {"unschedulable": %t}}`, cordoned)).Do(context.Background()).Error()
		})
	}
	set(true)
	uncordon = func() { set(false) }
	c.t.Cleanup(uncordon)
	return uncordon
}

// moveEtcdLeaderTo asks every member, since only the leader obeys.
func (c cluster) moveEtcdLeaderTo(node string) {
	c.t.Helper()
	const call = "cd /etc/kubernetes/pki; curl -s --noproxy '*' --cacert etcd/ca.crt --cert apiserver-etcd-client.crt --key apiserver-etcd-client.key " +
		"-d '%s' https://127.0.0.1:2379/v3/maintenance/%s"
	var status struct {
		Header struct {
			Member string `json:"member_id"`
		}
	}
	lab.Must(c.t, json.Unmarshal([]byte(c.shell(node, fmt.Sprintf(call, "{}", "status"))), &status))
	for _, other := range c.nodes {
		c.shell(other.Name, fmt.Sprintf(call, `{"targetID": "`+status.Header.Member+`"}`, "transfer-leadership"))
	}
	c.waitMetrics(fmt.Sprintf(`control_plane_leader{component="etcd",holder=%q} 1`, node))
}
