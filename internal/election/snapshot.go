package election

import (
	"cmp"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// startWait is how long a watch that has not answered can hold back a verdict of Vacant.
const startWait = 10 * time.Second

// Contest is what a component's own instances show of its election.
type Contest int

// The contests. Of several instances the highest counts.
const (
	NoInstances Contest = iota
	NotYetKnown
	AllUnelected
	MayElect // they run, but their flags do not show which lock they use, if any
	Elects
)

// Snapshot is every election at one instant. It shares nothing that changes.
type Snapshot struct {
	Time       time.Time
	Elections  []Election // core first, then by name
	Unreadable []Lock
	OverLimit  int
	Blind      time.Duration
	Scanned    []string // namespaces searched for Endpoints and ConfigMap locks
	Sources    []kube.Source
}

// Election is the state of one component.
type Election struct {
	Component string
	Verdict   Verdict
	Why       string // empty if all is well
	// Lock is nil if there is none. After a release it names the last known
	// holder, and its Renewed is when this process saw the last renewal.
	Lock       *Lock
	Observed   int64
	Leaderless time.Duration
	Handovers  []Handover // oldest first
}

// Snapshot judges every election at the given time.
func (s *State) Snapshot(now time.Time, contest func(component string) Contest) Snapshot {
	snapshot := Snapshot{Time: now, OverLimit: s.quota.overflow, Blind: s.blindAt(now), Scanned: s.rules.scanned}
	starting := s.starting(now)
	for query, f := range s.feeds {
		snapshot.Sources = append(snapshot.Sources, kube.Source{Name: sourceName(query), Sight: f.sight})
	}
	snapshot.Elections = make([]Election, 0, len(s.elections))
	for _, el := range s.elections {
		for _, e := range el.locks {
			if e.Unreadable != "" {
				snapshot.Unreadable = append(snapshot.Unreadable, e.Lock)
			}
		}
		if judged, shown := s.judge(now, el, contest(el.component), starting); shown {
			snapshot.Elections = append(snapshot.Elections, judged)
		}
	}
	slices.SortFunc(snapshot.Elections, func(a, b Election) int {
		return cmp.Or(prefer(IsCore(b.Component), IsCore(a.Component)), cmp.Compare(a.Component, b.Component))
	})
	slices.SortFunc(snapshot.Unreadable, func(a, b Lock) int { return cmp.Or(a.Key.Compare(b.Key), cmp.Compare(a.Kind, b.Kind)) })
	return snapshot
}

func (s *State) judge(now time.Time, el *election, contest Contest, starting bool) (Election, bool) {
	judged := Election{Component: el.component, Observed: el.observed, Leaderless: el.leaderlessAt(now), Handovers: el.handovers}
	judged.Verdict, judged.Why = el.verdict(now)
	if e := el.counting(now); e != nil {
		lock := e.Lock
		lock.Identity, lock.Holder, lock.Renewed = e.lastHeld.Identity, e.lastHeld.Holder, e.renewed()
		judged.Lock = &lock
	} else if !s.missed(el, contest) {
		return Election{}, false
	} else if !s.wouldSee(now, el) {
		judged.Verdict, judged.Why = Unknown, "The API server cannot be read."
	}
	switch {
	case judged.Verdict != Live && contest == AllUnelected:
		judged.Verdict, judged.Why = Unelected, "No instance takes part in an election, so this lock is a leftover."
	case judged.Verdict == Vacant && (starting || contest == NotYetKnown && now.Before(s.firstSeen.Add(2*startWait))):
		judged.Verdict, judged.Why = Unknown, "Still reading the cluster."
	}
	return judged, true
}

// missed reports whether a component with no readable lock ought to have one.
func (s *State) missed(el *election, contest Contest) bool {
	if s.expects(el.component) {
		return true
	}
	return IsCore(el.component) && (contest == Elects || contest == MayElect && el.counted != nil)
}

// wouldSee reports whether the component's lock would be seen if it existed.
func (s *State) wouldSee(now time.Time, el *election) bool {
	for query, f := range s.feeds {
		relevant := query == leases || f == el.feed
		if el.counted == nil { // it could be of any kind
			key := kube.Key{Namespace: query.Namespace, Name: query.Name}
			relevant = relevant || query.Name == "" && s.scanFinds(query.Namespace, el.component) || s.rules.component(key) == el.component
		}
		if relevant && !f.sight.Up(now) {
			return false
		}
	}
	return true
}

func (s *State) scanFinds(namespace, component string) bool {
	for key := range s.rules.expected {
		if key.Namespace == namespace && s.rules.component(key) == component {
			return true
		}
	}
	return namespace == kubeSystem && IsCore(component)
}

func sourceName(query kube.Query) string {
	switch query.Resource {
	case kube.Endpoints:
		return "endpoints-locks"
	case kube.ConfigMaps:
		return "configmap-locks"
	default:
		return "leases"
	}
}
