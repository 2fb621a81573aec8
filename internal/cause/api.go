package cause

import (
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

const couldNotRenew = "The holder could not renew: "

func (f Facts) apiOutage() string {
	outage := f.outage()
	if outage == "" || f.Etcd != "" || !f.neededAPI() { // where etcd changes its leader, an outage of the API is the effect
		return ""
	}
	if alarm, raised := f.Journal.during(alarmRaised, component.Etcd, f.lapseAsChecked()); raised {
		return couldNotRenew + "etcd refused writes, with the alarm " + alarm.name + "."
	}
	return couldNotRenew + outage + f.stalledDisk()
}

// outage says how the API is known to have taken no writes while the lock lapsed, or is "".
// Others' writes tell best. Where they prove nothing, the checks speak, and only where there are none this process's own reads.
func (f Facts) outage() string {
	others := f.othersDuringLapse()
	_, checked := f.Journal.during(apiChecked, "", f.lapse())
	unread := overlap(f.FailedReads, kube.Span{From: f.LastRenewal.Add(-f.Duration), To: f.Handover})
	// A kubelet's pace would not show an outage that is no longer than its interval.
	refuted := others.onTime > 0 && unread > heartbeatInterval*3/2
	switch {
	case others.oneKeptQuickPace:
		return ""
	case others.late > others.onTime:
		return "others' writes stopped or slowed too, for " + about(others.shortestPause) + "."
	case f.checksFailed() != "":
		return f.checksFailed()
	case refuted || checked || overlap(f.FailedReads, f.lapse()) < f.renewDeadline():
		return ""
	default:
		return "the API could not be read for " + about(unread) + "."
	}
}

// witnesses counts the other writers whose rhythm is known.
type witnesses struct {
	late, onTime  int
	shortestPause time.Duration
	// oneKeptQuickPace rules an outage out. A slow writer, such as a kubelet, can miss one by luck.
	oneKeptQuickPace bool
}

func (f Facts) othersDuringLapse() (w witnesses) {
	tooLong := f.Duration * 4 / 10 // a request that takes a third of the duration times out
	tried := kube.Span{From: f.LastRenewal, To: f.LastRenewal.Add(f.renewDeadline())}
	for _, other := range f.Others {
		switch pause := other.PauseDuring(tried); {
		case !other.SeenThroughout(tried):
		case pause.Length() < tooLong:
			w.onTime++
			w.oneKeptQuickPace = w.oneKeptQuickPace || other.Pace < tooLong
		case pause.From.Before(f.LastRenewal.Add(-other.Pace - slack)): // it had stopped while the holder still renewed
		default:
			if w.late == 0 || pause.Length() < w.shortestPause {
				w.shortestPause = pause.Length()
			}
			w.late++
		}
	}
	return w
}

func (f Facts) checksFailed() string {
	lasted := func(kind conditionKind, subject string) bool {
		e, found := f.Journal.during(kind, subject, f.lapseAsChecked())
		return found && e.Length() > slack
	}
	switch {
	case lasted(alarmRaised, component.Etcd):
		return "etcd refused writes."
	case lasted(tooFewVoters, component.Etcd):
		return "etcd had lost its quorum."
	case lasted(allAPIServersFail, ""):
		return "every API server failed its health check."
	default:
		return ""
	}
}

func overlap(spans []kube.Span, s kube.Span) (total time.Duration) {
	for _, other := range spans {
		before, after := max(0, other.From.Sub(s.From)), max(0, s.To.Sub(other.To))
		total += max(0, s.Length()-before-after)
	}
	return total
}

// pathReplaced looks far ahead, since a kubelet that talks to its own API server can report a new pod only once that is up.
func (f Facts) pathReplaced() string {
	// A component fails its own check for want of the API too, so it counts as hung only while its path works.
	if !f.neededAPI() || f.rebooted() || (f.hung() != "" && f.pathFailed() == "") {
		return ""
	}
	span := kube.Span{From: f.LastRenewal.Add(-heartbeatInterval), To: f.Handover.Add(f.maxWait())}
	switch {
	case removed(f.APIServer, span):
		return "The holder lost the API server on its own Node, whose pod " + f.APIServer.Name + " was deleted or replaced."
	case removed(f.Member, span):
		return "The holder lost the etcd member on its own Node, whose pod " + f.Member.Name + " was deleted or replaced."
	default:
		return ""
	}
}

func (f Facts) pathFailed() string {
	if !f.isTarget() || f.Etcd != "" || !f.neededAPI() {
		return ""
	}
	failed := func(kind conditionKind) bool {
		e, found := f.Journal.during(kind, f.Node.Name, f.lapseAsChecked())
		return found && !e.From.Before(f.LastRenewal.Add(-heartbeatInterval)) // else the holder did without it
	}
	switch {
	case failed(memberFails) || f.ended(f.Member):
		return couldNotRenew + "the etcd member on its own Node " + f.Node.Name + " was failing." + f.stalledDisk()
	case failed(apiServerFails) || f.apiServerEnded():
		return couldNotRenew + "the API server on its own Node " + f.Node.Name + " was failing." + f.stalledDisk()
	default:
		return ""
	}
}

func (f Facts) apiServerEnded() bool { return f.ended(f.APIServer) }

// ended reports whether a pod on the holder's path ended while the lock lapsed, or started anew with no word of its end.
func (f Facts) ended(p Pod) bool {
	for _, exit := range p.Exits { // earliest first
		if finished := f.local(exit.Finished); finished.After(f.LastRenewal.Add(-heartbeatInterval)) {
			return !finished.After(f.end())
		}
	}
	startedAnew := func(c kube.Container) bool { return f.local(c.RunningSince).After(f.LastRenewal) }
	_, exited := f.exit()
	affected := (exited && f.neededAPI()) || f.Node.silence(f.lapse()).Length() > 0
	return affected && slices.ContainsFunc(p.Status.Containers, startedAnew)
}
