package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/nodes"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// steadyTime is how long a Node must beat without a break before its pods' readiness is believed. Until then it may be from before a reboot.
const steadyTime = 25 * time.Second

// WaitNode waits until a Node has sent a heartbeat, and each of its instances has passed a check, since the command began.
func WaitNode(ctx context.Context, options Options, name string, timeout time.Duration) (Result, error) {
	r, err := newProbingReader(ctx, options)
	if err != nil {
		return nil, err
	}
	began := time.Now()
	var awaited host
	var worker workerHeartbeat
	return r.poll(ctx, timeout, waitResult{Node: name}, func(ctx context.Context, report status.Report, asked time.Time) (waitResult, error) {
		if !report.Probing {
			return waitResult{}, errors.New("the exporter runs with --no-probe, so it makes no check; leave out --exporter.url and --exporter.service to check from here")
		}
		if awaited.Name == "" {
			awaited, err = r.awaitHost(ctx, report, name)
			if err != nil {
				return waitResult{}, err
			}
		}
		// The report may be on another clock, so only its ages are compared with this one.
		since := report.Time.Add(-asked.Sub(began))
		node, listed := awaited.entryIn(report)
		if awaited.Registered && !node.Registered && awaited.Checks == nil { // the exporter does not watch a worker's heartbeats
			if !listed {
				node = awaited.Node
			}
			if !worker.hasCome(ctx, r, report, awaited.Name) {
				return waitResult{Node: name, Outcome: outcomeTimeout, Reason: "Timed out: no heartbeat of " + name + " has been read."}, nil
			}
			node.Heartbeat = report.Time
		} else if !listed {
			return waitResult{Node: name}.unknown("Could not tell: " + name + " is not listed as a part of the control plane now."), nil
		}
		result := judgeReturn(report, node, since)
		result.Node = name
		return result, nil
	})
}

// judgeReturn lets a known fault outweigh a doubt.
func judgeReturn(report status.Report, node view.Node, since time.Time) waitResult {
	var faults, doubts []string
	asked := 0
	for _, t := range report.Targets {
		if !t.OfControlPlane() || !node.Runs(t.Node, t.Instance) {
			continue
		}
		switch {
		case t.State == view.Failing:
			faults = append(faults, t.Job+" is failing: "+t.StateReason+".")
		case t.State == view.Unchecked:
			doubts = append(doubts, t.Job+" is not checked: "+t.StateReason+".")
		case t.StateCode == view.CheckPasses && t.Passed.Before(since):
			faults = append(faults, t.Job+" has not passed a check since the wait began.")
		case t.StateCode == view.CheckPasses:
			asked++
		case node.BeatingSince.IsZero() || report.Time.Sub(node.BeatingSince) < steadyTime:
			faults = append(faults, fmt.Sprintf("%s cannot be asked, and its Node has not yet beaten for %s without a break.", t.Job, steadyTime))
		}
	}
	readsHeartbeats := slices.ContainsFunc(report.Sources, func(s status.Source) bool { return s.Name == nodes.HeartbeatsSource && s.Up })
	switch {
	case !node.Registered: // it needs only its checks
	case report.Blind != "":
		doubts = append(doubts, "The cluster's "+report.Blind+" cannot be read.")
	case !node.Heartbeat.Before(since):
	case readsHeartbeats:
		faults = append(faults, "It has sent no heartbeat since the wait began.")
	default:
		doubts = append(doubts, "Its heartbeat Lease in kube-node-lease cannot be read.")
	}
	switch {
	case len(faults) > 0:
		return waitResult{Outcome: outcomeTimeout, Reason: "Timed out: " + node.Name + " is not back. " + strings.Join(faults, " ")}
	case len(doubts) > 0:
		return waitResult{}.unknown("Could not tell whether " + node.Name + " is back. " + strings.Join(doubts, " "))
	default:
		return waitResult{Outcome: outcomeBack, Reason: node.Name + " is back, and " + status.Plural(asked, "instance has", "instances have") + " passed a check since the wait began."}
	}
}

// workerHeartbeat reads a Node's Lease with the user's own kubeconfig. Only a change in it means anything, since clocks differ.
type workerHeartbeat struct {
	client  *kube.Client
	first   *metav1.MicroTime
	changed bool
}

func (w *workerHeartbeat) hasCome(ctx context.Context, r *reader, report status.Report, node string) bool {
	if w.client == nil {
		w.client, _ = r.clientFor(ctx, report) // without one, no heartbeat is read
	}
	if w.client == nil || w.changed {
		return w.changed
	}
	lease, err := get[*coordinationv1.Lease](ctx, w.client, kube.Query{Resource: kube.Leases, Namespace: corev1.NamespaceNodeLease, Name: node})
	if err == nil {
		w.first = cmp.Or(w.first, lease.Spec.RenewTime)
		w.changed = !w.first.Equal(lease.Spec.RenewTime)
	}
	return w.changed
}
