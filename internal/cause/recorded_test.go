package cause

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// The recordings are from a real kubeadm cluster; `make test-cluster` with RECORD_TO makes them.
func TestRecordingsOfRealKubelets(t *testing.T) {
	files, _ := filepath.Glob("../../testdata/causes/*.yaml")
	if len(files) == 0 {
		t.Fatal("there are no recordings")
	}
	for _, file := range files {
		var recording lab.Recording
		content, err := os.ReadFile(file)
		lab.Must(t, err)
		lab.Must(t, yaml.UnmarshalStrict(content, &recording))
		if got := Decide(replay(recording.Observations)); string(got.Cause) != recording.Cause {
			t.Errorf("%s: got %+v, want %s", filepath.Base(file), got, recording.Cause)
		}
	}
}

func replay(observations []lab.Observation) (f Facts) {
	holder := *observations[0].Lock.HolderIdentity
	f.Pod.Name, f.APIServer.Name, f.Node.Name = "holder", "api-server", "node"
	var heartbeat time.Time
	for _, o := range observations {
		if o.Failed {
			f.Outages = append(f.Outages, Span{f.Now, o.At})
		}
		f.Now = o.At
		switch lock := o.Lock; {
		case lock == nil || !f.Handover.IsZero():
		case *lock.HolderIdentity == holder:
			f.LastRenewal, f.Duration = lock.RenewTime.Time, time.Duration(*lock.LeaseDurationSeconds)*time.Second
		case *lock.HolderIdentity == "":
			f.Released, f.ReleasedAt = true, lock.RenewTime.Time
		default:
			f.Handover = o.At
		}
		if o.Pod != nil {
			f.Pod.Observe(o.At, kube.PodStatusOf(o.Pod))
		}
		if o.APIServer != nil {
			f.APIServer.Observe(o.At, kube.PodStatusOf(o.APIServer))
		}
		if o.Node != nil {
			f.Node.Observe(o.At, kube.NodeStatusOf(o.Node))
		}
		if o.Heartbeat != nil {
			heartbeat = *o.Heartbeat
		}
		if !f.Handover.IsZero() {
			f.Node.ObserveHeartbeat(heartbeat, o.At)
		}
	}
	return f
}
