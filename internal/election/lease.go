package election

import (
	"slices"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

// FromLease reads a Lease.
func FromLease(lease *coordinationv1.Lease) (Lock, bool) {
	spec := lease.Spec
	lock := newLock(KindLease, lease, ptr.Deref(spec.HolderIdentity, ""))
	lock.Duration = time.Duration(ptr.Deref(spec.LeaseDurationSeconds, 0)) * time.Second
	lock.Acquired = ptr.Deref(spec.AcquireTime, metav1.MicroTime{}).UTC()
	lock.Renewed = ptr.Deref(spec.RenewTime, metav1.MicroTime{}).UTC()
	lock.Transitions, lock.HasTransitions = int64(ptr.Deref(spec.LeaseTransitions, 0)), spec.LeaseTransitions != nil
	if preferred := text.Label(ptr.Deref(spec.PreferredHolder, "")); preferred != lock.Identity {
		lock.Preferred = preferred
	}
	lock.OnlyIfExpected = isHeartbeat(lease)
	return lock.checked(), true
}

func isHeartbeat(lease *coordinationv1.Lease) bool {
	if lease.Spec.AcquireTime == nil && lease.Spec.LeaseTransitions == nil && lease.Spec.Strategy == nil {
		return true
	}
	// These can carry an election's fields, but have one contender each, or no exclusion at all.
	labels := lease.Labels
	return labels["apiserver.kubernetes.io/identity"] != "" ||
		labels["k8s.io/component"] == "kube-apiserver" ||
		labels["k8s-app"] == "konnectivity-server" ||
		labels["alpha.sharding.timebertt.dev/controllerring"] != "" ||
		lease.Name == "vpa-admission-controller" ||
		slices.ContainsFunc(lease.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.Kind == "ShareManager" })
}
