package election

import (
	"context"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// The names under which the watches of Leases report their freshness.
const (
	// LeasesSource is for the Leases of the core components. While it is down, the API server cannot be read.
	LeasesSource = "leases"
	// OtherLeasesSource is for those outside kube-system.
	OtherLeasesSource = "other-leases"
)

var (
	// systemLeases has a watch of its own, so that nothing in another namespace can hide the core leaders.
	systemLeases = kube.Query{Resource: kube.Leases, Namespace: kubeSystem}
	// allLeases selects all but the Nodes' heartbeats, which the server then never sends. It includes
	// the core locks, though another watch speaks for them, since their renewals make its checks cheap.
	allLeases = kube.Query{Resource: kube.Leases, Fields: "metadata.namespace!=kube-node-lease"}
)

// lockResource is a kind of object that can hold a lock.
type lockResource struct {
	source string
	watch  func(context.Context, *kube.Client, kube.Query, kube.Sink[Lock])
}

var lockResources = map[kube.Resource]lockResource{
	kube.Leases:     {LeasesSource, watchWith(FromLease)},
	kube.Endpoints:  {"endpoints-locks", watchWith(FromEndpoints)},
	kube.ConfigMaps: {"configmap-locks", watchWith(FromConfigMap)},
}

func watchWith[O kube.Object](read func(O) (Lock, bool)) func(context.Context, *kube.Client, kube.Query, kube.Sink[Lock]) {
	return func(ctx context.Context, client *kube.Client, query kube.Query, sink kube.Sink[Lock]) {
		kube.Watch(ctx, client, query, read, sink)
	}
}

func sourceName(query kube.Query) string {
	if query == allLeases {
		return OtherLeasesSource
	}
	return lockResources[query.Resource].source
}

// queries returns what to watch. Only Leases are selected twice; see leaseWatch.
func (s Selection) queries() map[kube.Query]bool {
	queries := map[kube.Query]bool{systemLeases: true, allLeases: true}
	addLegacy := func(key kube.Key, resources ...kube.Resource) {
		if slices.Contains(s.scanned, key.Namespace) {
			key.Name = ""
		}
		for _, resource := range resources {
			queries[kube.Query{Resource: resource, Namespace: key.Namespace, Name: key.Name}] = true
		}
	}
	addIfCore := func(key kube.Key) {
		if component.IsCore(s.component(key)) && key.Namespace != kubeSystem {
			queries[leaseNamed(key)] = true
		}
	}
	for _, name := range component.WellKnown {
		addLegacy(kube.Key{Namespace: kubeSystem, Name: name}, kube.Endpoints, kube.ConfigMaps)
	}
	for key := range s.expected {
		addLegacy(key, kube.Endpoints, kube.ConfigMaps)
	}
	for _, namespace := range s.scanned {
		addLegacy(kube.Key{Namespace: namespace}, kube.Endpoints, kube.ConfigMaps)
	}
	for key := range s.names {
		addIfCore(key)
	}
	if s.distribution == openShift {
		addLegacy(openShiftScheduler, kube.ConfigMaps)
		for key := range wellKnownOnOpenShift {
			addIfCore(key)
		}
	}
	return queries
}

func leaseNamed(key kube.Key) kube.Query {
	return kube.Query{Resource: kube.Leases, Namespace: key.Namespace, Name: key.Name}
}

// leaseWatch returns the watch that speaks for a Lease: the narrowest that selects it.
func (m *Machine) leaseWatch(key kube.Key) *watchState {
	if key.Namespace == kubeSystem {
		return m.watches[systemLeases]
	}
	if w := m.watches[leaseNamed(key)]; w != nil {
		return w
	}
	return m.watches[allLeases]
}

// watchState is one watch, and the objects that it has shown.
type watchState struct {
	query     kube.Query
	added     time.Time
	freshness kube.Freshness
	batch     kube.Batch           // of the present update
	entries   map[kube.Key]*entry  // the tracked locks
	leftOut   map[kube.Key]leftOut // the other objects
	awaited   map[kube.Key]bool    // those of them that there is room for now, which must be read again
	writers   map[WriterKey]*kube.Writer
}

func newWatchState(now time.Time, query kube.Query) *watchState {
	return &watchState{
		query: query, added: now,
		entries: map[kube.Key]*entry{}, leftOut: map[kube.Key]leftOut{}, awaited: map[kube.Key]bool{}, writers: map[WriterKey]*kube.Writer{},
	}
}
