package protocol

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// released is what the first release's relay writes, and its exporter reads.
const released = `[{"targets":["192.0.2.1:10291"],"labels":{"__meta_control_plane_auth":"token","__meta_control_plane_component":"etcd",` +
	`"__meta_control_plane_local":"true","__meta_control_plane_node":"cp1","__meta_control_plane_problem":"unreachable",` +
	`"__meta_control_plane_source":"member-list","__metrics_path__":"/metrics/kube-etcd-events","__scheme__":"https",` +
	`"instance":"192.0.2.1:2379","job":"kube-etcd-events"}}]` + "\n"

var versionLabel = regexp.MustCompile(`"__meta_control_plane_protocol":"\d+",`)

func TestTheReleasedFormatIsWrittenAndRead(t *testing.T) {
	want := []Entry{{
		Component: "etcd", Job: "kube-etcd-events", Instance: "192.0.2.1:2379", Path: "/metrics/kube-etcd-events",
		Auth: "token", Node: "cp1", Source: SourceMemberList, Local: true, Failing: true,
	}}
	if got := string(Marshal("192.0.2.1:10291", want)); versionLabel.ReplaceAllString(got, "") != released {
		t.Errorf("wrote %s", got)
	}
	if got, err := Parse(Marshal("192.0.2.1:10291", want)); err != nil || Check("it", got[0].Protocol) != nil || Check("it", want[0].Protocol) == nil {
		t.Errorf("this release's list reads as %+v, %v", got, err)
	}
	withNewLabel := strings.Replace(released, `"job"`, `"later":"x","job"`, 1)
	if got, err := Parse([]byte(withNewLabel)); err != nil || !slices.Equal(got, want) {
		t.Errorf("read %+v, %v", got, err)
	}
	if got := string(Marshal("192.0.2.1:10291", nil)); got != "[]\n" {
		t.Errorf("an empty list is %q", got)
	}
}

func TestParseLeavesOutWhatNoRelayHas(t *testing.T) {
	for _, change := range [][2]string{
		{`"etcd"`, `"nginx"`},
		{`"etcd"`, `"kube-scheduler"`},
		{`"job":"kube-etcd-events"`, `"job":"node"`},
		{`"token"`, `"password"`},
		{`/metrics/kube-etcd-events`, `/metrics/kube-etcd/../../debug`},
		{`192.0.2.1:2379`, `192.0.2.1`},
		{released, `[null]`},
	} {
		if got, err := Parse([]byte(strings.Replace(released, change[0], change[1], 1))); err != nil || len(got) != 0 {
			t.Errorf("with %s: got %+v, %v", change[1], got, err)
		}
	}
	if _, err := Parse([]byte("<html>")); err == nil {
		t.Error("a web page passed for a list")
	}
}
