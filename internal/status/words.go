package status

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// summary counts what is wrong or unchecked, and gives each etcd cluster's margin.
func (r Report) summary() []string {
	lines := []string{}
	instances := keep(r.Targets, Target.OfControlPlane)
	scraped := keep(r.Targets, func(t Target) bool { return slices.Contains(component.Default, t.Component) })
	count := func(all []Target, what string, is func(Target) bool) {
		if n := len(keep(all, is)); n > 0 {
			lines = append(lines, fmt.Sprintf("%d of %d %s.", n, len(all), what))
		}
	}
	if n := len(keep(r.Elections, Election.LacksLeader)); n > 0 {
		lines = append(lines, Plural(n, "component has", "components have")+" no leader.")
	}
	count(instances, "instances are failing", func(t Target) bool { return t.State == view.Failing })
	count(instances, "instances could not be checked", func(t Target) bool { return t.State == view.Unchecked })
	count(scraped, "targets cannot be scraped", func(t Target) bool { return t.Problem != "" })
	if !r.Probing && slices.ContainsFunc(r.Targets, func(t Target) bool { return t.Component == component.Relay }) {
		lines = append(lines, "The relays were not asked which targets they serve, because probes are off.")
	}
	for _, c := range r.Etcd {
		lines = append(lines, Margin(c))
	}
	if r.Guard != nil {
		lines = append(lines, drains(r.Guard))
	}
	return lines
}

// keep returns a new list of the items that match.
func keep[T any](list []T, matches func(T) bool) []T {
	kept := []T{}
	for _, item := range list {
		if matches(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Plural spells a count, as in "1 member" and "2 members".
func Plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// Idle reports whether the lock has no leader and needs none.
func (e Election) Idle() bool { return e.Wanted != nil && !*e.Wanted }

// LacksLeader reports whether nobody leads although somebody should.
func (e Election) LacksLeader() bool {
	return e.State == string(election.Vacant) && e.Wanted != nil && *e.Wanted
}

// Margin is a sentence on how many more members a cluster can lose, or on what is worse than that.
func Margin(c etcd.Cluster) string {
	switch {
	case c.Split():
		return fmt.Sprintf("%s has split into %d clusters.", c.Component, c.Clusters)
	case len(c.Alarms) > 0:
		return c.Component + " has raised " + AlarmNames(c.Alarms) + ", and refuses writes."
	default:
		return quorumMargin(c)
	}
}

func quorumMargin(c etcd.Cluster) string {
	if c.FailuresTolerated == nil {
		return c.Component + "'s quorum could not be checked."
	}
	spare, quorum := *c.FailuresTolerated, c.Quorum
	healthy := fmt.Sprintf("%d of %d voters healthy, quorum is %d", c.HealthyVoters(), c.Voters, quorum)
	switch {
	case spare < 0:
		return fmt.Sprintf("%s has lost its quorum (%s).", c.Component, healthy)
	case spare == 0:
		return fmt.Sprintf("%s cannot lose a member (%s).", c.Component, healthy)
	default:
		return fmt.Sprintf("%s can lose %s (%s).", c.Component, Plural(spare, "member", "members"), healthy)
	}
}

// Since spells how long before the report a time was, or "" for the zero time.
func (r Report) Since(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return duration.HumanDuration(max(0, r.Time.Sub(t)))
}

// Change spells who took over from whom.
func (h Handover) Change() string {
	if h.From == h.To {
		return h.To + " restarted in place"
	}
	return cmp.Or(h.From, "nobody") + " to " + h.To
}

// Gap spells how long nobody led.
func (h Handover) Gap() string {
	switch {
	case h.GapSeconds != nil:
		return fmt.Sprintf("gap %.1fs", *h.GapSeconds)
	case !h.LastSeen.IsZero():
		return "gap at most " + (h.Time.Sub(h.LastSeen) + time.Second - 1).Truncate(time.Second).String()
	default:
		return "gap unknown"
	}
}

// State spells whether the source can see.
func (s Source) State() string {
	if s.Up {
		return "up"
	}
	return "down"
}

// String is a sentence that says what was read.
func (o Origin) String() string {
	switch {
	case o.Kind == FromExporter && o.Cluster != "":
		return fmt.Sprintf("Read from the exporter %s, for the cluster %s.", o.Exporter, o.Cluster)
	case o.Kind == FromExporter:
		return fmt.Sprintf("Read from the exporter %s.", o.Exporter)
	case o.Note != "":
		return fmt.Sprintf("Read from the cluster %s directly, because %s.", o.Cluster, o.Note)
	default:
		return fmt.Sprintf("Read from the cluster %s directly.", o.Cluster)
	}
}

// requestURL is how net/http starts an error. The query of a watch is long, and means nothing to a reader.
var requestURL = regexp.MustCompile(`(?:Get|Post) "https?://([^/"]*)[^"]*": (?:dial tcp \S+: )?`)

// socketEnds is how package net starts an error on an open connection.
var socketEnds = regexp.MustCompile(`(?:read|write) tcp \S+->\S+: (?:(?:read|write): )?`)

var goPhrases = strings.NewReplacer(
	"use of closed network connection", "the connection was closed",
	"http2: client connection lost", "the connection was lost",
	"context deadline exceeded", "it did not answer in time",
)

// PlainError spells an error with only the host of the request that failed, and without the terms of Go's libraries.
func PlainError(err error) string {
	return goPhrases.Replace(socketEnds.ReplaceAllString(requestURL.ReplaceAllString(err.Error(), "$1: "), ""))
}

// AlarmNames spells alarms, as in "the alarm NOSPACE".
func AlarmNames(alarms []etcd.Alarm) string {
	if slices.Equal(alarms, []etcd.Alarm{etcd.AlarmUnknown}) {
		return "an alarm"
	}
	return strings.Join(convert(alarms, func(a etcd.Alarm) string { return "the alarm " + string(a) }), " and ")
}

// CanStop spells a verdict as the answer to that question.
func CanStop(verdict view.Verdict) string {
	return map[view.Verdict]string{view.Safe: "yes", view.Unsafe: "no", view.StopUnknown: "unknown"}[verdict]
}
