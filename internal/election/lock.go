// Package election reads leader-election locks, and works out who leads.
//
// Machine is a pure state machine over events and a clock. Tracker feeds it from the API server.
package election

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

// Kind is the format of a lock.
type Kind string

// The formats.
const (
	KindLease         Kind = "Lease"
	KindEndpoints     Kind = "Endpoints"
	KindConfigMap     Kind = "ConfigMap"
	KindLeaderForLife Kind = "LeaderForLife"
)

// Lock is one version of a lock object, in any format.
type Lock struct {
	Kind    Kind
	Key     kube.Key
	UID     string
	Version uint64
	Created time.Time
	Record
	// Preferred is another candidate, which coordinated election has asked the holder to give way to.
	Preferred string

	// OnlyIfExpected marks an object that is no lock unless the config expects it, such as a heartbeat Lease.
	OnlyIfExpected bool
	// Unreadable, unless empty, says why there is no Record.
	Unreadable string
}

// Record is what the holder wrote. A renewal is any change to it. Zero times are unknown.
type Record struct {
	Identity       string // empty after a release
	Holder         string // the stable part of Identity
	Duration       time.Duration
	Acquired       time.Time
	Renewed        time.Time
	Transitions    int64
	HasTransitions bool   // the format has Transitions
	OwnerUID       string // the pod that leads for life
}

func newLock(kind Kind, object metav1.Object, identity string) Lock {
	return Lock{
		Kind:    kind,
		Key:     kube.Key{Namespace: object.GetNamespace(), Name: object.GetName()},
		UID:     string(object.GetUID()),
		Version: kube.Version(object),
		Created: object.GetCreationTimestamp().Time,
		Record:  Record{Identity: text.Label(identity), Holder: text.Label(holderOf(identity, object.GetName()))},
	}
}

// checked marks a held lock as unreadable if nothing says when it expires.
func (l Lock) checked() Lock {
	if l.Identity != "" && l.Duration <= 0 {
		return l.unreadable("it has a holder but no lease duration")
	}
	return l
}

func (l Lock) unreadable(why string) Lock {
	l.Record, l.Unreadable = Record{}, text.Label(why)
	return l
}

// isVersionOf reports whether a later read shows the same object, and still the same kind of lock.
func (l Lock) isVersionOf(later Lock) bool {
	sameObject := l.UID == later.UID && l.Kind == later.Kind
	return sameObject && l.OnlyIfExpected == later.OnlyIfExpected && (l.Unreadable == "") == (later.Unreadable == "")
}
