package history

// Cause is why a term ended. Its values are a promise.
type Cause string

// The causes.
const (
	Unobserved Cause = "unobserved"
	Released   Cause = "released"
	OOMKilled  Cause = "oom_killed"
	Evicted    Cause = "evicted"
	Stopped    Cause = "stopped"
	SlowDisk   Cause = "slow_disk"
	NodeLost   Cause = "node_lost"
	QuorumLost Cause = "quorum_lost"
	APIOutage  Cause = "api_outage"
	Restarted  Cause = "restarted"
	Hung       Cause = "hung"
	Crashed    Cause = "crashed"
	Unknown    Cause = "unknown"
)

// Causes is every cause, in the order in which they are tried.
var Causes = []Cause{Unobserved, Released, OOMKilled, Evicted, Stopped, SlowDisk, NodeLost, QuorumLost, APIOutage, Restarted, Hung, Crashed, Unknown}
