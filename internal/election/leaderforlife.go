package election

import (
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// fromOwner reads operator-lib's leader-for-life lock: an empty ConfigMap whose only owner is the leading pod.
func fromOwner(configMap *corev1.ConfigMap) (Lock, bool) {
	owners := configMap.OwnerReferences
	if len(configMap.Data)+len(configMap.BinaryData) > 0 || len(owners) != 1 || owners[0].Kind != "Pod" || owners[0].APIVersion != "v1" {
		return Lock{}, false
	}
	lock := newLock(KindLeaderForLife, configMap, owners[0].Name)
	lock.OwnerUID, lock.Acquired = string(owners[0].UID), lock.Created.UTC()
	return lock, true
}

// Owner is what became of the pod that leads for life.
type Owner struct {
	Alive      bool
	Stuck      Stuck
	ValidUntil time.Time
}

// Stuck says why nobody else can take a leader-for-life lock, and what to do. It is zero if nothing is wrong.
type Stuck struct{ Cause, Fix string }

func (s Stuck) String() string { return strings.TrimSpace(s.Cause + " " + s.Fix) }

// evaluateOwner takes the pod of the owner's name and its Node; either is nil if it does not exist.
func evaluateOwner(lock Lock, pod *corev1.Pod, node *corev1.Node, now time.Time) Owner {
	removeLock := fmt.Sprintf("kubectl -n %s delete configmap %s", lock.Key.Namespace, lock.Key.Name)
	if pod == nil || string(pod.UID) != lock.OwnerUID {
		return Owner{Stuck: Stuck{"Its pod is gone, and the garbage collector has not removed the lock.", "If that lasts, run `" + removeLock + "`."}}
	}
	removePod := fmt.Sprintf("kubectl -n %s delete pod %s", pod.Namespace, pod.Name)
	switch {
	case kube.PodStatusOf(pod).Finished:
		return Owner{Stuck: Stuck{fmt.Sprintf("Its pod has finished (%s) but still owns the lock.", pod.Status.Phase), "Run `" + removePod + "`."}}
	case node != nil && kube.NodeStatusOf(node).State == kube.NotReady:
		return Owner{Stuck: Stuck{"Its pod's Node " + node.Name + " is not ready.", "Once you know that the pod has stopped, run `" + removeLock + "`."}}
	case pod.DeletionTimestamp != nil && now.Sub(pod.DeletionTimestamp.Time) > time.Minute:
		return Owner{Alive: true, Stuck: Stuck{"Its pod is stuck terminating and keeps the lock.", "Check its finalizers, or run `" + removePod + " --force`."}}
	default:
		return Owner{Alive: true}
	}
}

// LeaderForLifeLocks returns the leader-for-life locks whose owner must be read.
func (m *Machine) LeaderForLifeLocks() []Lock {
	var locks []Lock
	for query, w := range m.watches {
		if query.Resource != kube.ConfigMaps {
			continue
		}
		for _, e := range w.entries {
			if e.Kind == KindLeaderForLife {
				locks = append(locks, e.Lock)
			}
		}
	}
	return locks
}

// SetOwner takes what became of a leader-for-life lock's pod.
func (m *Machine) SetOwner(now time.Time, lock Lock, owner Owner) {
	for _, w := range m.watches {
		e := w.entries[lock.Key]
		if e == nil || e.UID != lock.UID || e.OwnerUID != lock.OwnerUID {
			continue
		}
		e.owner = owner
		if owner.Alive {
			m.follow(now, e, sighting{live: true}) // the nearest thing to a renewal
		}
		m.countIfVacant(now, e.election)
	}
}
