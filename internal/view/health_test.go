package view

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/nodes"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

func TestInstancesAndHealth(t *testing.T) {
	const scheduler, api, etcd2 = "kube-scheduler@cp2", "kube-apiserver@cp2", "kube-etcd@cp2"
	podIs := func(c kube.Container) change {
		return each(scheduler, func(_ *scene, t *targets.Target) {
			t.PodStatus = kube.PodStatus{State: kube.NotReady, Containers: []kube.Container{c}}
		})
	}
	oom := []kube.Exit{{Code: 137, Reason: "OOMKilled"}}
	problem := func(name, problem string) change {
		return each(scheduler, func(_ *scene, t *targets.Target) { t.Component, t.Problem = name, problem })
	}
	stale := func(s *scene) { s.Sources[2].State = Stale }
	heartbeatsAre := func(state SourceState) change {
		return func(s *scene) {
			s.Sources, s.Heartbeats = append(s.Sources, Source{Name: nodes.HeartbeatsSource, State: state}), nil
		}
	}
	unlisted := func(votes bool) change {
		return func(s *scene) {
			s.Etcd[0].Members = append(s.Etcd[0].Members, etcd.Member{Role: etcd.Down, Votes: votes, Unlisted: true})
		}
	}
	lock := func(state election.State) change { return func(s *scene) { s.Elections[0].State = state } }
	notAsked := answers(scheduler, protocol.NotAsked)
	for name, c := range map[string]struct {
		instance string
		changes  []change
		state    State
		reason   Reason
		why      string
		health   Health
	}{
		"its check passes":                 {scheduler, nil, OK, CheckPasses, "", Healthy},
		"its check fails in a ready pod":   {scheduler, []change{answers(scheduler, protocol.Fails)}, Failing, CheckFails, "", Unhealthy},
		"its check hangs":                  {scheduler, []change{answers(scheduler, protocol.Hangs)}, Failing, CheckHangs, "", Unhealthy},
		"an API server counts too":         {api, []change{answers(api, protocol.Refused)}, Failing, NoAnswer, "", Unhealthy},
		"one is out of reach":              {api, []change{answers(api, protocol.Unreachable)}, Failing, NoAnswer, "", Unhealthy},
		"all were always out of reach":     {api, []change{answers("kube-apiserver", protocol.Unreachable)}, OK, LooksReady, "not asked", Healthy},
		"a 401 shows only a listener":      {scheduler, []change{answers(scheduler, protocol.Declined), noPod(scheduler)}, Unchecked, NotAsked, "", Healthy},
		"ready on loopback":                {scheduler, []change{notAsked}, OK, LooksReady, "not asked", Healthy},
		"its relay is down":                {scheduler, []change{notAsked, problem(component.Scheduler, "unreachable")}, OK, LooksReady, "", Healthy},
		"ready, with no heartbeat to read": {scheduler, []change{notAsked, heartbeatsAre(Refused)}, Unchecked, NotAsked, "heartbeat", Healthy},
		"ready, its heartbeat overdue":     {scheduler, []change{notAsked, pulse("cp2", Overdue)}, Unchecked, NotAsked, "", HealthUnknown},
		"it passes, its heartbeat overdue": {scheduler, []change{pulse("cp2", Overdue)}, OK, CheckPasses, "", Healthy},
		"it passes on a silent Node":       {scheduler, []change{pulse("cp2", Silent)}, Failing, NoHeartbeat, "", Unhealthy},
		"its Node never reported":          {scheduler, []change{notAsked, nodeIs("cp2", kube.NodeStatus{})}, Unchecked, NotAsked, "", Healthy},
		"its Node is not ready":            {scheduler, []change{nodeIs("cp2", kube.NodeStatus{State: kube.NotReady})}, Failing, NodeNotReady, "", Unhealthy},
		"a dead Node explains a check":     {scheduler, []change{nodeIs("cp2", kube.NodeStatus{Silent: true}), answers(scheduler, protocol.Hangs)}, Failing, NodeDown, "", Unhealthy},
		"missing":                          {scheduler, []change{problem(component.Scheduler, "missing")}, Failing, PodMissing, "", Unhealthy},
		"a crash loop": {scheduler, []change{podIs(kube.Container{Waiting: "CrashLoopBackOff", Exits: oom})},
			Failing, PodNotReady, "(CrashLoopBackOff after OOMKilled, exit code 137)", Unhealthy},
		"an old exit is no cause":          {scheduler, []change{podIs(kube.Container{RunningSince: now, Exits: oom})}, Failing, PodNotReady, "not ready.", Unhealthy},
		"a relay is not the control plane": {scheduler, []change{problem(component.Relay, "unreachable")}, Failing, NoAnswer, "", Healthy},
		"readiness goes stale":             {scheduler, []change{notAsked, stale}, Unchecked, SourceStale, "", HealthUnknown},
		"a check outlasts the API":         {scheduler, []change{stale}, OK, CheckPasses, "", HealthUnknown},
		"heartbeats go stale":              {scheduler, []change{heartbeatsAre(Stale)}, OK, CheckPasses, "", HealthUnknown},
		"a fault outweighs an outage":      {etcd2, []change{role(2, etcd.Down), stale}, Failing, NoAnswer, "", Unhealthy},
		"a member without a leader":        {etcd2, []change{role(2, etcd.Isolated)}, Failing, NoLeader, "", Unhealthy},
		"a member whose disk hangs":        {etcd2, []change{role(2, etcd.Stalled)}, Failing, Stalled, "", Unhealthy},
		"an open client port is no check":  {etcd2, []change{role(2, etcd.Unchecked), answers(etcd2, protocol.Declined), noPod(etcd2)}, Unchecked, NotAsked, "", Healthy},
		"an alarm":                         {etcd2, []change{func(s *scene) { s.Etcd[0].Alarms = []etcd.Alarm{etcd.AlarmCorrupt} }}, OK, CheckPasses, "", Unhealthy},
		"a split":                          {etcd2, []change{func(s *scene) { s.Etcd[0].Clusters = 2 }}, OK, CheckPasses, "", Unhealthy},
		"a voter without a target is down": {etcd2, []change{unlisted(true)}, OK, CheckPasses, "", Unhealthy},
		"a learner that never started":     {etcd2, []change{unlisted(false)}, OK, CheckPasses, "", Healthy},
		"no leader":                        {scheduler, []change{lock(election.Vacant)}, OK, CheckPasses, "", Unhealthy},
		"lock unsure":                      {scheduler, []change{lock(election.Unknown)}, OK, CheckPasses, "", HealthUnknown},
		"no lock":                          {scheduler, []change{func(s *scene) { s.Elections = nil }}, OK, CheckPasses, "", HealthUnknown},
	} {
		s := stacked(3)
		for _, change := range c.changes {
			change(s)
		}
		v := Judge(s.View)
		got := v.Instances[slices.IndexFunc(v.Instances, func(i Instance) bool { return i.Job+"@"+i.Node == c.instance })]
		if got.State != c.state || got.Reason != c.reason || !strings.Contains(got.Why+".", c.why) || v.Health != c.health {
			t.Errorf("%s: got %s, %s, %q and %s", name, got.State, got.Reason, got.Why, v.Health)
		}
	}
}

func TestCertificateWarning(t *testing.T) {
	const day = 24 * time.Hour
	for _, c := range []struct {
		life, left time.Duration
		managed    bool
		want       bool
	}{
		{365 * day, 29 * day, false, false}, {365 * day, 27 * day, false, true}, {365 * day, -day, false, true},
		{30 * day, 4 * day, false, false}, {30 * day, 2 * day, false, true}, {365 * day, day, true, false},
	} {
		s := stacked(1)
		s.Discovery.Managed = c.managed
		for key, result := range s.Checks {
			result.Certificate = protocol.Certificate{NotBefore: now.Add(c.left - c.life), NotAfter: now.Add(c.left)}
			s.Checks[key] = result
		}
		for _, i := range Judge(s.View).Instances {
			if got := i.CertificateExpiring(now); got != (c.want && i.Component == component.APIServer) {
				t.Errorf("%+v: %s warns: %t", c, i.Component, got)
			}
		}
	}
}
