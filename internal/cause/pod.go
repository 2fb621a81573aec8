package cause

import (
	"fmt"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// exits returns the ends of the containers that ran at the last renewal, earliest first.
func (f Facts) exits() []Exit {
	return slices.DeleteFunc(slices.Clone(f.Pod.Exits), func(e Exit) bool {
		return !f.atThatTime(e.Finished, slack) || e.Started.After(f.LastRenewal.Add(f.Duration/2))
	})
}

func (f Facts) oomKilled() string {
	for _, exit := range f.exits() {
		if exit.Reason == "OOMKilled" {
			return describe(f.Pod, exit)
		}
	}
	return ""
}

func (f Facts) podStopped() string {
	exits, end := f.exits(), f.end()
	if len(exits) == 0 && f.nodeLost() == "" {
		end = end.Add(settleTime) // a kubelet removes a mirror pod some time after it has stopped it
	}
	if removed(f.Pod, kube.Span{From: f.LastRenewal.Add(-slack), To: end}) {
		return "Pod " + f.Pod.Name + " was deleted or replaced."
	}
	if len(exits) > 0 && !slices.ContainsFunc(exits, func(e Exit) bool { return e.Code != 0 }) {
		return describe(f.Pod, exits[0])
	}
	return ""
}

// removed reports whether a pod that was there at the start of the span was deleted or replaced by its end.
func removed(p Pod, s kube.Span) bool {
	if p.Status.UID != "" && !p.Status.Deleted.IsZero() && !p.Status.Deleted.After(s.To) {
		return true
	}
	return !p.Removed.Before(s.From) && !p.RemovalAsked.After(s.To)
}

func (f Facts) crashed() string {
	for _, exit := range f.exits() {
		switch silence := exit.Finished.Sub(f.LastRenewal); {
		case exit.Code == 0:
		case silence > f.renewDeadline() && !f.Late && !f.StopsAfterwards:
			return fmt.Sprintf("%s It had not renewed for %.0fs, so it may have given up on an API server that it could not reach.", describe(f.Pod, exit), silence.Seconds())
		default:
			return describe(f.Pod, exit)
		}
	}
	return ""
}

func describe(p Pod, e Exit) string {
	reason := ""
	if e.Reason != "" {
		reason = " (" + e.Reason + ")"
	}
	return fmt.Sprintf("Container %s of pod %s ended with exit code %d%s at %s.", e.Container, p.Name, e.Code, reason, clock(e.Finished))
}
