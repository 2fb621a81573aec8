package history

// Cause is why a term ended. Its values are a promise.
type Cause string

// The causes.
const (
	Unobserved Cause = "unobserved"
	Released   Cause = "released"
	OOMKilled  Cause = "oom_killed"
	Stopped    Cause = "stopped"
	NodeLost   Cause = "node_lost"
	APIOutage  Cause = "api_outage"
	Crashed    Cause = "crashed"
	Unknown    Cause = "unknown"
)

// Causes is every cause, in the order in which they are tried.
var Causes = []Cause{Unobserved, Released, OOMKilled, Stopped, NodeLost, APIOutage, Crashed, Unknown}
