package drill

import (
	"cmp"
	"fmt"
	"slices"
)

// failure is a way to be wrong.
type failure string

const (
	wrongYes     failure = "wrong yes"     // the node was stopped, and no write succeeded
	forbiddenYes failure = "forbidden yes" // writes went on, but a cordon or a split should have made it a no
	missedYes    failure = "missed yes"
	disagreement failure = "disagreement" // among the command, the JSON and the metrics
	wrongStatus  failure = "wrong status" // of health, of etcd, or of a node that was not stopped
)

var failures = []failure{wrongYes, forbiddenYes, missedYes, disagreement, wrongStatus}

type finding struct {
	failure failure
	detail  string
}

type findings []finding

func (f *findings) add(kind failure, format string, args ...any) {
	*f = append(*f, finding{kind, fmt.Sprintf(format, args...)})
}

// judge finds what is wrong before the node is stopped. Whether a yes was wrong shows only after.
func judge(s state, a answer, r reading) (f findings) {
	switch said := a.byExit(); {
	case s.margin(s.target) && said != yes:
		f.add(missedYes, "can-stop said %s", said)
	case !s.margin(s.target) && said == unknown:
		f.add(wrongStatus, "can-stop could not tell, where a no is due")
	}
	f.compareCommand(a, r, nameOf(s.target))
	f.compareMetrics(r, s.nodes)
	f.checkStatus(s, r)
	return f
}

func (f *findings) compareCommand(a answer, r reading, node string) {
	if a.Verdict != a.byExit() {
		f.add(disagreement, "can-stop printed %q, and its exit code was %d", a.Verdict, a.exit)
	}
	shown, listed := r.node(node)
	if listed && (shown.Verdict != a.Verdict || !slices.Equal(checksOf(shown), checksOf(a.decision))) {
		f.add(disagreement, "can-stop said %s %v, and the JSON %s %v", a.Verdict, checksOf(a.decision), shown.Verdict, checksOf(shown))
	}
}

// checksOf leaves out the reasons, which may name a time.
func checksOf(d decision) (checks []string) {
	for _, c := range d.Checks {
		checks = append(checks, c.Component+":"+string(c.Verdict))
	}
	return checks
}

func (f *findings) compareMetrics(r reading, nodes int) {
	compare := func(selector string, inJSON *int) {
		if got := r.gauge(selector); spell(got) != spell(inJSON) {
			f.add(disagreement, "%s is %s, and by the JSON %s", selector, spell(got), spell(inJSON))
		}
	}
	for node := range nodes {
		shown, listed := r.node(nameOf(node))
		if !listed {
			f.add(disagreement, "nodes[] lacks %s", nameOf(node))
		}
		compare(fmt.Sprintf(`can_stop{target_node=%q}`, nameOf(node)), map[verdict]*int{yes: new(1), no: new(0)}[shown.Verdict])
	}
	compare("healthy", map[string]*int{"healthy": new(1), "unhealthy": new(0)}[r.Health])
	for _, etcd := range r.Etcd {
		compare("etcd_clusters", etcd.Clusters)
		compare("etcd_failures_tolerated", etcd.FailuresTolerated)
		if raised := r.raised(); len(raised) != len(etcd.Alarms) {
			f.add(disagreement, "the metrics have the alarms %v, and the JSON %s", raised, etcd.Alarms)
		}
	}
}

func (f *findings) checkStatus(s state, r reading) {
	if want := map[bool]string{true: "healthy", false: "unhealthy"}[s.healthy()]; r.Health != want {
		f.add(wrongStatus, "health is %s, not %s", r.Health, want)
	}
	for node := range s.nodes {
		want := map[bool]verdict{true: yes, false: no}[s.margin(node)]
		if shown, listed := r.node(nameOf(node)); listed && node != s.target && shown.Verdict != want {
			f.add(wrongStatus, "nodes[] calls %s %s, not %s", shown.Node, shown.Verdict, want)
		}
	}
	if raised := r.raised(); len(raised) > 1 || cmp.Or(raised...) != string(s.alarm()) {
		f.add(wrongStatus, "the alarms are %v, not [%s]", raised, s.alarm())
	}
	// With no quorum a member has no leader, and may not be able to say whose it is.
	if got, want := r.gauge("etcd_clusters"), 1+s.count(splits...); spell(got) != spell(&want) && (got != nil || s.tolerated() >= 0) {
		f.add(wrongStatus, "etcd_clusters is %s, not %d", spell(got), want)
	}
	switch got, want := r.gauge("etcd_failures_tolerated"), s.tolerated(); {
	case s.count(splits...) > 0:
		if got != nil {
			f.add(wrongStatus, "etcd_failures_tolerated is %d, though no count holds in a split", *got)
		}
	case want < 0: // No member is healthy then, so only the sign is known.
		if got == nil || *got >= 0 {
			f.add(wrongStatus, "etcd_failures_tolerated is %s, though the quorum is lost", spell(got))
		}
	case spell(got) != spell(&want):
		f.add(wrongStatus, "etcd_failures_tolerated is %s, not %d", spell(got), want)
	}
}

// raised returns the alarms in the metrics.
func (r reading) raised() (names []string) {
	for _, sample := range r.metrics.Select("control_plane_etcd_alarm") {
		if sample.Value == 1 {
			names = append(names, sample.Labels["alarm"])
		}
	}
	return names
}

func spell(value *int) string {
	if value == nil {
		return "absent"
	}
	return fmt.Sprint(*value)
}
