package status

import (
	"fmt"
	"slices"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

var alarmFixes = map[etcd.Alarm]string{
	etcd.AlarmNoSpace: "Its database is over its quota. Take the revision from `etcdctl endpoint status -w json`, and run `etcdctl compact REVISION`, " +
		"`etcdctl defrag --cluster` and `etcdctl alarm disarm`. If it fills again, delete what fills it, or raise --quota-backend-bytes.",
	etcd.AlarmCorrupt: "A member's data differs from the others'. Find it with `etcdctl alarm list`, stop it, run `etcdctl member remove ID`, " +
		"add it again with an empty data folder, and then run `etcdctl alarm disarm`.",
	etcd.AlarmUnknown: "This etcd does not name the alarm, so run `etcdctl alarm list`. For NOSPACE, run `etcdctl compact REVISION` and `etcdctl defrag --cluster`. " +
		"For CORRUPT, replace the member that it names. Then run `etcdctl alarm disarm`.",
}

func (p *problems) ofEtcd(v view.View) {
	for _, c := range v.Etcd {
		about := Subject{Component: c.Component}
		for _, alarm := range c.Alarms {
			p.add(Critical, about, c.Component+" has raised "+AlarmNames([]etcd.Alarm{alarm})+", and refuses writes."+leadersLostTo(v, c), alarmFixes[alarm])
		}
		if c.Split() {
			p.add(Critical, about, Margin(c)+" The API servers do not all see the same data.",
				"Stop no Node. Compare `etcdctl member list` and `etcdctl endpoint status` on each member, and choose the side whose data to keep. "+
					"Take a snapshot of the other, empty its members' data, and add them to the first. If the clusters are meant to be apart, give each its own job under targets:.")
			continue
		}
		p.ofQuorum(v, c)
	}
}

// alarmHoldsLocks reports whether the cluster that stores the locks refuses writes.
func alarmHoldsLocks(c etcd.Cluster) bool { return c.Component == component.Etcd && len(c.Alarms) > 0 }

// leadersLostTo blames an alarm for the leaders that are lost meanwhile. They get no problem of their own.
func leadersLostTo(v view.View, c etcd.Cluster) string {
	lost := keep(v.Elections, func(e view.Election) bool {
		return !e.Etcd && e.State == election.Vacant && e.Wanted.Answer == view.Yes
	})
	if len(lost) == 0 || !alarmHoldsLocks(c) {
		return ""
	}
	return " No lock can be renewed, so " + Plural(len(lost), "component has", "components have") + " no leader."
}

func (p *problems) ofQuorum(v view.View, c etcd.Cluster) {
	about, cause := Subject{Component: c.Component}, quorumMargin(c)
	failed := keep(c.Members, func(m etcd.Member) bool { return m.Votes && m.Failed() })
	if len(failed) > 0 {
		cause += " " + strings.Join(convert(failed, func(m etcd.Member) string { return m.Name() + " is " + string(m.Role) }), ", ") + "."
	}
	const (
		restore = "Bring the failed members back, and stop no other member until then. If most of them are lost for good, restore etcd from a snapshot."
		remove  = "Find it with `etcdctl member list`. Bring it back, or remove it with `etcdctl member remove ID`."
	)
	switch spare := c.FailuresTolerated; {
	case spare != nil && *spare < 0:
		p.add(Critical, about, cause+" The API server cannot write.", restore)
	case c.HasLeader != nil && !*c.HasLeader:
		p.add(Critical, about, c.Component+" has no leader, so it has no quorum and the API server cannot write.", restore)
	case slices.ContainsFunc(failed, func(m etcd.Member) bool { return m.Unlisted }):
		p.add(Critical, about, cause+" No Node or pod accounts for one member. Unless it is a learner, it still counts toward the quorum.", remove)
	case spare != nil && *spare == 0 && len(failed) > 0:
		p.add(Critical, about, cause+" One more failure loses the quorum.", "Bring the failed member back before you stop, drain or upgrade another control-plane Node.")
	case spare != nil:
	case !v.Probing:
		p.add(Info, about, cause+" Its members were not asked.", turnProbesOn)
	case slices.ContainsFunc(c.Members, func(m etcd.Member) bool { return m.VoteUnknown && m.Role != etcd.Unchecked }):
		p.add(Info, about, cause+" A learner among its members cannot be ruled out.",
			"Let a relay read etcd's member list, with the chart's `relay.enabled=true` and `relay.etcdCerts.enabled=true`. From etcd 3.5.19 on, a member that answers says so itself.")
	case !v.Discovery.Managed:
		p.add(Info, about, cause+" Its members must be asked through a relay or a plain metrics port.",
			"Check that the chart has `relay.enabled=true`, and also `relay.etcdCerts.enabled=true` where etcd is not a pod.")
	}
	for _, m := range c.Members {
		if m.Unlisted && m.Failed() && !m.Votes {
			p.add(Warning, about, fmt.Sprintf("The learner %s of %s is %s, as after a failed join. It has no vote.", m.Name(), c.Component, m.Role), remove)
		}
	}
}
