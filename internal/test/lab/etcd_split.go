package lab

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// SplitOff starts a member again with no data, as the founder of another cluster, as a second `kubeadm init` does.
// It needs EtcdOptions.Partitions. Undoing it leaves the member stopped, with its old data.
func (e *Etcd) SplitOff(member *EtcdMember) (undo func()) {
	e.lab.t.Helper()
	member.Kill()
	return e.runAlone(member, filepath.Join(e.lab.newDir(), "data"),
		"--initial-cluster="+member.Host.Name+"="+member.PeerURL, "--initial-cluster-state=new", "--initial-cluster-token=another")
}

// ForceNewCluster is SplitOff with --force-new-cluster, which keeps the data, the cluster's ID and the member's.
func (e *Etcd) ForceNewCluster(member *EtcdMember) (undo func()) {
	e.lab.t.Helper()
	member.Kill()
	data := filepath.Join(e.lab.newDir(), "data")
	// Most of the log's files is space that etcd has only reserved.
	if out, err := exec.Command("cp", "-a", "--sparse=always", member.DataDir, data).CombinedOutput(); err != nil {
		e.lab.t.Fatalf("copying etcd's data: %v\n%s", err, out)
	}
	return e.runAlone(member, data, "--force-new-cluster")
}

func (e *Etcd) runAlone(member *EtcdMember, data string, flags ...string) (undo func()) {
	t := e.lab.t
	t.Helper()
	e.Isolate(member) // Its old peers would end if it told them that they were removed.
	args := member.Args
	member.Args = slices.Concat(args, []string{"--data-dir=" + data}, flags)
	member.Launch()
	Wait(t, member.String()+" to lead itself", func() error { return e.shows(member, "etcd_server_is_leader 1") })
	return func() {
		member.Kill()
		member.Args = args
		Must(t, os.RemoveAll(data))
		e.Rejoin(member)
	}
}
