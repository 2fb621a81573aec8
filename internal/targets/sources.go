package targets

// A source is one file and one row of the table below. A refresh first lets every source read, which
// only looks at caches that watches and polls fill in the background. Then each adds its members.

import "time"

// source is one kind of evidence.
type source struct {
	// name is its source_name in the exporter's metrics.
	name string
	// required says that there is no list until its watches have synced.
	required bool
	// deadline is how long any other of its readers may hold back a list. After that, its saved targets stand in.
	deadline time.Duration
	// read stores its evidence in the cluster. It is nil for a source that uses what others have read.
	read func(*readers, *cluster)
	// add adds its members, or adds to those that are known. It is nil for a source that only serves others.
	add func(*builder)
}

const (
	apiDeadline = 10 * time.Second

	// NodesSource lists the control-plane Nodes. There is no list without it.
	NodesSource = "nodes"
	// PodsSource lists the components' pods. There is no list without it either.
	PodsSource = "pods"

	relayPodsSource = "relay-pods"
	configSource    = "config-targets"
)

// sources has the most exact first, since a later source only adds to a member that is known.
var sources = []source{
	{name: NodesSource, required: true, deadline: apiDeadline, read: readNodes},
	{name: PodsSource, required: true, deadline: apiDeadline, read: readPods, add: addPods},
	{name: NodesSource, required: true, deadline: apiDeadline, read: readFurtherNodes},
	{name: "static-pods", add: addMissing},
	{name: "k3s", add: addK3s},
	{name: "node-roles", add: addByRole},
	{name: SourceEtcdMembers, deadline: apiDeadline, read: readK0s, add: addK0s},
	{name: "lock-holders", deadline: apiDeadline, read: readLockHolders, add: addByLockHolder},
	{name: relayPodsSource, deadline: apiDeadline, read: readRelayPods, add: addRelays},
	{name: SourceKubeadm, deadline: apiDeadline, read: readKubeadmConfig},
	{name: SourceEtcdServers, add: addEtcdServers},
	{name: SourceEtcdMetrics, deadline: apiDeadline, read: readEtcdMetrics, add: addEtcdMetrics},
	{name: SourceAPIEndpoints, deadline: apiDeadline, read: readAPIEndpoints, add: addAPIEndpoints},
	{name: SourceEKS, deadline: apiDeadline, read: readEKS, add: addEKS},
	{name: SourceFlagz, deadline: apiDeadline, read: readFlagz},
	{name: configSource, deadline: 10 * time.Second, read: readConfigured, add: addConfigured},
}
