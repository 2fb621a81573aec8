package election

import (
	"cmp"
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
)

const (
	ownerInterval = 4 * time.Second
	// ownerPace keeps a namespace full of such locks from flooding the API server. Each pass then takes longer.
	ownerPace = 50 * time.Millisecond
)

// ownerReader reads, by name, the pods that lead for life and their Nodes.
type ownerReader struct {
	tracker   *Tracker
	wake      reader.Signal
	freshness kube.Freshness // guarded by the tracker's mutex
}

func (r *ownerReader) run(ctx context.Context) {
	for {
		var again <-chan time.Time
		if r.readAll(ctx) {
			again = time.After(ownerInterval)
		}
		select {
		case <-ctx.Done():
			return
		case <-r.wake:
		case <-again:
		}
	}
}

// readAll reads every owner once, and reports whether there are any.
func (r *ownerReader) readAll(ctx context.Context) bool {
	t := r.tracker
	t.mu.Lock()
	locks := t.machine.LeaderForLifeLocks()
	t.mu.Unlock()
	if len(locks) == 0 {
		return false
	}
	began, pace := time.Now(), time.NewTicker(ownerPace)
	defer pace.Stop()
	slack := 2 * time.Duration(len(locks)) * ownerPace // this pass and the next
	var failure error
	for _, lock := range locks {
		started := time.Now()
		owner, err := r.read(ctx, lock)
		failure = cmp.Or(failure, err)
		if err == nil {
			owner.ValidUntil = kube.Freshness{}.Succeeded(started, ownerInterval).ValidUntil.Add(slack)
			t.mu.Lock()
			t.machine.SetOwner(time.Now(), lock, owner)
			t.mu.Unlock()
		}
		select {
		case <-ctx.Done():
			return false
		case <-pace.C:
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if failure != nil {
		r.freshness = r.freshness.Failed(time.Now(), failure)
	} else {
		r.freshness = r.freshness.Succeeded(began, ownerInterval)
		r.freshness.ValidUntil = r.freshness.ValidUntil.Add(slack)
	}
	return true
}

func (r *ownerReader) read(ctx context.Context, lock Lock) (Owner, error) {
	ctx, cancel := context.WithTimeout(ctx, ownerInterval)
	defer cancel()
	pod, err := kube.Get[*corev1.Pod](ctx, r.tracker.client, kube.Query{Resource: kube.Pods, Namespace: lock.Key.Namespace, Name: lock.Identity})
	var node *corev1.Node
	if err == nil && pod.Spec.NodeName != "" {
		node, err = kube.Get[*corev1.Node](ctx, r.tracker.client, kube.Query{Resource: kube.Nodes, Name: pod.Spec.NodeName})
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return Owner{}, err
	}
	return evaluateOwner(lock, pod, node, time.Now()), nil
}
