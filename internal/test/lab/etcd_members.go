package lab

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
)

// AnnounceLearner adds a learner to the member list and starts nothing, as a failed `kubeadm join` does.
func (e *Etcd) AnnounceLearner(host Host) {
	e.lab.t.Helper()
	e.call("/v3/cluster/member/add", fmt.Sprintf(`{"peerURLs": [%q], "isLearner": true}`, e.peerURL(host)))
}

// ReplaceWithLearner removes a voter, and lets its host join again with no data, as a learner.
func (e *Etcd) ReplaceWithLearner(member *EtcdMember) {
	t := e.lab.t
	t.Helper()
	e.expel(member)
	Must(t, os.RemoveAll(member.DataDir))
	e.AnnounceLearner(member.Host)
	member.Args = append(member.Args, "--initial-cluster-state=existing")
	member.Launch()
	Wait(t, member.String()+" to join", func() error {
		if !member.Running() { // It ends if the voter that it asked has yet to hear of it.
			member.Launch()
		}
		return e.shows(member, "etcd_server_has_leader 1")
	})
}

// Promote makes a learner a voter, once it has caught up.
func (e *Etcd) Promote(member *EtcdMember) {
	e.lab.t.Helper()
	e.call("/v3/cluster/member/promote", fmt.Sprintf(`{"ID": %q}`, e.idOf(member)))
}

// MoveLeader makes a voter the leader.
func (e *Etcd) MoveLeader(to *EtcdMember) {
	e.lab.t.Helper()
	e.call("/v3/maintenance/transfer-leadership", fmt.Sprintf(`{"targetID": %q}`, e.idOf(to)))
}

// expel ends a member's process, and takes it off the member list.
func (e *Etcd) expel(member *EtcdMember) {
	e.lab.t.Helper()
	body := fmt.Appendf(nil, `{"ID": %q}`, e.idOf(member))
	member.Kill()
	Wait(e.lab.t, "etcd to remove "+member.Host.Name, func() error {
		_, err := e.Client.Do(http.MethodPost, e.Leading().ClientURL+"/v3/cluster/member/remove", body)
		if HasStatus(err, http.StatusNotFound) { // An earlier try timed out, and took effect even so.
			return nil
		}
		return err
	})
}

func (e *Etcd) idOf(member *EtcdMember) string {
	e.lab.t.Helper()
	var list struct {
		Members []struct {
			ID       string
			PeerURLs []string
		}
	}
	Must(e.lab.t, json.Unmarshal(e.call("/v3/cluster/member/list", "{}"), &list))
	for _, listed := range list.Members {
		if slices.Contains(listed.PeerURLs, member.PeerURL) {
			return listed.ID
		}
	}
	e.lab.t.Fatalf("%s is no member", member)
	return ""
}
