//go:build cluster && disruptive

package deploy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const historyRoute = "/api/v1/history"

// TestClusterHistoryLasts gives the exporter something to remember, and then takes its pod away in one way after another.
func TestClusterHistoryLasts(t *testing.T) {
	c := connect(t)
	if len(c.nodes) != 3 {
		t.Fatalf("this test needs three control-plane Nodes, and the cluster has %d", len(c.nodes))
	}
	c.install()
	c.waitMetrics(`control_plane_etcd_failures_tolerated{component="etcd"} 1`)
	c.loseQuorum()
	c.handOver()
	c.handOver()

	for _, node := range c.nodes {
		before := c.readHistory()
		c.drain(node.Name)
		c.waitHistoryHolds("the drain of "+node.Name, before)
	}

	before, old := c.readHistory(), c.waitExporters(1)[0]
	c.upgrade("deploy/chart", "--reuse-values", "--set-string=podAnnotations.upgraded=true")
	exporter := c.waitExporters(1)[0]
	if exporter.UID == old.UID {
		t.Fatal("the upgrade did not replace the pod")
	}
	c.waitHistoryHolds("the upgrade", before)

	lost := exporter.Spec.NodeName
	c = c.via(c.nodes[slices.IndexFunc(c.nodes, func(n corev1.Node) bool { return n.Name != lost })].Name)
	last := c.handOver()
	before = c.readHistory()
	c.waitSaved(last)
	c.cut(lost)
	c.waitHistoryHolds("the cut of "+lost, before)
	c.mend(lost)
	c.waitForAPIServers()

	before = c.readHistory()
	// The pod that was cut off may now tell what it saw in a time that passed for unobserved.
	before.Outages = slices.DeleteFunc(before.Outages, func(o history.Outage) bool { return o.End.IsZero() || o.End.After(last.Time) })
	c.upgrade("deploy/chart", "--reuse-values", "--set=replicas=2")
	replicas := c.waitExporters(2)
	c.handOver()
	c.waitSameHistory(replicas[0], replicas[1])
	c.waitHistoryHolds("a second replica", before)
}

// loseQuorum pauses two etcd members until the exporter records an outage. It asks the Service from a node, since the API server's proxy needs etcd.
func (c cluster) loseQuorum() {
	c.t.Helper()
	url := "http://" + c.exporterAddress() + historyRoute
	waitOutage := func(what string, lasts bool) {
		lab.Wait(c.t, what, func() error {
			answer, err := parseHistory([]byte(c.shell(c.nodes[0].Name, "curl -s --noproxy '*' --max-time 5 "+url+" || true")), nil)
			if err != nil {
				return err
			}
			if slices.ContainsFunc(answer.Outages, func(o history.Outage) bool { return o.End.IsZero() }) != lasts {
				return fmt.Errorf("have %+v", answer.Outages)
			}
			return nil
		})
	}
	func() {
		for _, node := range c.nodes[1:] {
			c.signal(node.Name, "STOP", component.Etcd)
			defer c.signal(node.Name, "CONT", component.Etcd)
		}
		waitOutage("an outage to begin", true)
	}()
	c.waitForAPIServers()
	waitOutage("the outage to end", false)
}

// handOver stops the leading scheduler, and returns the handover once its cause is final.
func (c cluster) handOver() history.Handover {
	c.t.Helper()
	c.waitLeaders(func(node string) bool { return node != "" })
	var lease coordinationv1.Lease
	c.get(lockPath(component.Scheduler), &lease)
	node, _, _ := strings.Cut(*lease.Spec.HolderIdentity, "_")
	began := time.Now()
	c.signal(node, "TERM", component.Scheduler)
	return c.waitFinalHandover(component.Scheduler, began)
}

// drain uncordons the node once the exporter runs elsewhere.
func (c cluster) drain(node string) {
	c.t.Helper()
	defer c.cordon(node)()
	output, err := exec.CommandContext(c.t.Context(), "kubectl", "--kubeconfig="+c.kubeconfig,
		"drain", node, "--ignore-daemonsets", "--delete-emptydir-data", "--timeout="+rollout.String()).CombinedOutput()
	if err != nil {
		c.t.Fatalf("kubectl drain %s: %v\n%s", node, err, output)
	}
	if pod := c.waitExporters(1)[0]; pod.Spec.NodeName == node {
		c.t.Fatalf("%s is still on %s", pod.Name, node)
	}
}

// waitExporters waits until that many are ready and every other is gone, and so has made its last write.
func (c cluster) waitExporters(count int) []corev1.Pod {
	c.t.Helper()
	var pods corev1.PodList
	lab.WaitFor(c.t, rollout, fmt.Sprint(count, " ready exporters"), func() error {
		pods = corev1.PodList{}
		c.get(namespacePath+"/pods?labelSelector=app.kubernetes.io/component%3Dexporter", &pods)
		if len(pods.Items) != count {
			return fmt.Errorf("there are %d pods", len(pods.Items))
		}
		for _, pod := range pods.Items {
			if pod.DeletionTimestamp != nil || kube.PodStatusOf(&pod).State != kube.Ready {
				return fmt.Errorf("%s is not ready", pod.Name)
			}
		}
		return nil
	})
	return pods.Items
}

// waitSaved waits until the ConfigMap has a handover with its final cause, and so all that came before it.
func (c cluster) waitSaved(h history.Handover) {
	c.t.Helper()
	lab.Wait(c.t, "the ConfigMap to have the term "+h.Term, func() error {
		var saved corev1.ConfigMap
		c.get(historyPath, &saved)
		for line := range strings.Lines(saved.Data[historyKey]) {
			var entry struct{ Handover history.Handover }
			lab.Must(c.t, json.Unmarshal([]byte(line), &entry))
			if entry.Handover.Component == h.Component && entry.Handover.Term == h.Term && entry.Handover.Final {
				return nil
			}
		}
		return fmt.Errorf("have %s", saved.Data[historyKey])
	})
}

func (c cluster) readHistory() (answer status.History) {
	c.t.Helper()
	lab.WaitFor(c.t, rollout, "the exporter's history", func() (err error) {
		answer, err = parseHistory(c.readExporter(historyRoute))
		return err
	})
	return answer
}

func (c cluster) waitHistoryHolds(after string, before status.History) {
	c.t.Helper()
	lab.WaitFor(c.t, rollout, "the whole history after "+after, func() error {
		now, err := parseHistory(c.readExporter(historyRoute))
		if err != nil {
			return err
		}
		return lostEntries(before, now)
	})
	c.t.Logf("%d handovers and %d outages outlived %s", len(before.Handovers), len(before.Outages), after)
}

func (c cluster) waitSameHistory(first, second corev1.Pod) {
	c.t.Helper()
	read := func(pod corev1.Pod) (status.History, error) {
		// A time-out would be passed on as a parameter, which the exporter refuses.
		return parseHistory(c.client.Get().Timeout(0).RequestURI(namespacePath + "/pods/" + pod.Name + ":10290/proxy" + historyRoute).DoRaw(context.Background()))
	}
	lab.WaitFor(c.t, rollout, "both replicas to give the same history", func() error {
		one, errOne := read(first)
		other, errOther := read(second)
		if err := errors.Join(errOne, errOther); err != nil {
			return err
		}
		if diff := cmp.Diff(one.Handovers, other.Handovers) + cmp.Diff(one.Outages, other.Outages); diff != "" {
			return fmt.Errorf("they differ (-%s +%s):\n%s", first.Name, second.Name, diff)
		}
		return nil
	})
}

func parseHistory(body []byte, err error) (answer status.History, _ error) {
	if err == nil {
		err = json.Unmarshal(body, &answer)
	}
	return answer, err
}

// lostEntries names what an earlier answer had and a later one lacks. A provisional cause may have changed, and an outage may have grown.
func lostEntries(before, now status.History) error {
	var lost []error
	for _, was := range before.Handovers {
		if !slices.ContainsFunc(now.Handovers, func(is status.Handover) bool {
			return is.Component == was.Component && is.Term == was.Term && (!was.Final || (is.Final && is.Cause == was.Cause))
		}) {
			lost = append(lost, fmt.Errorf("the handover %+v is lost", was))
		}
	}
	for _, was := range before.Outages {
		if !slices.ContainsFunc(now.Outages, func(is history.Outage) bool {
			return is.Kind == was.Kind && is.Component == was.Component && !is.Start.After(was.Start) &&
				(is.End.IsZero() || (is.End.After(was.Start) && !is.End.Before(was.End)))
		}) {
			lost = append(lost, fmt.Errorf("the outage %+v is not among %+v", was, now.Outages))
		}
	}
	return errors.Join(lost...)
}
