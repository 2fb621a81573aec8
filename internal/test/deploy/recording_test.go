//go:build cluster && disruptive

package deploy

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	promconfig "github.com/prometheus/common/config"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/control-plane-exporter/control-plane-exporter/internal/checks"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// record follows a leader until the returned function is called. With $RECORD_TO, that writes a fixture for testdata/causes there.
func (c cluster) record(name, node string) (stop func(history.Cause)) {
	dir := os.Getenv("RECORD_TO")
	if dir == "" {
		return func(history.Cause) {}
	}
	outcomes := c.followChecks(node)
	last := c.observe(name, node)
	lastChecks := outcomes()
	last.Checks = lastChecks
	recording := lab.Recording{Observations: []lab.Observation{last}}
	holder := *last.Lock.HolderIdentity
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for final := false; !final; {
			select {
			case <-stopping:
				final = true
			case <-time.After(time.Second):
			}
			o := c.observe(name, node)
			news := lab.Observation{At: o.At, Failed: o.Failed}
			now := outcomes()
			news.Checks, lastChecks = ifChanged(lastChecks, now), now
			if !o.Failed {
				news.Pod, news.APIServer, news.Node = ifChanged(last.Pod, o.Pod), ifChanged(last.APIServer, o.APIServer), ifChanged(last.Node, o.Node)
				news.Member, news.Heartbeat = ifChanged(last.Member, o.Member), ifChanged(last.Heartbeat, o.Heartbeat)
				if was := *last.Lock.HolderIdentity; was == holder || was == "" { // the next leader's renewals are of no interest
					news.Lock = ifChanged(last.Lock, o.Lock)
				}
				last = o
			}
			if final || news != (lab.Observation{At: o.At}) {
				recording.Observations = append(recording.Observations, news)
			}
		}
	}()
	return func(cause history.Cause) {
		close(stopping)
		<-stopped
		recording.Cause = string(cause)
		content, err := yaml.Marshal(recording)
		lab.Must(c.t, err)
		lab.Replace(c.t, filepath.Join(dir, filepath.Base(c.t.Name())+"-"+name+".yaml"), string(content))
	}
}

// followChecks makes a node's health checks as the exporter does, until the test ends.
func (c cluster) followChecks(node string) (outcomes func() *map[string]protocol.Outcome) {
	unverified, host := promconfig.TLSConfig{InsecureSkipVerify: true}, c.address(node)
	all := []checks.Check{{Instance: component.APIServer, URL: "https://" + net.JoinHostPort(host, "6443") + "/readyz", TLS: unverified}}
	relay := "https://" + net.JoinHostPort(host, "10291")
	for _, name := range component.Core {
		all = append(all, checks.Check{Instance: name, URL: relay + protocol.HealthPrefix + name, Relay: true, TLS: unverified})
	}
	// A relay tells of a member's check only within its summary.
	member := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		var summary etcd.Summary
		_ = lab.Client{TLS: lab.AnyServer(), Timeout: protocol.RelayTimeout}.GetJSON(relay+protocol.EtcdPrefix+"kube-etcd", &summary) // else it was not asked
		_ = json.NewEncoder(w).Encode(summary.Check)
	}))
	c.t.Cleanup(member.Close)
	all = append(all, checks.Check{Instance: component.Etcd, URL: member.URL, Relay: true})
	asking := checks.NewReader(nil, reader.NewSignal())
	asking.Set(c.t.Context(), all)
	lab.Wait(c.t, "the first checks", func() error {
		if !asking.Snapshot().Settled() {
			return errors.New("some have not answered")
		}
		return nil
	})
	return func() *map[string]protocol.Outcome {
		found := map[string]protocol.Outcome{}
		for key, result := range asking.Snapshot() {
			found[key.Instance] = result.Outcome
		}
		return &found
	}
}

func ifChanged[T any](was, is *T) *T {
	if reflect.DeepEqual(was, is) {
		return nil
	}
	return is
}

// observe keeps only the fields that a cause can depend on.
func (c cluster) observe(name, node string) lab.Observation {
	var lock, heartbeat coordinationv1.Lease
	var pod, apiServer, member corev1.Pod
	var n corev1.Node
	err := c.tryGet(lockPath(name), &lock)
	if err == nil {
		err = errors.Join(
			c.tryGet("/api/v1/namespaces/kube-system/pods/"+name+"-"+node, &pod),
			c.tryGet("/api/v1/namespaces/kube-system/pods/kube-apiserver-"+node, &apiServer),
			c.tryGet("/api/v1/namespaces/kube-system/pods/etcd-"+node, &member),
			c.tryGet("/api/v1/nodes/"+node, &n),
			c.tryGet("/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/"+node, &heartbeat))
	}
	if err != nil {
		return lab.Observation{At: time.Now(), Failed: true}
	}
	ready := slices.DeleteFunc(n.Status.Conditions, func(c corev1.NodeCondition) bool { return c.Type != corev1.NodeReady })
	return lab.Observation{
		At: time.Now(), Lock: &lock.Spec, Pod: statusOf(pod), APIServer: statusOf(apiServer), Member: statusOf(member), Heartbeat: &heartbeat.Spec.RenewTime.Time,
		Node: &corev1.Node{Spec: corev1.NodeSpec{Unschedulable: n.Spec.Unschedulable}, Status: corev1.NodeStatus{Conditions: ready}},
	}
}

func statusOf(p corev1.Pod) *corev1.Pod {
	status := corev1.PodStatus{Phase: p.Status.Phase}
	status.Conditions = slices.DeleteFunc(p.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type != corev1.PodReady })
	for _, c := range p.Status.ContainerStatuses {
		status.ContainerStatuses = append(status.ContainerStatuses, corev1.ContainerStatus{
			Name: c.Name, Ready: c.Ready, RestartCount: c.RestartCount, State: c.State, LastTerminationState: c.LastTerminationState,
		})
	}
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{UID: p.UID, DeletionTimestamp: p.DeletionTimestamp, DeletionGracePeriodSeconds: p.DeletionGracePeriodSeconds},
		Status:     status,
	}
}

// tryGet gives up soon, and leaves the object empty if there is none.
func (c cluster) tryGet(path string, into runtime.Object) error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	body, err := c.client.Get().RequestURI(path).DoRaw(ctx)
	switch {
	case apierrors.IsNotFound(err):
		return nil
	case err != nil:
		return err
	default:
		return json.Unmarshal(body, into)
	}
}
