package targets

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/prometheus/common/model"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/probe"
)

func TestRelayThatLeavesTheConfigTakesItsTargets(t *testing.T) {
	f := newFixture(1)
	for _, n := range []int{7, 8} {
		f.config.Relays = append(f.config.Relays, config.Relay{Address: config.Address(fmt.Sprintf("192.0.2.%d:10291", n))})
		f.announce(n, protocol.SourceConfig, n)
	}
	const first, second = "kube-etcd .7:2379 relay token https://.7:10291/metrics/kube-etcd", "kube-etcd .8:2379 relay token https://.8:10291/metrics/kube-etcd"
	f.expect(t, first, second)
	f.restart()
	f.probed["192.0.2.8:10291"] = probe.Result{Err: errRefused}
	f.now = f.now.Add(24 * time.Hour)
	f.expect(t, first, second+" unreachable")
	f.config.Relays = f.config.Relays[:1]
	f.expect(t, first)
}

func TestEachRelayPodIsWaitedForOnItsOwn(t *testing.T) {
	f := newFixture(2)
	for n := 1; n <= 2; n++ {
		f.relayOn(n)
		f.announce(n, protocol.SourceConfig, n)
	}
	const first, second = "kube-etcd .1:2379 relay token https://.1:10291/metrics/kube-etcd", "kube-etcd .2:2379 relay token https://.2:10291/metrics/kube-etcd"
	f.expect(t, first, second)
	f.relayPods = f.relayPods[:1]
	f.expect(t, first, second+" unreachable")
	f.restart()
	f.expect(t, first, second+" unreachable")
	f.now = f.now.Add(relayGrace)
	f.expect(t, first)
}

func TestRelayThatWasAStaticPodIsNeverMissing(t *testing.T) {
	f := newFixture(1)
	f.relayOn(1)
	f.relayPods[0].key.Name = "relay-cp1"
	f.refresh()
	f.restart()
	if got := f.refresh().Targets; len(got) != 1 || got[0].Problem != "" {
		t.Errorf("while it runs: %+v", got)
	}
	f.last.Targets[0].Problem = component.ProblemMissing // as the first release saved it
	f.restart()
	f.relayPods = nil
	if got := f.refresh().Targets; len(got) != 0 {
		t.Errorf("once it is gone: %+v", got)
	}
}

func TestSavedListOfAnotherClusterLeavesNothing(t *testing.T) {
	f := newFixture(1)
	f.run(staticPod(1, component.Scheduler, ""))
	f.relayOn(1, 7)
	f.refresh()
	f.restart()
	f.running, f.relayPods, f.unread = nil, nil, map[string]bool{relayPodsSource: true}
	f.objects[0].Status.Addresses[0].Address = "192.0.2.99"
	if got := f.refresh().Targets; len(got) != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestMissingPodIsNotListedAtItsNodesOldAddress(t *testing.T) {
	f := newFixture(2)
	f.run(staticPod(1, component.Scheduler, ""), staticPod(2, component.Scheduler, ""))
	f.refresh()
	f.stop("kube-scheduler-cp2")
	f.objects[1].Status.Addresses[0].Address = "192.0.2.99"
	f.expect(t, "kube-scheduler .1:10259 direct token https://.1:10259", "kube-scheduler .99:10259 direct token https://.99:10259 missing")
}

func TestSavedTargetsStandInForASourceThatFails(t *testing.T) {
	f := newFixture(1)
	f.run(staticPod(1, component.Etcd, "--listen-client-urls=https://0.0.0.0:2379"))
	for _, address := range []model.LabelValue{"192.0.2.1:9000", "192.0.2.7:9000", "192.0.2.8:9000"} {
		f.configured = append(f.configured, configuredTarget{&config.Targets{Component: component.Etcd}, model.LabelSet{"__address__": address, "__metrics_path__": "/m"}})
	}
	want := []string{"kube-etcd .1:2379 direct none http://.1:9000/m", "kube-etcd .7:9000 direct none http://.7:9000/m", "kube-etcd .8:9000 direct none http://.8:9000/m"}
	f.expect(t, want...)

	f.configured, f.unread = f.configured[2:], map[string]bool{configSourceOf(component.Etcd): true}
	for range 2 {
		f.restart()
		f.expect(t, want...)
		f.expect(t, want...)
	}
	f.configured = nil // the source that works has the last word on its own target
	f.expect(t, want[:2]...)
	f.unread = nil
	f.expect(t, "kube-etcd .1:2379 direct client-cert https://.1:2379")
}

func TestSavedRelaysAreAskedWhileTheirPodsCannotBeRead(t *testing.T) {
	f := newFixture(1)
	f.relayOn(1, 7)
	f.refresh()
	f.restart()
	f.relayPods, f.unread = nil, map[string]bool{relayPodsSource: true}
	for range 2 {
		f.now = f.now.Add(relayGrace)
		f.expect(t, "kube-etcd .7:2379 relay token https://.1:10291/metrics/kube-etcd/7")
	}
}

func TestExclusionDropsATargetAndForgetsAMissingOne(t *testing.T) {
	f := newFixture(1)
	f.run(staticPod(1, component.Scheduler, ""), staticPod(1, component.ControllerManager, ""))
	const manager, scheduler = "kube-controller-manager .1:10257 direct token https://.1:10257", "kube-scheduler .1:10259 direct token https://.1:10259"
	f.config.ExcludeTargets = config.Exclusions{{Instance: "192.0.2.1:10257"}, {Job: component.Scheduler, Node: "cp2"}}
	f.expect(t, scheduler)
	f.stop("kube-scheduler-cp1")
	f.expect(t, scheduler+" missing")
	f.config.ExcludeTargets = config.Exclusions{{Component: component.Scheduler, Node: "cp1"}}
	f.expect(t, manager)
	f.config.ExcludeTargets = nil
	f.expect(t, manager)
}

// Whatever labels a saved list has, what is built on it is valid.
func TestAnySavedListIsSafe(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(values ...string) string { return values[random.IntN(len(values))] }
	addresses := []string{"192.0.2.1:10291", "192.0.2.2:10291", "192.0.2.1:2379", "name.example.com:1"}
	for range 3000 {
		f := newFixture(2)
		if random.IntN(2) == 0 {
			f.relayOn(1, 1)
		}
		f.unread = map[string]bool{pick(relayPodsSource, SourceFlagz, configSourceOf(component.Etcd), configSourceOf(component.Relay)): true}
		for range 3 {
			name := pick(component.All...)
			f.last.Targets = append(f.last.Targets, Target{
				Component: name, Job: pick(component.Job(name), component.EtcdJob), Instance: pick(append(addresses, "no address")...),
				Node: pick("", "cp1", "cp9"), Pod: pick("", "x-cp1"), Scheme: netaddr.HTTPS, Address: pick(addresses...), Path: "/",
				Route: pick(component.Routes...), Auth: pick(component.Auths...), Problem: pick("", component.ProblemMissing),
				Source: pick(SourcePod, SourceRelay, SourceConfig, SourceFlagz),
			})
		}
		saved := f.last.Targets
		f.restart()
		for _, target := range append(f.refresh().Targets, f.refresh().Targets...) {
			if err := target.Validate(); err != nil {
				t.Fatalf("%v, from %+v", err, saved)
			}
		}
	}
}

func BenchmarkRefresh(b *testing.B) {
	for _, count := range []int{500, 5000} {
		b.Run(fmt.Sprint(count, " configured targets"), func(b *testing.B) {
			f := newFixture(3)
			for i := range count {
				address := model.LabelValue(fmt.Sprintf("[2001:db8::%x]:2381", i+1))
				f.configured = append(f.configured, configuredTarget{&config.Targets{Component: component.Etcd}, model.LabelSet{"__address__": address}})
			}
			for b.Loop() {
				f.refresh()
			}
		})
	}
}
