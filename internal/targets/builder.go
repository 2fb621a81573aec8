package targets

import (
	"slices"
	"strings"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/distribution"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/probe"
)

// builder makes one list from the evidence and the previous list. It waits for nothing.
type builder struct {
	*cluster
	router
	previous, next state
	notes          []Note
	noted          map[Note]bool
}

// build runs every source, and then the steps that need all members.
func build(c *cluster, previous state, probes probe.Results, now time.Time) *builder {
	b := &builder{cluster: c, previous: previous, next: newState(), noted: map[Note]bool{}, router: router{
		memberSet:    memberSet{Nodes: c.nodes, Family: c.options.IPFamily, Probe: probes},
		Distribution: c.distribution(), Now: now, Probing: c.options.Probe, Previous: previous.targets, SetStatus: c.setStatus,
		// Falling back from a verified relay would let whoever breaks it have Prometheus' token.
		PreferRelay: c.options.PreferRelay, RelayOnly: c.options.PreferRelay && c.options.verifiesRelays(),
	}}
	if previous.restored && isOfAnotherCluster(previous.saved, c.nodes) {
		b.previous, b.Previous = newState(), nil
	}
	for _, s := range sources {
		if s.add != nil {
			s.add(b)
		}
	}
	b.guessClientPorts()
	b.keepSaved()
	b.attachRelays()
	b.findMetricsPorts()
	b.dropUnconfirmed()
	b.noteWhatIsAbsent()
	b.Remove(b.excludes)
	b.addKubelets()
	return b
}

func (b *builder) excludes(m *member) bool {
	return b.config.ExcludeTargets.Match(m.Component, m.Job, m.Instance, m.NodeName())
}

// result routes the members.
func (b *builder) result() findings {
	result := findings{Distribution: b.Distribution, Targets: make([]Target, 0, len(b.Members)), cluster: b.cluster}
	listed := map[Key]bool{}
	for _, m := range b.All(func(m *member) bool { return !m.NoListener }) {
		t := b.Target(m)
		if err := t.Validate(); err != nil {
			b.note(m.Job+" at "+m.Instance.String()+" is not listed: "+err.Error()+".", "Correct it in "+m.Evidence+".")
		} else if !listed[t.Key()] && b.resolvesSafely(t) {
			listed[t.Key()] = true
			result.Targets = append(result.Targets, t)
		}
	}
	slices.SortFunc(result.Targets, compareTargets)
	b.next.setTargets(result.Targets)
	for _, n := range b.Nodes.Trusted {
		if len(n.Roles) > 0 || n.IsControlPlane() {
			result.Nodes = append(result.Nodes, ControlPlaneNode{Name: n.Name, Hosts: n.Hosts(), OnlyEndpoint: b.isOnlyEndpoint(n)})
		}
	}
	result.Notes, result.state = b.notes, b.next
	return result
}

// resolvesSafely keeps a name from smuggling in an address that is never listed.
func (b *builder) resolvesSafely(t Target) bool {
	address, _ := netaddr.ParseEndpoint(t.Address)
	addresses := b.Resolve(address.Host)[1:]
	return len(addresses) == 0 || slices.ContainsFunc(addresses, netaddr.IsDialableIP)
}

func (b *builder) note(cause, fix string) {
	if note := (Note{cause, fix}); !b.noted[note] {
		b.noted[note] = true
		b.notes = append(b.notes, note)
	}
}

// noteWhatIsAbsent makes sure that no part of the control plane is left out in silence.
func (b *builder) noteWhatIsAbsent() {
	const listThem = "If you run that yourself, list it under targets: in the config file."
	absent := slices.DeleteFunc(slices.Clone(component.Core), b.Has)
	// k3s, k0s and MicroK8s have stores other than etcd.
	needsEtcd := !b.Distribution.SharedRegistry && b.Distribution.Name != distribution.K0s && !b.Distribution.Managed()
	switch d := b.Distribution; {
	case len(absent) == len(component.Core) && d.Managed():
		b.note(strings.ToUpper(d.Name)+" hides the control plane, so there is nothing to scrape. Leaders still work.", d.ManagedHint)
	case len(b.notes) > 0: // they say why
	case len(absent) == len(component.Core):
		b.note("No scheduler or controller-manager shows in the API: a provider hides them, or they run on hosts that are no control-plane Nodes. Leaders still work.",
			"If you run them yourself, list them under targets: in the config file.")
	case len(absent) > 0:
		b.note("No "+absent[0]+" shows in the API. Its leader still does.", listThem)
	case needsEtcd && !b.Has(component.Etcd):
		b.note("No etcd member shows in the API.", listThem)
	}
	if b.Distribution.Trap != "" {
		b.note(b.Distribution.Trap, b.Distribution.TrapFix)
	}
	if len(b.Relays) > 0 && !b.Probing {
		b.note("There are relays, but with probes off they are not asked what they serve.",
			"Run `serve` without `--no-probe`, or `status` with `--exporter.url` or `--probe`.")
	}
}
