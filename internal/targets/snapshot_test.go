package targets

import (
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
)

func TestHolderNeedsAUniqueMatch(t *testing.T) {
	snapshot := Snapshot{Targets: []Target{
		{Instance: "192.0.2.1:1", Node: "cp1", Hostnames: []string{"host-a"}},
		{Instance: "192.0.2.2:1", Node: "cp2.example.com", Hostnames: []string{"twin"}},
		{Instance: "192.0.2.3:1", Node: "cp3.a.example.com", Hostnames: []string{"twin"}, Pod: "kube-scheduler-cp3"},
		{Instance: "192.0.2.4:1", Node: "cp3.b.example.com"},
		{Instance: "ctl.example.com:1"},
	}}
	for i := range snapshot.Targets {
		snapshot.Targets[i].Component = component.Scheduler
	}
	for holder, want := range map[string]string{
		"Host-A": "192.0.2.1:1", "cp1.example.com": "192.0.2.1:1", "cp2": "192.0.2.2:1", "kube-scheduler-cp3": "192.0.2.3:1",
		"cp3.b.example.com": "192.0.2.4:1", "ctl": "ctl.example.com:1", "cp3": "", "twin": "", "cp": "", "192": "", "": "",
	} {
		if got, _ := snapshot.Holder(component.Scheduler, holder); got.Instance != want {
			t.Errorf("%q: got %q", holder, got.Instance)
		}
	}
}
